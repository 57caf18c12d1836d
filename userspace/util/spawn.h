/* SPDX-License-Identifier: GPL-2.0 */
/* Building a command line, and running it without a shell. */
#ifndef WS_SPAWN_H
#define WS_SPAWN_H

#include "util/message.h"

/*
 * Run @argv to its end, with @input as its standard input. Its standard error is ours. Return
 * WS_EXIT_UNABLE if it cannot be started, and, without a message, WS_EXIT_FAILED if it fails.
 * Otherwise *@output is what it printed, which the caller frees. @output may be NULL.
 */
int ws_spawn(const char *const *argv, struct ws_span input, char **output);

/* The same for output that is not text, and has *@size bytes. */
int ws_spawn_binary(const char *const *argv, struct ws_span input, char **output, size_t *size);

/* It owns its words, which end with NULL. */
struct ws_words {
	char **words;
	int count;
	bool quiet; /* nothing is printed, by the program or about it */
};

/* Add one word, each of the @words that blanks separate, or all of a @list, which may be NULL. */
__printf(2, 3) void ws_words_add(struct ws_words *line, const char *format, ...);
void ws_words_split(struct ws_words *line, const char *words);
void ws_words_extend(struct ws_words *line, char *const *list);

void ws_words_free(struct ws_words *line);

/* Run @line as ws_spawn() does, and free it. */
int ws_words_run(struct ws_words *line, const char *input, char **output);

#endif
