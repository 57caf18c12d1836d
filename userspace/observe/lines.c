// SPDX-License-Identifier: GPL-2.0
/* Asks addr2line for the source lines. */
#include "observe/image.h"

#include "util/process.h"

bool ws_is_compilers_header(const char *path)
{
	return strstr(path, "/c++/") || strstr(path, "/lib/gcc") || strstr(path, "/lib/clang/");
}

static bool is_library(const char *path)
{
	return ws_is_compilers_header(path) || strstr(path, "/bits/");
}

/* @answer is PATH:LINE, perhaps with a remark after it. The innermost function's comes first. */
static void consider(struct ws_source_line *line, char *answer)
{
	char *colon = strrchr(answer, ':');
	const long number = colon ? strtol(colon + 1, NULL, 10) : 0;

	if (!number)
		return;
	*colon = '\0';
	if (line->path && (!is_library(line->path) || is_library(answer)))
		return;
	free(line->path);
	*line = (struct ws_source_line){ ws_need(strdup(answer)), number };
}

void ws_find_lines(const char *object, const u64 *addresses, size_t count,
		   struct ws_source_line *lines)
{
	const char *const command[] = {
		"addr2line", "--inlines", "--addresses", "-e", object, NULL
	};
	char *question __free(free) = NULL, *answers __free(free) = NULL;
	size_t answered = 0;

	memset(lines, 0, count * sizeof(*lines));
	for (size_t i = 0; i < count; i++)
		ws_append(&question, "", "%llx\n", addresses[i]);
	if (question && ws_spawn(command, ws_span_of(question), &answers))
		ws_note("there are no source lines, because addr2line failed");
	for (char *rest = answers, *answer; (answer = strsep(&rest, "\n"));) {
		if (!strncmp(answer, "0x", 2) && !strchr(answer, ':'))
			answered++;
		else if (answered - 1 < count)
			consider(&lines[answered - 1], answer);
	}
}

void ws_complain_unseen(const char *object, u64 address, const char *what)
{
	struct ws_source_line line;

	ws_find_lines(object, &address, 1, &line);
	ws_note("%sthe queue %s, which check and the simulator cannot see",
		line.path ? ws_phrase("%s:%ld: ", line.path, line.number) : "", what);
	free(line.path);
}
