// SPDX-License-Identifier: GPL-2.0
/* Commands and their output for others to read. A folder's name may be that of its user or host. */
#include "util/process.h"

/* A path starts a word, or follows an option's letter as in -I/usr/include. */
static bool starts_path(const char *text, const char *at)
{
	if (*at != '/' || !at[1] || isspace((u8)at[1]))
		return false;
	return at == text || strchr("\n \"'(=,", at[-1]) || (at - text >= 2 && at[-2] == '-');
}

char *ws_strip_folders(char *text)
{
	for (char *at = text; *at; at++) {
		const char *last = starts_path(text, at) ? memrchr(at, '/', strcspn(at, "\n ")) :
							   NULL;

		if (last)
			memmove(at, last + 1, strlen(last + 1) + 1);
		if (!*at)
			break;
	}
	return text;
}

/* Even the last part of a folder's name may be a user's, so none of it is kept. */
const char *ws_public_flags(const char *flags)
{
	char *copy __free(free) = ws_need(strdup(flags)), *rest = copy, *word, *text = NULL;

	while ((word = strtok_r(rest, " ", &rest))) {
		const bool defines = !strncmp(word, "-D", 2);
		const char *slash = defines ? strstr(word, "=/") ?: strstr(word, "\"/") :
					      strchr(word, '/');
		const int kept = !slash	      ? strlen(word) :
				 defines      ? strcspn(word, "=") + 1 :
				 *word == '-' ? 2 :
						0;

		ws_append(&text, " ", "%.*s%s", kept, word, slash ? "PATH" : "");
	}
	return ws_keep(text) ?: "";
}

const char *ws_public_command(char *const *arguments)
{
	char *command = ws_sprintf("wsbench");
	const char *before = "";

	for (; *arguments; before = *arguments++) {
		const char *word = *arguments;

		if (!strcmp(before, "--queue-flags"))
			word = ws_public_flags(word);
		else if (strcmp(before, "--columns") != 0 && strchr(word, '/') &&
			 strcmp(before, "-L") != 0)
			word = ws_phrase(*basename(word) == '-' ? "./%s" : "%s", basename(word));
		ws_append(&command, " ", "%s", ws_keep(ws_shell_word(word)));
	}
	return ws_keep(command);
}
