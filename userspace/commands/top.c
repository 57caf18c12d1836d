// SPDX-License-Identifier: GPL-2.0
/* wsbench top: live rates for each queue of the loaded module. It only reads, and takes no lock. */
#include <sys/ioctl.h>

#include "commands/table.h"
#include "machine/machine.h"
#include "util/process.h"
#include "view/reports.h"

WS_OWN_OPTION(delay, "delay", 'd', "SECONDS", "the time between frames, from 0.01 to 3600 (1)");
WS_OWN_OPTION(frames, "frames", 'n', "COUNT", "stop after this many frames");
WS_OWN_OPTION(queues, "queues", 0, "FIRST-LAST", "show only these queues");

#define CLEAR_SCREEN "\033[H\033[J"

struct top {
	u64 delay_ns; /* between frames */
	u64 frames;   /* stop after this many */
	struct ws_backend *backend;
	struct ws_frame frame;
	bool terminal;
};

static volatile sig_atomic_t resized;

static void on_resize(int number)
{
	resized = 1;
}

static void draw(struct top *top)
{
	struct winsize window = {};

	resized = 0;
	if (top->terminal) {
		/* A serial console reports no size. Keep the last line free for the cursor. */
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

/* Sleep until @deadline, redrawing if the window is resized. Return false after Ctrl-C. */
static bool sleep_until(struct top *top, u64 deadline)
{
	u64 now;

	while (!ws_interrupted() && (now = ws_now_ns()) < deadline) {
		ws_sleep_on(-1, deadline - now, true);
		if (resized && top->terminal && top->frame.interval_ns)
			draw(top);
	}
	return !ws_interrupted();
}

static int show_frames(struct top *top)
{
	struct ws_record *before = NULL, *after = NULL;
	u64 then = ws_now_ns();
	int status = ws_backend_record(top->backend, &after);

	for (u64 shown = 0; !status && shown < top->frames && !ferror(stdout); shown++) {
		if (!sleep_until(top, then + top->delay_ns))
			break;
		ws_record_free(before);
		before = after;
		top->frame.interval_ns = ws_now_ns() - then;
		then += top->frame.interval_ns;
		status = ws_backend_record(top->backend, &after);
		top->frame.before = before;
		top->frame.after = after;
		if (!status)
			draw(top);
	}
	ws_record_free(before);
	ws_record_free(after);
	return status;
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

static int top_command(const struct ws_args *args)
{
	const struct ws_backend_request request = { .watch_only = true };
	struct top top = { .frames = U64_MAX, .frame.last = WS_MAX_WORKERS - 1 };
	const char *queues = ws_args_get(args, &queues_option);
	int status;

	status = read_delay(&top, ws_args_get(args, &delay_option) ?: "1");
	status = status ?: ws_args_number(args, &frames_option, 1, U32_MAX, &top.frames);
	if (!status && queues)
		status = read_queues(&top.frame, queues);
	status = status ?: ws_backend_open(&top.backend, &request);
	if (status)
		return status;
	top.terminal = ws_takes_escapes(STDOUT_FILENO);
	top.frame.emulated = ws_machine_emulated();

	/* Buffer the output, because a frame that is written at once does not flicker. */
	setvbuf(stdout, NULL, _IOFBF, 0);
	signal(SIGWINCH, on_resize);
	ws_catch_interrupts();
	status = show_frames(&top);
	ws_backend_close(top.backend);
	return status;
}

const struct ws_command ws_top_command = {
	.name = "top",
	.summary = "show live rates for each queue of the loaded module",
	.details = "On a terminal it fits the window, adding up neighbouring queues if it must.\n"
		   "Into a pipe it prints every queue, with an empty line after each frame.",
	.options = { &delay_option, &frames_option, &queues_option },
	.run = top_command,
};
