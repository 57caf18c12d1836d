/* SPDX-License-Identifier: GPL-2.0 */
/* The files that a command is given to read. They are remembered, so that no output harms one. */
#ifndef WS_INPUT_H
#define WS_INPUT_H

#include <sys/stat.h>

#include "util/message.h"

enum ws_input_use {
	WS_NOT_INPUT,
	WS_INPUT_REPLACEABLE,
	WS_INPUT_PROTECTED,
};

/* "-" is standard input. Prints nothing; a negative errno, and an @error that names the file. */
int __must_check ws_input_open(FILE **file, const char *path, struct ws_error *error);
void ws_input_close(FILE *file);

/* What to call @path in a message. */
const char *ws_input_name(const char *path);

/* Protect a file that is read in some other way. */
void ws_input_protect(const char *path);

/* The command makes a new version of what it has read so far, and may replace the old one. */
void ws_input_allow_replacing(void);

/* Whether this file has been read, under any name. */
enum ws_input_use ws_input_use_of(const struct stat *file);

#endif
