/* SPDX-License-Identifier: GPL-2.0 */
/* The user's compiler, and the tools that go with it. */
#ifndef WS_COMMAND_LINE_H
#define WS_COMMAND_LINE_H

#include "util/spawn.h"

struct ws_compiler {
	const char *name; /* it may hold options too, as in make */
	char *version;	  /* NULL if it cannot be run */
	bool clang;
};

/* $CC or cc. For C++ it is $CXX if that is set. One compiler builds all parts of a queue. */
const struct ws_compiler *ws_compiler(bool cxx);

/* A command line that starts with @compiler and then @options, which blanks separate. */
struct ws_words ws_compiler_command(const struct ws_compiler *compiler, const char *options);

/* Start with the path of @compiler's own @tool, such as objdump. */
void ws_words_add_tool(struct ws_words *line, const struct ws_compiler *compiler, const char *tool);

/* Whether the extended regular expression @pattern matches all of @word. */
bool ws_matches(const char *pattern, const char *word);

#endif
