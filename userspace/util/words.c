// SPDX-License-Identifier: GPL-2.0
/* Building lists of words. */
#include <stdlib.h>

#include "util/words.h"

char *ws_vsprintf(const char *format, va_list args)
{
	char *text;

	return ws_need(vasprintf(&text, format, args) < 0 ? NULL : text);
}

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

char *ws_lower(char *word)
{
	for (char *at = word; *at; at++)
		*at = tolower((u8)*at);
	return word;
}
