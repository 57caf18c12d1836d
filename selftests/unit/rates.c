// SPDX-License-Identifier: GPL-2.0
/* The frames of wsbench top, from made-up records of 256 queues. */
#include <kselftest_harness.h>

#include "util/message.h"
#include "view/reports.h"

#define QUEUES 256

/* Each test has a process to itself. */
static struct ws_record *before, *after;
static struct ws_frame frame;
static char text[1 << 16];
static size_t lines, widest;

/* Over half a second, queue N ran N tasks. */
static void __attribute__((constructor)) set_up(void)
{
	before = ws_need(ws_record_alloc(QUEUES, QUEUES, 0, 0));
	after = ws_need(ws_record_alloc(QUEUES, QUEUES, 0, 0));
	ws_config_init(&after->config);
	after->state = WS_STATE_RUNNING;
	for (u32 i = 0; i < QUEUES; i++) {
		before->rows[i].counters = (struct ws_counters){ .pop = 100 };
		after->rows[i].counters =
			(struct ws_counters){ .pop = 100 + i, .exec_ns = 3, .idle_ns = 1 };
	}
	frame = (struct ws_frame){ before, after, NSEC_PER_SEC / 2, .last = 999 };
}

static void draw(void)
{
	FILE *out = fmemopen(text, sizeof(text), "w");

	ws_print_rates(out, &frame);
	fclose(out);
	lines = 0;
	widest = 0;
	for (const char *at = text; *at; at = strchr(at, '\n') + 1) {
		widest = max_t(size_t, widest, strcspn(at, "\n"));
		lines++;
	}
}

TEST(a_pipe_gets_every_queue)
{
	draw();
	EXPECT_EQ(QUEUES + 4, lines);
	EXPECT_NE(NULL, strstr(text, "\nall          65.3k        0    75.0%       0%    25.0%"));
	EXPECT_NE(NULL, strstr(text, "\n255            510 "));
}

TEST(a_window_gets_sums_of_neighbours)
{
	frame.width = 80;
	frame.height = 23;
	draw();
	EXPECT_NE(NULL, strstr(text, "\n0-15           240 "));
	EXPECT_NE(NULL, strstr(text, "\n240-255      7.92k "));
}

TEST(any_window_is_fitted)
{
	for (frame.height = 1; frame.height < 300; frame.height += 3) {
		frame.width = 1 + frame.height * 7 % 120;
		draw();
		EXPECT_GE(frame.height, lines);
		EXPECT_GE(frame.width, widest);
	}
}

TEST(a_new_run_counts_from_zero)
{
	after->rows[0].tid = 1;
	draw();
	EXPECT_NE(NULL, strstr(text, "\n255            710 "));
}

TEST(what_is_not_counted_is_not_zero)
{
	ws_counters_void(&after->rows[7].counters);
	frame.first = 7;
	frame.last = 7;
	draw();
	EXPECT_EQ(5, lines);
	EXPECT_NE(NULL, strstr(text, "\n7              n/a      n/a      n/a"));
}

TEST(the_heading_has_the_caveats)
{
	frame.emulated = true;
	after->flags = WS_RECORD_FENCED | WS_RECORD_MOVED;
	draw();
	EXPECT_NE(NULL, strstr(text, "running (emulated, fenced, moved), 256 workers"));
}

TEST_HARNESS_MAIN
