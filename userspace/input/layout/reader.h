/* SPDX-License-Identifier: GPL-2.0 */
/* A user's text file, line by line, in bounded memory. */
#ifndef WS_READER_H
#define WS_READER_H

#include "util/message.h"

#define WS_MAX_LINE (1 << 20)

/* Set @in and @name, and leave the rest zero. */
struct ws_reader {
	FILE *in;
	const char *name;
	char *text; /* with its line ending */
	size_t number;
	int status; /* an exit status, already explained */
};

/*
 * Read the next line. Return false at the end of the file, or if the file is not text. The
 * caller frees @reader->text when it is done.
 */
bool ws_reader_next(struct ws_reader *reader);

#endif
