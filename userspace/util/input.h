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

/* What to call @path in a message. */
const char *ws_input_name(const char *path);

/* Protect a file that is read in some other way. */
void ws_input_protect(const char *path);

/* Let an output replace the files read so far, because the command writes a new version of them. */
void ws_input_allow_replacing(void);

/* Whether @file has been read, under any name. With @replacing, those above do not count. */
bool ws_input_is_protected(const struct stat *file, bool replacing);

#endif
