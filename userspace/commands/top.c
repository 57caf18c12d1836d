// SPDX-License-Identifier: GPL-2.0
/* wsbench top: live rates for each queue of the loaded module. It only reads, and takes no lock. */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "backend/backend.h"
#include "commands/table.h"
#include "machine/machine.h"
#include "util/interrupt.h"
#include "view/rates.h"

#define CLEAR_SCREEN "\033[H\033[J"

/* A signal that comes just before a sleep is noticed this much later. */
#define NAP_MS 100

static const struct ws_option delay_option = { "delay", 'd', "SECONDS",
					       "the time between frames, from 0.01 to 3600 (1)" };

static const struct ws_option frames_option = { "frames", 'n', "COUNT",
						"stop after this many frames" };

static const struct ws_option queues_option = { "queues", 0, "FIRST-LAST",
						"show only these queues" };

struct top {
	struct ws_backend *backend;
	struct ws_frame frame;
	u64 delay_ns;
	u64 frames;
	bool terminal;
};

static volatile sig_atomic_t resized;

static void on_resize(int number)
{
	resized = 1;
}

static int read_delay(struct top *top, const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds >= 0.01 && seconds <= 3600))
		return ws_complain(WS_EXIT_USAGE, "--delay %s: must be from 0.01 to 3600 seconds",
				   text);
	top->delay_ns = (u64)(seconds * NSEC_PER_SEC);
	return 0;
}

static int read_queues(struct ws_frame *frame, const char *text)
{
	const char *dash = strchr(text, '-');
	u64 first, last;

	if (!ws_parse_number((struct ws_span){ text, strcspn(text, "-") }, &first) ||
	    !ws_parse_number(ws_span_of(dash ? dash + 1 : text), &last) || first > last ||
	    last >= WS_MAX_WORKERS)
		return ws_complain(WS_EXIT_USAGE,
				   "--queues %s: must be a range like 8-15, below %d", text,
				   WS_MAX_WORKERS);
	frame->first = first;
	frame->last = last;
	return 0;
}

static int read_options(struct top *top, const struct ws_args *args)
{
	const char *queues = ws_args_get(args, &queues_option);
	int status;

	status = ws_args_expect(args, 0, 0) ?:
			 read_delay(top, ws_args_get(args, &delay_option) ?: "1");
	if (!status)
		status = ws_args_number(args, &frames_option, 1, U32_MAX, &top->frames);
	if (!status && queues)
		status = read_queues(&top->frame, queues);
	return status;
}

static void draw(struct top *top)
{
	struct winsize window = {};

	resized = 0;
	if (top->terminal) {
		/* A serial console knows no size. The cursor needs the last line. */
		ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
		top->frame.width = window.ws_col ?: 80;
		top->frame.height = max_t(u32, window.ws_row ?: 24, 2) - 1;
		fputs(CLEAR_SCREEN, stdout);
	}
	ws_print_rates(stdout, &top->frame);
	if (!top->terminal)
		putchar('\n');
	fflush(stdout);
}

/* False if interrupted. */
static bool sleep_until(struct top *top, u64 deadline)
{
	u64 now;

	while (!ws_interrupted() && (now = ws_now_ns()) < deadline) {
		poll(NULL, 0, min_t(u64, DIV_ROUND_UP(deadline - now, NSEC_PER_MSEC), NAP_MS));
		if (resized && top->terminal && top->frame.interval_ns)
			draw(top);
	}
	return !ws_interrupted();
}

static int show_frames(struct top *top)
{
	struct ws_record *before = NULL, *after = NULL;
	u64 then = ws_now_ns(), now, shown;
	int status = ws_backend_record(top->backend, &after);

	for (shown = 0; !status && shown < top->frames && !ferror(stdout); shown++) {
		if (!sleep_until(top, then + top->delay_ns))
			break;
		ws_record_free(before);
		before = after;
		after = NULL;
		now = ws_now_ns();
		status = ws_backend_record(top->backend, &after);
		top->frame.before = before;
		top->frame.after = after;
		top->frame.interval_ns = now - then;
		then = now;
		if (!status)
			draw(top);
	}
	ws_record_free(before);
	ws_record_free(after);
	return status;
}

static int run_top(const struct ws_args *args)
{
	struct top top = { .frames = U64_MAX, .frame.last = WS_MAX_WORKERS - 1 };
	int status = read_options(&top, args) ?: ws_backend_attach(&top.backend);

	if (status)
		return status;
	top.terminal = isatty(STDOUT_FILENO) && strcmp(getenv("TERM") ?: "", "dumb");
	top.frame.emulated = ws_machine_emulated();

	/* A frame that is written at once does not flicker. */
	setvbuf(stdout, NULL, _IOFBF, 0);
	signal(SIGWINCH, on_resize);
	ws_catch_interrupts();
	status = show_frames(&top);
	ws_backend_close(top.backend);
	return status;
}

const struct ws_command ws_top_command = {
	.name = "top",
	.operands = "",
	.summary = "show live rates for each queue of the loaded module",
	.details = "On a terminal it fits the window, adding up neighbouring queues if it must.\n"
		   "Into a pipe it prints every queue, with an empty line after each frame.",
	.options = { &delay_option, &frames_option, &queues_option },
	.run = run_top,
};
