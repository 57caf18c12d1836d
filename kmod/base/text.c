// SPDX-License-Identifier: GPL-2.0
/* Bounded text: building it, reporting errors in it, and reading numbers from it. */
#include "base/text.h"

/* Each is 1024 times the one before. */
static const char ws_suffixes[] = { 'k', 'M', 'G' };

struct ws_text ws_text_in(char *buffer, size_t size)
{
	if (size)
		buffer[0] = '\0';
	return (struct ws_text){ .buffer = buffer, .size = size };
}

void ws_text_printf(struct ws_text *text, const char *format, ...)
{
	size_t space = text->length < text->size ? text->size - text->length : 0;
	va_list args;

	va_start(args, format);
	text->length += vsnprintf(space ? text->buffer + text->length : NULL, space, format, args);
	va_end(args);
}

void ws_text_count(struct ws_text *text, u64 count)
{
	u32 steps = 0;

	while (count && !(count % 1024) && steps < ARRAY_SIZE(ws_suffixes)) {
		count /= 1024;
		steps++;
	}
	ws_text_printf(text, "%llu", count);
	if (steps)
		ws_text_printf(text, "%c", ws_suffixes[steps - 1]);
}

static bool ws_is_control(char c)
{
	return (u8)c < ' ' || c == 0x7f;
}

bool ws_is_line(const char *string, size_t size)
{
	size_t i = 0;

	while (i < size && !ws_is_control(string[i]))
		i++;
	return i < size && !string[i];
}

int ws_fail(struct ws_error *error, int code, const char *format, ...)
{
	struct ws_error made = {};
	va_list args;
	char *at;

	va_start(args, format);
	vsnprintf(made.text, sizeof(made.text), format, args);
	va_end(args);

	/* A user's words end up in the kernel log and on terminals. */
	for (at = made.text; *at; at++) {
		if (ws_is_control(*at))
			*at = '?';
	}
	*error = made;
	return code;
}

struct ws_span ws_span_of(const char *string)
{
	return (struct ws_span){ string, strlen(string) };
}

bool ws_span_next(struct ws_span *rest, char separator, struct ws_span *piece)
{
	const char *end;

	if (!rest->at)
		return false;
	*piece = *rest;
	end = memchr(piece->at, separator, piece->length);
	if (end) {
		piece->length = end - piece->at;
		rest->at = end + 1;
		rest->length -= piece->length + 1;
	} else {
		*rest = (struct ws_span){};
	}
	return true;
}

bool ws_span_is(struct ws_span span, const char *word)
{
	return span.length == strlen(word) &&
	       (!span.length || !strncasecmp(span.at, word, span.length));
}

bool ws_parse_number(struct ws_span span, u64 *number)
{
	u64 value = 0;

	if (!span.length)
		return false;
	for (size_t i = 0; i < span.length; i++) {
		u64 digit = (u64)span.at[i] - '0';

		if (digit > 9 || value > (U64_MAX - digit) / 10)
			return false;
		value = value * 10 + digit;
	}
	*number = value;
	return true;
}

bool ws_parse_count(struct ws_span span, u64 *count)
{
	u32 shift = 0, i;
	u64 value;

	for (i = 0; span.length && i < ARRAY_SIZE(ws_suffixes); i++) {
		if (!strncasecmp(&span.at[span.length - 1], &ws_suffixes[i], 1))
			shift = 10 * (i + 1);
	}
	if (shift)
		span.length--;
	if (!ws_parse_number(span, &value) || value > U64_MAX >> shift)
		return false;
	*count = value << shift;
	return true;
}
