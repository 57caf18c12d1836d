// SPDX-License-Identifier: GPL-2.0
/* Making text safe to show. It decodes UTF-8 itself, as a small system may have no such locale. */
#include "util/message.h"

static const struct {
	u32 first, last;
} controls[] = {
	{ 0x0000, 0x001f }, /* C0 */
	{ 0x007f, 0x009f }, /* DEL and C1 */
	{ 0x061c, 0x061c }, /* the Arabic letter mark */
	{ 0x200e, 0x200f }, /* the left-to-right and right-to-left marks */
	{ 0x2028, 0x202e }, /* line and paragraph separators; bidi embeddings and overrides */
	{ 0x2066, 0x2069 }, /* bidi isolates */
};

static bool is_control(u32 code)
{
	for (size_t i = 0; i < ARRAY_SIZE(controls); i++)
		if (code >= controls[i].first && code <= controls[i].last)
			return true;
	return false;
}

/* The length in bytes of the character at @text, or 0 if it is not valid UTF-8. */
static size_t decode(const u8 *text, u32 *code)
{
	static const u32 least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	size_t length;

	*code = text[0];
	if (text[0] < 0x80)
		return 1;
	if (text[0] < 0xc0 || text[0] >= 0xf8)
		return 0;

	length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
	*code &= 0x7f >> length;
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (text[i] & 0x3f);
	}
	if (*code < least[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

char *ws_printable(char *text)
{
	const char *from = text;
	char *to = text;

	while (*from) {
		u32 code;
		size_t length = decode((const u8 *)from, &code);

		if (length && !is_control(code)) {
			memmove(to, from, length);
			to += length;
		} else {
			*to++ = '?';
		}
		from += length ?: 1;
	}
	*to = '\0';
	return text;
}
