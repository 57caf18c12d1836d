// SPDX-License-Identifier: GPL-2.0
/* Reading lines. getline() would take all memory for a file without newlines. */
#include <stdlib.h>

#include "input/layout/reader.h"

static bool refuse(struct ws_reader *reader, const char *why)
{
	reader->status = ws_complain(WS_EXIT_USAGE, "%s:%zu: %s", reader->name, reader->number,
				     why);
	return false;
}

bool ws_reader_next(struct ws_reader *reader)
{
	size_t length = 0;
	int byte = 0;

	if (!reader->text)
		reader->text = ws_need(malloc(WS_MAX_LINE + 1));
	reader->number++;
	while (byte != '\n' && (byte = getc_unlocked(reader->in)) != EOF) {
		if (!byte)
			return refuse(reader,
				      "binary or UTF-16; give plain text, as perf prints it");
		if (length == WS_MAX_LINE)
			return refuse(reader, "a line is longer than 1 MiB");
		reader->text[length++] = (char)byte;
		if (byte == '\r' && ungetc(getc_unlocked(reader->in), reader->in) != '\n')
			break;
	}
	if (ferror(reader->in))
		return refuse(reader, strerror(errno));
	reader->text[length] = '\0';
	return length;
}
