/* SPDX-License-Identifier: GPL-2.0 */
/* Building lists of words. */
#ifndef WS_WORDS_H
#define WS_WORDS_H

#include "util/message.h"

/* Grow the allocated *@text, which may be NULL. @separator goes first unless it was empty. */
__printf(3, 4) void ws_append(char **text, const char *separator, const char *format, ...);

/* @text as one word of a shell command, made printable. A new string. */
char *ws_shell_word(const char *text);

/* The index of @word among the @count @words, or @count if it is NULL or none of them. */
size_t ws_word_index(const char *const *words, size_t count, const char *word);

/* Put @word in lower case, and return it. */
char *ws_lower(char *word);

/* The ending of a regular noun, for @count of them. */
static inline const char *ws_plural(size_t count)
{
	return count == 1 ? "" : "s";
}

#endif
