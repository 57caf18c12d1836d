// SPDX-License-Identifier: GPL-2.0
/*
 * Naming the fields behind the addresses in perf's text. Columns differ between
 * perf's commands, releases and options, so none is looked for: any hexadecimal
 * word that falls in a field is ours. Only c2c needs more. Its last table gives
 * a cache line once, and then rows of percentages with an offset into it:
 *
 *       0     9834     2269   109036      468     0xffff888104a3c000
 *   ------------------------------------------------------------------
 *           65.51%   55.88%   75.20%    0.00%                    0x8    14604 ...
 */
#include <stdlib.h>

#include "input/layout/reader.h"
#include "view/layout/layout.h"

#define MARKER "  # wsbench: "

/* perf script prints addresses without 0x. A word with fewer digits than this is a count. */
#define FEWEST_BARE_DIGITS 8

struct number {
	const char *at;
	u64 value;
	bool prefixed;
};

struct labeller {
	const struct ws_map *map;
	FILE *out;
	u64 base;	 /* the cache line that offsets refer to, or 0 */
	bool commented;	 /* the current line of text already has our comment */
	size_t labelled; /* how many lines of text have one */
};

static bool in_word(char c)
{
	return isalnum((u8)c) || c == '_';
}

/* Skip a colour escape sequence, so that its last letter does not join the next word. */
static bool skip_colour(const char **text)
{
	const char *at = *text;

	if (at[0] != '\033' || at[1] != '[')
		return false;
	at += 2 + strspn(at + 2, "0123456789;");
	*text = at + !!*at;
	return true;
}

/* Whether a row of figures leads up to @end, as in c2c's tables but not in its call graphs. */
static bool follows_figures(const char *text, const char *end)
{
	bool any = false;

	while (text < end) {
		if (skip_colour(&text))
			continue;
		if (!strchr("0123456789.,% \t", *text))
			return false;
		any |= isdigit((u8)*text++) != 0;
	}
	return any;
}

/* Advance @text past the next whole word that is hexadecimal. */
static bool next_number(const char **text, struct number *number)
{
	const char *at = *text, *digits;
	size_t length;

	while (*at) {
		if (skip_colour(&at))
			continue;
		if (!in_word(*at)) {
			at++;
			continue;
		}
		number->at = at;
		number->prefixed = !strncasecmp(at, "0x", 2);
		digits = at + 2 * (size_t)number->prefixed;
		length = strspn(digits, "0123456789abcdefABCDEF");
		while (in_word(*at))
			at++;
		if (digits + length == at && length <= 16 &&
		    length >= (number->prefixed ? 1 : FEWEST_BARE_DIGITS)) {
			number->value = strtoull(digits, NULL, 16);
			*text = at;
			return true;
		}
	}
	return false;
}

static void begin_label(struct labeller *labeller)
{
	fputs(labeller->commented ? "; " : MARKER, labeller->out);
	labeller->labelled += !labeller->commented;
	labeller->commented = true;
}

static void print_field(FILE *out, const struct ws_region *region, u64 address)
{
	if (region->queue >= 0)
		fprintf(out, "queue %d ", region->queue);
	fputs(region->name, out);
	if (address > region->address)
		fprintf(out, "+0x%llx", address - region->address);
	fprintf(out, " (%s)", region->writer);
}

static void label_field(struct labeller *labeller, u64 address)
{
	const struct ws_region *region = ws_map_find(labeller->map, address);

	if (!region)
		return;
	begin_label(labeller);
	print_field(labeller->out, region, address);
}

static void label_line(struct labeller *labeller, u64 address)
{
	struct ws_line line = ws_map_line(labeller->map, address);
	const struct ws_region *region;

	for (region = line.first; region < line.end; region++) {
		if (region == line.first)
			begin_label(labeller);
		else
			fputs(", ", labeller->out);
		print_field(labeller->out, region, line.address);
	}
	if (ws_line_mixed(line))
		fputs(": false sharing", labeller->out);
}

static void label_text(struct labeller *labeller, const char *text)
{
	const char *rest = text, *percent = strchr(text, '%');
	bool in_table, sample;
	struct number number;

	/*
	 * perf mem prints [k] or [.] before an address. Such an address is that of one
	 * access, even if it is also the start of a cache line.
	 */
	sample = strstr(text, "[k] 0x") || strstr(text, "[.] 0x");
	if (strstr(text, "====="))
		labeller->base = 0;

	while (next_number(&rest, &number)) {
		if (!number.prefixed) {
			label_field(labeller, number.value);
			continue;
		}
		in_table = follows_figures(text, number.at);
		if (number.value < WS_ALIGN) {
			if (in_table && percent && percent < rest && labeller->base)
				label_field(labeller, labeller->base + number.value);
		} else if (sample || number.value % labeller->map->line_bytes) {
			label_field(labeller, number.value);
		} else {
			label_line(labeller, number.value);
		}
		if (in_table && !percent)
			labeller->base = number.value < WS_ALIGN ? 0 : number.value;
	}
}

int ws_map_label(const struct ws_map *map, FILE *in, const char *name, FILE *out)
{
	struct labeller labeller = { .map = map, .out = out };
	struct ws_reader reader = { .in = in, .name = name };
	size_t length;

	while (!ferror(out) && ws_reader_next(&reader)) {
		length = strlen(reader.text);
		while (length && strchr("\r\n", reader.text[length - 1]))
			length--;
		fwrite(reader.text, 1, length, out);
		labeller.commented = false;
		label_text(&labeller, reader.text);
		fputs(reader.text + length, out);
	}
	free(reader.text);
	if (!reader.status && !labeller.labelled)
		ws_note("no address in %s is ours; a layout fits only the run that it came from",
			name);
	return reader.status;
}
