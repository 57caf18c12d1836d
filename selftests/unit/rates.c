// SPDX-License-Identifier: GPL-2.0
/* The frames of wsbench top, from made-up records of 256 queues. */
#include <kselftest_harness.h>

#include "view/rates.h"

#define QUEUES 256

FIXTURE(top)
{
	struct ws_record *before, *after;
	struct ws_frame frame;
	char text[1 << 16];
	size_t lines, widest;
};

/* Over half a second, queue N ran N tasks. */
FIXTURE_SETUP(top)
{
	self->before = ws_record_alloc(QUEUES, QUEUES, 0, 0);
	self->after = ws_record_alloc(QUEUES, QUEUES, 0, 0);
	ASSERT_TRUE(self->before && self->after);
	ws_config_init(&self->after->config);
	self->after->state = WS_STATE_RUNNING;
	for (u32 i = 0; i < QUEUES; i++) {
		self->before->rows[i].counters = (struct ws_counters){ .pop = 100 };
		self->after->rows[i].counters =
			(struct ws_counters){ .pop = 100 + i, .exec_ns = 3, .idle_ns = 1 };
	}
	self->frame = (struct ws_frame){ self->before, self->after, NSEC_PER_SEC / 2, .last = 999 };
}

FIXTURE_TEARDOWN(top)
{
	ws_record_free(self->before);
	ws_record_free(self->after);
}

static void draw(FIXTURE_DATA(top) * self)
{
	FILE *out = fmemopen(self->text, sizeof(self->text), "w");

	ws_print_rates(out, &self->frame);
	fclose(out);
	self->lines = 0;
	self->widest = 0;
	for (const char *at = self->text; *at; at = strchr(at, '\n') + 1) {
		self->widest = max_t(size_t, self->widest, strcspn(at, "\n"));
		self->lines++;
	}
}

TEST_F(top, a_pipe_gets_every_queue)
{
	draw(self);
	EXPECT_EQ(QUEUES + 4, self->lines);
	EXPECT_NE(NULL,
		  strstr(self->text, "\nall          65.3k        0    75.0%       0%    25.0%"));
	EXPECT_NE(NULL, strstr(self->text, "\n255            510 "));
}

TEST_F(top, a_window_gets_sums_of_neighbours)
{
	self->frame.width = 80;
	self->frame.height = 23;
	draw(self);
	EXPECT_NE(NULL, strstr(self->text, "\n0-15           240 "));
	EXPECT_NE(NULL, strstr(self->text, "\n240-255      7.92k "));
}

TEST_F(top, any_window_is_fitted)
{
	for (self->frame.height = 1; self->frame.height < 300; self->frame.height += 3) {
		self->frame.width = 1 + self->frame.height * 7 % 120;
		draw(self);
		EXPECT_GE(self->frame.height, self->lines);
		EXPECT_GE(self->frame.width, self->widest);
	}
}

TEST_F(top, a_new_run_counts_from_zero)
{
	self->after->rows[0].tid = 1;
	draw(self);
	EXPECT_NE(NULL, strstr(self->text, "\n255            710 "));
}

TEST_F(top, what_is_not_counted_is_not_zero)
{
	ws_counters_void(&self->after->rows[7].counters);
	self->frame.first = 7;
	self->frame.last = 7;
	draw(self);
	EXPECT_EQ(5, self->lines);
	EXPECT_NE(NULL, strstr(self->text, "\n7              n/a      n/a      n/a"));
}

TEST_F(top, the_heading_has_the_caveats)
{
	self->frame.emulated = true;
	self->after->flags = WS_RECORD_FENCED | WS_RECORD_MOVED;
	draw(self);
	EXPECT_NE(NULL, strstr(self->text, "running (emulated, fenced, moved), 256 workers"));
}

TEST_HARNESS_MAIN
