/* SPDX-License-Identifier: GPL-2.0 */
/* Bounded text: building it, reporting errors in it, and reading numbers from it. */
#ifndef WS_TEXT_H
#define WS_TEXT_H

#include "base/platform.h"

/* @length counts what was asked for, so length >= size means that the text was cut. */
struct ws_text {
	char *buffer;
	size_t size;
	size_t length;
};

/* Start an empty text. With a @size of 0 it only measures. */
struct ws_text ws_text_in(char *buffer, size_t size);

/* An empty text with a buffer of its own, which lasts until the end of the enclosing block. */
#define WS_LOCAL_TEXT(bytes) ((struct ws_text){ (char[bytes]){ 0 }, sizeof(char[bytes]), 0 })

__printf(2, 3) void ws_text_printf(struct ws_text *text, const char *format, ...);

/* A count as a user writes it: 1024 is 1k. */
void ws_text_count(struct ws_text *text, u64 count);

/* What goes before item @index of the @count in "a, b or c". */
static inline const char *ws_joint(u32 index, u32 count)
{
	if (!index)
		return "";
	return index + 1 < count ? ", " : " or ";
}

#define WS_ERROR_SIZE 256

/* What was wrong and what to do, on one line. */
struct ws_error {
	char text[WS_ERROR_SIZE];
};

/* Whether @size bytes from outside hold a string that ends, and has no control character. */
bool ws_is_line(const char *string, size_t size);

/* Fill @error and return @code, a negative errno. An argument may be @error's own text. */
__printf(3, 4) int ws_fail(struct ws_error *error, int code, const char *format, ...);

/* A piece of a longer string. */
struct ws_span {
	const char *at;
	size_t length;
};

struct ws_span ws_span_of(const char *string);

/* Cut from @rest the piece before the next @separator. False once every piece was given. */
bool ws_span_next(struct ws_span *rest, char separator, struct ws_span *piece);

/* Whether @span is @word, in any letter case. */
bool ws_span_is(struct ws_span span, const char *word);

/* Decimal digits and nothing else; a count may end in k, M or G. False on overflow too. */
bool __must_check ws_parse_number(struct ws_span span, u64 *number);
bool __must_check ws_parse_count(struct ws_span span, u64 *count);

#endif
