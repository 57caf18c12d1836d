// SPDX-License-Identifier: GPL-2.0
/* Text for a picture: made visible, folded to a width, and quoted for gnuplot. */
#include <locale.h>
#include <wchar.h>
#include <wctype.h>

#include "view/plot/picture.h"

/* @columns is twice as much for a wide character, such as a Chinese one. */
struct glyph {
	char text[16];
	int columns;
};

struct source {
	const char *text;
	bool raster;
};

/* Latin, Greek and Cyrillic letters, dashes and quotes: what any sans-serif font has. */
static bool is_common(wchar_t code)
{
	return code < 0x180 || (code >= 0x386 && code <= 0x3ce) ||
	       (code >= 0x400 && code <= 0x45f) || (code >= 0x2013 && code <= 0x201e);
}

/*
 * XML forbids some invisible characters, and others reorder the text. Where the
 * font lacks a character, gnuplot's cairo terminals draw a box over the whole picture.
 */
static bool can_draw(wchar_t code, bool raster)
{
	if (raster && !is_common(code))
		return false;
	return wcwidth(code) > 0 || iswctype(code, wctype("combining"));
}

/* Read the character at *@next, and spell it out if it cannot be drawn. XML also forbids "]]>". */
static struct glyph next_glyph(const struct source *source, const char **next)
{
	const char *at = *next;
	struct glyph glyph = { 0 };
	mbstate_t state = { 0 };
	wchar_t code = 0;
	ssize_t size = (ssize_t)mbrtowc(&code, at, strnlen(at, MB_CUR_MAX), &state);

	if (size <= 0 || (at - source->text >= 2 && !strncmp(at - 2, "]]>", 3))) {
		size = 1;
		glyph.columns = sprintf(glyph.text, "\\x%02x", (u8)*at);
	} else if (!can_draw(code, source->raster)) {
		glyph.columns = sprintf(glyph.text, code < 0x80 ? "\\x%02x" : "\\u%04x", (u32)code);
	} else {
		glyph.columns = wcwidth(code);
		memcpy(glyph.text, at, size);
	}
	*next += size;
	return glyph;
}

/* Where the line that starts at @line ends: at a space if there is one, or else within a word. */
static const char *line_end(const struct source *source, const char *line, int columns)
{
	const char *space = NULL, *at = line;

	while (*at) {
		const char *before = at;

		if (*at == ' ' && at > line)
			space = at;
		/* Characters of no width count too, so that a line's length is bounded. */
		columns -= next_glyph(source, &at).columns ?: 1;
		if (columns < 0 && before > line)
			return space ?: before;
	}
	return at;
}

struct ws_caption ws_caption_fold(const struct ws_canvas *canvas, const char *text, int width)
{
	locale_t utf8 = ws_need(newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL));
	locale_t previous = uselocale(utf8);
	struct ws_caption caption = {};
	char *folded = NULL;
	const struct source source = { text, canvas->raster };
	const char *at = text;

	for (int line = 1; *at && line <= WS_CAPTION_LINES; line++) {
		const char *end = line_end(&source, at, width / WS_CHAR_WIDTH), *gap = "\n";
		int columns = 0;

		for (; at < end; gap = "") {
			struct glyph glyph = next_glyph(&source, &at);

			ws_append(&folded, gap, "%s", glyph.text);
			columns += glyph.columns;
		}
		at += *at == ' ';
		caption.width = max_t(int, caption.width, WS_CHAR_WIDTH *columns);
		caption.height += WS_LINE_HEIGHT;
	}
	if (*at)
		ws_append(&folded, "", "...");
	uselocale(previous);
	freelocale(utf8);
	caption.text = ws_keep(folded) ?: "";
	return caption;
}

/*
 * Spelt in octal, nothing can end the string, run a command or name a macro.
 * gnuplot may read a fourth digit as part of an escape, so a digit that follows
 * one is escaped too.
 */
void ws_caption_quote(FILE *script, const struct ws_caption *caption)
{
	bool escaped = false;

	fputc('"', script);
	for (const u8 *at = (const u8 *)caption->text; *at; at++) {
		if (!isdigit(*at))
			escaped = *at > '~' || !(isalpha(*at) || strchr(" =:;,.+-_%()[]/", *at));
		fprintf(script, escaped ? "\\%03o" : "%c", *at);
	}
	fputc('"', script);
}
