// SPDX-License-Identifier: GPL-2.0
/* Lines that end in LF, CRLF or CR, read in bounded memory from a file that must be text. */
#include "input/lines.h"

#include "util/file.h"

#define WS_NAME_SHOWN 60

static __printf(4, 0) void ws_lines_say(const struct ws_lines *lines, struct ws_error *message,
					u64 number, const char *format, va_list args)
{
	size_t length = strlen(lines->name);
	size_t cut = length > WS_NAME_SHOWN ? length - WS_NAME_SHOWN : 0;
	char what[WS_ERROR_SIZE], where[32] = "";

	vsnprintf(what, sizeof(what), format, args);
	if (number)
		snprintf(where, sizeof(where), ", line %llu", number);
	ws_fail(message, -EINVAL, "%s%s%s: %s", cut ? "..." : "", lines->name + cut, where, what);
}

int ws_lines_fail(const struct ws_lines *lines, u64 number, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	ws_lines_say(lines, lines->error, number, format, args);
	va_end(args);
	return -EINVAL;
}

void ws_lines_note(const struct ws_lines *lines, u64 number, const char *format, ...)
{
	struct ws_notes *notes = lines->notes;
	va_list args;

	assert(notes->count < ARRAY_SIZE(notes->lines));
	va_start(args, format);
	ws_lines_say(lines, &notes->lines[notes->count++], number, format, args);
	va_end(args);
}

struct ws_excerpt ws_excerpt_of(struct ws_span span)
{
	struct ws_excerpt excerpt = {};
	size_t longest = sizeof(excerpt.text) - sizeof("...");

	for (size_t i = 0; i < span.length && i < longest; i++) {
		u8 c = span.at[i] == '\t' ? ' ' : span.at[i];

		excerpt.text[i] = isascii(c) && isprint(c) ? c : '?';
	}
	if (span.length > longest)
		memcpy(excerpt.text + longest, "...", sizeof("..."));
	return excerpt;
}

static int ws_lines_fill(struct ws_lines *lines)
{
	const bool first = !lines->buffer;
	size_t got;

	lines->end -= lines->at;
	if (first || 2 * lines->end >= lines->size) {
		lines->size = 2 * lines->size ?: 4 * (size_t)WS_LINE_MAX;
		lines->buffer = ws_need(realloc(lines->buffer, lines->size));
	}
	memmove(lines->buffer, lines->buffer + lines->at, lines->end);
	lines->at = 0;
	got = fread(lines->buffer + lines->end, 1, lines->size - 1 - lines->end, lines->file);
	if (ferror(lines->file))
		return ws_lines_fail(lines, 0, "%s", strerror(errno));
	if (memchr(lines->buffer + lines->end, '\0', got))
		return ws_lines_fail(
			lines, 0, "not plain text; %s",
			"unpack it if it is compressed, or save it as UTF-8 if UTF-16");
	lines->end += got;
	lines->buffer[lines->end] = '\0';
	if (first)
		lines->at = ws_byte_order_mark(lines->buffer);
	return 0;
}

int ws_lines_next(struct ws_lines *lines, struct ws_span *line)
{
	const size_t longest = lines->longest ?: WS_LINE_MAX;
	size_t length = 0;
	const char *stop;

	/* Read on until the line and its CRLF are whole in the buffer. */
	for (;;) {
		if (lines->buffer) {
			length += strcspn(lines->buffer + lines->at + length, "\r\n");
			if (lines->at + length + 2 <= lines->end || feof(lines->file) ||
			    length > longest)
				break;
		}
		if (ws_lines_fill(lines))
			return -EINVAL;
	}
	if (lines->at == lines->end)
		return 0;

	lines->number++;
	if (length > longest)
		return ws_lines_fail(lines, lines->number,
				     "longer than %zu KiB; put one %s on each line", longest >> 10,
				     lines->item);
	*line = (struct ws_span){ lines->buffer + lines->at, length };
	stop = line->at + length;
	if (*stop)
		stop += stop[0] == '\r' && stop[1] == '\n' ? 2 : 1;
	lines->at = stop - lines->buffer;
	return 1;
}

void ws_lines_release(struct ws_lines *lines)
{
	free(lines->buffer);
	lines->buffer = NULL;
}
