/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of a user's text file, and messages about them. */
#ifndef WS_LINES_H
#define WS_LINES_H

#include "base/text.h"

#define WS_LINE_MAX (64 << 10)

/* What was assumed in reading a file, a line for each kind of assumption. */
struct ws_notes {
	u32 count;
	struct ws_error lines[10];
};

/* The caller sets the members up to @longest, and zeroes the rest. */
struct ws_lines {
	FILE *file;
	const char *name;
	const char *item; /* what each line should hold, such as "edge" */
	struct ws_error *error;
	struct ws_notes *notes; /* may be NULL if it makes none */
	size_t longest;		/* the limit on a line, or 0 for WS_LINE_MAX */
	u64 number;		/* of the last line given */
	size_t at;
	size_t end;
	size_t size;
	char *buffer;
};

/* Free the buffer. Messages can still be made. */
void ws_lines_release(struct ws_lines *lines);

/*
 * Read the next @line, which lasts until the next call. Returns 1, 0 at the end of the
 * file, or a negative errno.
 */
int __must_check ws_lines_next(struct ws_lines *lines, struct ws_span *line);

/* What ended the latest @line: a newline of any kind, or nothing at the end of the file. */
static inline struct ws_span ws_lines_ending(const struct ws_lines *lines, struct ws_span line)
{
	const char *end = line.at + line.length;

	return (struct ws_span){ end, lines->buffer + lines->at - end };
}

/* Report an error in line @number, or in the whole file if that is 0. Returns -EINVAL. */
__printf(3, 4) int ws_lines_fail(const struct ws_lines *lines, u64 number, const char *format, ...);

/* Add a note on line @number, or with 0 on the whole file. */
__printf(3, 4) void ws_lines_note(const struct ws_lines *lines, u64 number, const char *format,
				  ...);

/* The start of a user's text, safe to show on a terminal. */
struct ws_excerpt {
	char text[40];
};

struct ws_excerpt ws_excerpt_of(struct ws_span span);

#endif
