// SPDX-License-Identifier: GPL-2.0
/* Finds the compiler and its tools, and matches words against patterns. */
#include "custom/queue.h"

#include <regex.h>

#define MOST_PATTERNS 32

struct ws_words ws_compiler_command(const struct ws_compiler *compiler, const char *options)
{
	struct ws_words line = {};

	ws_words_split(&line, compiler->name);
	ws_words_split(&line, options);
	return line;
}

void ws_words_add_tool(struct ws_words *line, const struct ws_compiler *compiler, const char *tool)
{
	struct ws_words question = ws_compiler_command(compiler, "");
	char *path __free(free) = NULL;

	ws_words_add(&question, "-print-prog-name=%s", tool);
	if (ws_words_run(&question, "", &path))
		path = ws_sprintf("%s", tool);
	ws_words_add(line, "%.*s", (int)strcspn(path, "\n"), path);
}

static const char *setting(const char *name)
{
	const char *value = getenv(name);

	return value && value[strspn(value, " ")] ? value : NULL;
}

const struct ws_compiler *ws_compiler(bool cxx)
{
	static struct ws_compiler compilers[2];
	struct ws_compiler *compiler = &compilers[cxx];
	struct ws_words line = { .quiet = true };

	if (compiler->name)
		return compiler;
	compiler->name = (cxx ? setting("CXX") : NULL) ?: setting("CC") ?: "cc";
	ws_words_split(&line, compiler->name);
	ws_words_add(&line, "--version");
	if (!ws_words_run(&line, "", &compiler->version))
		compiler->clang = strstr(compiler->version, "clang");
	return compiler;
}

/* Each pattern is a constant, so it is compiled once and then known by its address. */
bool ws_matches(const char *pattern, const char *word)
{
	static struct {
		const char *pattern;
		regex_t compiled;
	} known[MOST_PATTERNS];
	size_t i = 0;

	while (known[i].pattern && known[i].pattern != pattern)
		i++;
	if (!known[i].pattern) {
		char *whole __free(free) = ws_sprintf("^(%s)$", pattern);

		assert(i + 1 < MOST_PATTERNS);
		if (regcomp(&known[i].compiled, whole, REG_EXTENDED | REG_NOSUB))
			ws_need(NULL);
		known[i].pattern = pattern;
	}
	return !regexec(&known[i].compiled, word, 0, NULL, 0);
}
