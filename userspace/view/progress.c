// SPDX-License-Identifier: GPL-2.0
/* A progress bar on standard error, if that is a terminal. */
#include <sys/ioctl.h>

#include "view/reports.h"

#define ERASE_LINE "\r\033[K"

/* The bar as last drawn, in front of which a simulation shows its own progress. */
static char bar_line[160];

bool ws_takes_escapes(int fd)
{
	return isatty(fd) && strcmp(getenv("TERM") ?: "dumb", "dumb") != 0;
}

static void draw(const char *line)
{
	struct winsize window;

	/* With the cursor back at the start, a message overwrites the line. */
	if (ws_takes_escapes(STDERR_FILENO) && !ioctl(STDERR_FILENO, TIOCGWINSZ, &window))
		fprintf(stderr, ERASE_LINE "%.*s\r", (window.ws_col ?: 80) - 1, line);
}

void ws_progress_show_simulation(u64 simulated_ns, u64 spent_ns)
{
	char line[2 * sizeof(bar_line)];

	snprintf(line, sizeof(line), "simulated %s in %llu s  %s", ws_format_ns(simulated_ns),
		 spent_ns / NSEC_PER_SEC, bar_line);
	draw(simulated_ns == WS_UNKNOWN ? bar_line : line);
}

void ws_progress_show_reading(u64 done, u64 total)
{
	char line[96];

	snprintf(line, sizeof(line), total ? "read %s of %s" : "read %s",
		 ws_format_bytes(ws_real(done)), ws_format_bytes(ws_real(total)));
	draw(done == WS_UNKNOWN ? "" : line);
}

void ws_progress_show(u64 done, u64 total, u64 spent_ns, const char *doing)
{
	static const char bar[] = "####################";
	const int width = sizeof(bar) - 1;
	struct ws_text text;

	if (total < 2)
		return;
	text = ws_text_in(bar_line, sizeof(bar_line));
	if (!doing) {
		draw(bar_line);
		return;
	}
	ws_text_printf(&text, "[%-*.*s] %llu/%llu", width, (int)(width * done / total), bar, done,
		       total);
	if (done) {
		u64 left = 1 + (double)spent_ns / done * (total - done) / NSEC_PER_SEC;

		ws_text_printf(&text, "  %llu:%02llu left", left / 60, left % 60);
	}
	ws_text_printf(&text, "  %s", doing);
	draw(ws_printable(bar_line));
}
