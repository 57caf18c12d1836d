// SPDX-License-Identifier: GPL-2.0
/* A progress bar on standard error, if that is a terminal. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"
#include "view/progress.h"
#include "util/printable.h"

#define ERASE_LINE "\r\033[K"

void ws_progress_show(u64 done, u64 total, u64 spent_ns, const char *doing)
{
	static const char bar[] = "####################";
	const int width = sizeof(bar) - 1;
	struct winsize window;
	struct ws_text text;
	char line[160];

	if (total < 2 || ioctl(STDERR_FILENO, TIOCGWINSZ, &window))
		return;
	if (!doing) {
		fputs(ERASE_LINE, stderr);
		return;
	}
	ws_text_init(&text, line, sizeof(line));
	ws_text_printf(&text, "[%-*.*s] %llu/%llu", width, (int)(width * done / total), bar, done,
		       total);
	if (done) {
		u64 left = 1 + (double)spent_ns / done * (total - done) / NSEC_PER_SEC;

		ws_text_printf(&text, "  %llu:%02llu left", left / 60, left % 60);
	}
	ws_text_printf(&text, "  %s", doing);
	line[min_t(size_t, (window.ws_col ?: 80) - 1, sizeof(line) - 1)] = '\0';

	/* With the cursor back at the start, a message overwrites the bar. */
	fprintf(stderr, ERASE_LINE "%s\r", ws_printable(line));
}
