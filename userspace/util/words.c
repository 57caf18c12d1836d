// SPDX-License-Identifier: GPL-2.0
/* Building lists of words. */
#include "util/message.h"

void ws_append(char **text, const char *separator, const char *format, ...)
{
	char *head = *text, *tail;
	va_list args;

	va_start(args, format);
	tail = ws_vsprintf(format, args);
	va_end(args);
	*text = ws_sprintf("%s%s%s", head ?: "", head && *head ? separator : "", tail);
	free(head);
	free(tail);
}

size_t ws_word_index(const char *const *words, size_t count, const char *word)
{
	for (size_t i = 0; word && i < count; i++)
		if (!strcmp(words[i], word))
			return i;
	return count;
}

char *ws_lower(char *word)
{
	for (char *at = word; *at; at++)
		*at = tolower((u8)*at);
	return word;
}

char *ws_shell_word(const char *text)
{
	char *safe = ws_printable(ws_need(strdup(text))), *word;
	bool plain = *safe;

	for (const char *at = safe; *at; at++)
		plain &= (isascii(*at) && isalnum(*at)) || strchr("+,-./:=_", *at);
	if (plain)
		return safe;
	word = ws_sprintf("'");
	for (const char *at = safe; *at; at++)
		ws_append(&word, "", *at == '\'' ? "'\\%c'" : "%c", *at);
	ws_append(&word, "", "'");
	free(safe);
	return word;
}
