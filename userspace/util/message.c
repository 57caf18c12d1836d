// SPDX-License-Identifier: GPL-2.0
/* Messages on standard error, and allocations that cannot fail. */
#include <signal.h>

#include "util/message.h"

static __thread const char *note_context;

void ws_note_context(const char *context)
{
	note_context = context;
}

void ws_note(const char *format, ...)
{
	sighandler_t on_broken_pipe;
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);

	/* Keep the order of the two streams when they share a pipe. */
	fflush(stdout);

	/* If nobody reads the messages any more, there may still be a result to save. */
	flockfile(stderr);
	on_broken_pipe = signal(SIGPIPE, SIG_IGN);
	fprintf(stderr, "wsbench: %s%s\n", note_context ?: "",
		length < 0 ? "out of memory" : ws_printable(text));
	signal(SIGPIPE, on_broken_pipe);
	funlockfile(stderr);
	if (length >= 0)
		free(text);
}

void *ws_need(void *memory)
{
	if (!memory)
		exit(ws_complain(WS_EXIT_UNABLE, "out of memory"));
	return memory;
}

char *ws_vsprintf(const char *format, va_list args)
{
	char *text;

	return ws_need(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *ws_sprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = ws_vsprintf(format, args);
	va_end(args);
	return text;
}

/* The capacity doubles whenever the count reaches a power of two, so nobody need store it. */
void *ws_grow_array(void *array, size_t count, size_t item_size)
{
	return count & (count - 1) ? array : ws_need(reallocarray(array, 2 * count + 1, item_size));
}
