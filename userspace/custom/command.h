/* SPDX-License-Identifier: GPL-2.0 */
/* Command lines for the user's compiler, and for the tools that go with it. */
#ifndef WS_COMMAND_LINE_H
#define WS_COMMAND_LINE_H

#include "util/message.h"

/* It owns its words, which end with NULL. */
struct ws_words {
	char **words;
	int count;
	bool quiet; /* its messages are not shown */
};

struct ws_compiler {
	const char *name; /* it may hold options too, as in make */
	char *version;	  /* NULL if it cannot be run */
	bool clang;
};

/* $CC or cc. For C++ it is $CXX if that is set. One compiler builds all parts of a queue. */
const struct ws_compiler *ws_compiler(bool cxx);

/* Add one word, or each of the @words that blanks separate. */
__printf(2, 3) void ws_words_add(struct ws_words *line, const char *format, ...);
void ws_words_split(struct ws_words *line, const char *words);

/* Start with the path of @compiler's own @tool, such as objdump. */
void ws_words_add_tool(struct ws_words *line, const struct ws_compiler *compiler, const char *tool);

void ws_words_free(struct ws_words *line);

/* Run @line as ws_spawn() does, and free it. */
int ws_words_run(struct ws_words *line, const char *input, char **output);

/* Whether the extended regular expression @pattern matches all of @word. */
bool ws_matches(const char *pattern, const char *word);

#endif
