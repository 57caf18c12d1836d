// SPDX-License-Identifier: GPL-2.0
/* Asks addr2line for the places, and takes their text from the source that was compiled. */
#include "custom/lines.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "custom/sources.h"
#include "util/spawn.h"
#include "util/words.h"

static bool ends_with(const char *text, const char *end)
{
	return strlen(text) >= strlen(end) && !strcmp(text + strlen(text) - strlen(end), end);
}

static const char *text_of(const struct ws_custom_queue *queue, const char *path)
{
	for (const struct ws_source *source = ws_sources; source->path; source++) {
		if (ends_with(path, source->path))
			return source->text;
	}
	return queue && !strcmp(basename(path), basename(queue->path)) ? queue->text : "";
}

/* @answer is PATH:LINE, perhaps with a remark after it. */
static struct ws_source_line describe(const struct ws_custom_queue *queue, char *answer)
{
	char *colon = answer ? strrchr(answer, ':') : NULL;
	const long number = colon ? strtol(colon + 1, NULL, 10) : 0;
	const char *text;

	if (!number)
		return (struct ws_source_line){ ws_need(strdup("")), ws_need(strdup("")) };
	*colon = '\0';
	text = text_of(queue, answer);
	for (long line = 1; line < number && *text; text++)
		line += *text == '\n';
	text += strspn(text, " \t");
	return (struct ws_source_line){ ws_sprintf("%s:%ld", basename(answer), number),
					ws_need(strndup(text, strcspn(text, "\r\n"))) };
}

void ws_find_lines(const struct ws_custom_queue *queue, const void *const *sites, size_t count,
		   struct ws_source_line *lines)
{
	char *question = NULL, *answers = NULL, *rest;
	const char *file = NULL;
	Dl_info found;

	for (size_t i = 0; i < count; i++) {
		const bool known = sites[i] && dladdr(sites[i], &found);

		ws_append(&question, "", "%tx\n", known ? sites[i] - 1 - found.dli_fbase : 0);
		if (known)
			file = found.dli_fname;
	}
	if (file && ws_spawn((const char *[]){ "addr2line", "-e", file, NULL },
			     ws_span_of(question), &answers))
		ws_note("the steps have no source lines, because addr2line failed");
	rest = answers;
	for (size_t i = 0; i < count; i++)
		lines[i] = describe(queue, strsep(&rest, "\n"));
	free(answers);
	free(question);
}
