/* SPDX-License-Identifier: GPL-2.0 */
/* Running another program, without a shell. */
#ifndef WS_SPAWN_H
#define WS_SPAWN_H

#include "util/message.h"

/*
 * Run @argv to its end, with @input as its standard input. Its standard error is ours. Return
 * WS_EXIT_UNABLE if it cannot be started, and, without a message, WS_EXIT_FAILED if it fails.
 * Otherwise *@output is what it printed, which the caller frees. @output may be NULL.
 */
int ws_spawn(const char *const *argv, struct ws_span input, char **output);

/* The same, but nothing is printed, by the program or about it. */
int ws_spawn_quietly(const char *const *argv, struct ws_span input, char **output);

#endif
