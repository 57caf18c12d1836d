// SPDX-License-Identifier: GPL-2.0
/* Reading lines. getline() would take all memory for a file without newlines. */
#include <stdlib.h>

#include "layout/lines.h"

static bool refuse(struct ws_lines *lines, const char *why)
{
	lines->status = ws_complain(WS_EXIT_USAGE, "%s:%zu: %s", lines->name, lines->number, why);
	return false;
}

bool ws_lines_next(struct ws_lines *lines)
{
	size_t length = 0;
	int byte = 0;

	if (!lines->text)
		lines->text = ws_need(malloc(WS_MAX_LINE + 1));
	lines->number++;
	while (byte != '\n' && (byte = getc_unlocked(lines->in)) != EOF) {
		if (!byte)
			return refuse(lines,
				      "binary or UTF-16; give plain text, as perf prints it");
		if (length == WS_MAX_LINE)
			return refuse(lines, "a line is longer than 1 MiB");
		lines->text[length++] = (char)byte;
	}
	if (ferror(lines->in))
		return refuse(lines, strerror(errno));
	lines->text[length] = '\0';
	return length;
}
