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

/* The option with which @word names a folder for the compiler, or NULL. */
static const char *folder_option(const char *word)
{
	static const char *const options[] = { "-I",	  "-L",		"-isystem",
					       "-iquote", "-idirafter", "--sysroot" };

	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		if (!strncmp(word, options[i], strlen(options[i])))
			return options[i];
	return NULL;
}

/* How much of a compiler's @word comes before a path. A macro's value such as 1/2 is no path. */
static size_t public_length(const char *word)
{
	const char *option = folder_option(word);
	const size_t name = strcspn(word, "=,/");

	if (option)
		return strlen(option) + (word[strlen(option)] == '=');
	if (!strchr(word, '/'))
		return strlen(word);
	if (*word != '-' || word[name] == '/')
		return *word == '-' ? 2 : 0;
	return word[1] == 'D' && strspn(word + name + 1, "0123456789(") ? strlen(word) : name + 1;
}

/* Even the last part of a folder's name may be a user's, so none of it is kept. */
const char *ws_public_flags(const char *flags)
{
	char *copy __free(free) = ws_need(strdup(flags)), *rest = copy, *word, *text = NULL;
	bool is_folder = false;

	while ((word = strtok_r(rest, " ", &rest))) {
		const int kept = is_folder ? 0 : public_length(word);

		ws_append(&text, " ", "%.*s%s", kept, word, word[kept] ? "PATH" : "");
		is_folder = folder_option(word) && !word[kept];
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
