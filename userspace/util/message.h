/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every file of the tool needs: exit statuses, messages on standard error, strings, and with
 * them <stdlib.h> and <unistd.h>.
 *
 * A function of the tool that returns int and takes no struct ws_error has
 * already said what went wrong, and returns an exit status.
 */
#ifndef WS_MESSAGE_H
#define WS_MESSAGE_H

#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

enum ws_exit {
	WS_EXIT_OK,
	WS_EXIT_FAILED, /* a run failed or aborted */
	WS_EXIT_USAGE,	/* bad usage or input, or nothing to compare */
	WS_EXIT_SLOWER, /* slower than allowed */
	WS_EXIT_UNABLE, /* this machine cannot do it */
};

/* Print one line after "wsbench: ", made safe by ws_printable(). A closed pipe is not fatal. */
__printf(1, 2) void ws_note(const char *format, ...);

/* Print a line and yield @status. It is a macro so that static analysis sees that value. */
#define ws_complain(status, ...) (ws_note(__VA_ARGS__), (int)(status))

/* Start this thread's messages with @context, which must be printable, until it is set to NULL. */
void ws_note_context(const char *context);

/* Return what an allocation gave, or exit if that is NULL. */
void *ws_need(void *memory) __attribute__((__returns_nonnull__));

/*
 * Release a local variable when it goes out of scope, as the kernel's cleanup.h does:
 *
 *   char *path __free(free) = ws_sprintf("%s/cpus", folder);
 *   const int fd __free(close) = open(path, O_RDONLY);
 *
 * Neither changes errno, and both accept what a failure returns.
 */
#define __free(how) __attribute__((__cleanup__(ws_cleanup_##how)))

static inline void ws_cleanup_free(const void *pointer)
{
	const int saved_errno = errno;

	free(*(void *const *)pointer);
	errno = saved_errno;
}

static inline void ws_cleanup_close(const int *fd)
{
	const int saved_errno = errno;

	if (*fd >= 0)
		close(*fd);
	errno = saved_errno;
}

/* A new string, to be freed. */
__printf(1, 2) char *ws_sprintf(const char *format, ...);
__printf(1, 0) char *ws_vsprintf(const char *format, va_list args);

/* Make room for item number @count of an @array that starts as NULL, and grows by one at a time. */
#define ws_grow(array, count) ((array) = ws_grow_array(array, count, sizeof(*(array))))
void *ws_grow_array(void *array, size_t count, size_t item_size);

/* words.c: building lists of words. */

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

/*
 * phrase.c:
 * Strings for output, which last until the program ends and are never freed. Equal ones are
 * stored once, so a loop that runs for ever may make them as long as few of them differ.
 */

/* Take over the allocated @text. NULL stays NULL. */
const char *ws_keep(char *text);

#define ws_phrase(...) ws_keep(ws_sprintf(__VA_ARGS__))

/* printable.c: making text from a file or a command line safe to show. */

/*
 * Replace with '?' each character that could command a terminal or reorder a
 * line, and each byte that is not valid UTF-8. Tabs and newlines are replaced
 * too. @text is changed in place, never grows, and is returned.
 */
char *ws_printable(char *text);

#endif
