// SPDX-License-Identifier: GPL-2.0
/* Messages on standard error, and allocations that cannot fail. */
#include <stdlib.h>

#include "util/message.h"

void ws_note(const char *format, ...)
{
	va_list args;

	/* Keep the order of the two streams when they share a pipe. */
	fflush(stdout);
	flockfile(stderr);
	fputs("wsbench: ", stderr);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	funlockfile(stderr);
}

void *ws_need(void *memory)
{
	if (!memory)
		exit(ws_complain(WS_EXIT_UNABLE, "out of memory"));
	return memory;
}

char *ws_sprintf(const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	return ws_need(length < 0 ? NULL : text);
}
