// SPDX-License-Identifier: GPL-2.0
/* The loop of wsbench top: read the module's record, draw the rates, and sleep. */
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>

#include "backend/backend.h"
#include "machine/machine.h"
#include "util/process.h"
#include "view/reports.h"

#define CLEAR_SCREEN "\033[H\033[J"

/* Sleep in steps of this length, so that a signal just before a sleep is noticed soon. */
#define NAP_MS 100

struct top {
	const struct ws_top_request *request;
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

	for (shown = 0; !status && shown < top->request->frames && !ferror(stdout); shown++) {
		if (!sleep_until(top, then + top->request->delay_ns))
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

int ws_show_top(const struct ws_top_request *request)
{
	struct top top = {
		.request = request,
		.frame.first = request->first,
		.frame.last = request->last,
	};
	int status = ws_backend_attach(&top.backend);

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
