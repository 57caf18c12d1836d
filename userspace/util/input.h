/* SPDX-License-Identifier: GPL-2.0 */
/* The files that a command is given to read. They are remembered, so that no output harms one. */
#ifndef WS_INPUT_H
#define WS_INPUT_H

#include <sys/stat.h>

#include "util/message.h"

/*
 * Open @path, or standard input for "-". This prints nothing. On failure it returns a
 * negative errno, and @error names the file.
 */
int __must_check ws_input_open(FILE **file, const char *path, struct ws_error *error);
void ws_input_close(FILE *file);

/*
 * The same, and read it into the new string *@text. *@size is @most + 1 if there was more than
 * @most, and the rest is then left unread.
 */
int __must_check ws_input_read(char **text, size_t *size, const char *path, size_t most,
			       struct ws_error *error);

/* The length of the byte order mark with which some editors start a @text, or 0. */
static inline size_t ws_byte_order_mark(const char *text)
{
	return strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3;
}

/* What to call @path in a message. */
const char *ws_input_name(const char *path);

/* Protect a file that is read in some other way. */
void ws_input_protect(const char *path);

/* Let an output replace the files read so far, because the command writes a new version of them. */
void ws_input_allow_replacing(void);

/* Whether @file has been read, under any name. With @replacing, those above do not count. */
bool ws_input_is_protected(const struct stat *file, bool replacing);

#endif
