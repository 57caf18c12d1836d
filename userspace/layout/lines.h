/* SPDX-License-Identifier: GPL-2.0 */
/* A user's text file, line by line, in bounded memory. */
#ifndef WS_LINES_H
#define WS_LINES_H

#include "util/message.h"

#define WS_MAX_LINE (1 << 20)

/* Set @in and @name, and leave the rest zero. */
struct ws_lines {
	FILE *in;
	const char *name;
	char *text; /* with its line ending */
	size_t number;
	int status; /* an exit status, already explained */
};

/* False at the end, or at what is not text. Free @lines->text when done. */
bool ws_lines_next(struct ws_lines *lines);

#endif
