// SPDX-License-Identifier: GPL-2.0
/*
 * Naming the fields behind the addresses in perf's text. Columns differ between
 * perf's commands, releases and options, so none is looked for: any hexadecimal
 * word that falls in a field is ours. Only c2c needs more. Its last table gives
 * a cache line once, after some counts, and then rows of percentages with an offset into it:
 *
 *       0     9834     2269   109036      468     0xffff888104a3c000
 *   ------------------------------------------------------------------
 *           65.51%   55.88%   75.20%    0.00%                    0x8    14604 ...
 *
 * Both are known only by the words just before them, even if those are on the line above. So a
 * report may be numbered, wrapped, or quoted in any way.
 */
#include "input/lines.h"
#include "view/reports.h"

#define MARKER "  # wsbench: "

/* perf script prints addresses without 0x. A word with fewer digits than this is a count. */
#define FEWEST_BARE_DIGITS 8

/* In c2c's last table, a code address follows at most three counts, and a caller one percentage. */
#define COUNTS_BEFORE_LINE 4
#define PERCENTAGES_BEFORE_OFFSET 2

#define SPACE " \t"
#define QUOTE_MARKS ">|#*+-"
#define DIGITS "0123456789"

struct number {
	u64 value;
	bool prefixed;
};

struct labeller {
	const struct ws_map *map;
	FILE *out;
	u64 base;	    /* the cache line that offsets refer to, or 0 */
	size_t counts;	    /* how many of the latest words were counts */
	size_t percentages; /* or were percentages */
	bool sample;	    /* the current line of text is about one access */
	bool commented;	    /* it already has our comment */
	size_t labelled;    /* how many lines of text have one */
	size_t orphans;	    /* how many offsets had no cache line above them */
};

static bool in_word(char c)
{
	return isalnum((u8)c) || c == '_';
}

/* Turn colours into spaces, and likewise all that is not ASCII, such as mail's no-break spaces. */
static void make_plain(char *text)
{
	for (; *text; text++) {
		if (text[0] == '\033' && text[1] == '[')
			memset(text, ' ', strnlen(text, 3 + strspn(text + 2, DIGITS ";")));
		else if (!isascii(*text))
			*text = ' ';
	}
}

/* Advance @text past the next hexadecimal number that is not part of a name. */
static bool next_number(const char **text, struct number *number)
{
	const char *at = *text, *digits;
	size_t length;

	while (*at) {
		if (!in_word(*at)) {
			at++;
			continue;
		}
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

	for (const struct ws_region *region = line.first; region < line.end; region++) {
		if (region == line.first)
			begin_label(labeller);
		else
			fputs(", ", labeller->out);
		print_field(labeller->out, region, line.address);
	}
	if (ws_line_mixed(line))
		fputs(": false sharing", labeller->out);
}

static void label_offset(struct labeller *labeller, u64 offset)
{
	if (labeller->base)
		label_field(labeller, labeller->base + offset);
	else
		labeller->orphans++;
}

static void label_word(struct labeller *labeller, const char *word)
{
	const bool in_column = !strncasecmp(word, "0x", 2);
	struct number number;

	while (next_number(&word, &number)) {
		if (number.prefixed && number.value < WS_ALIGN) {
			if (in_column && labeller->percentages >= PERCENTAGES_BEFORE_OFFSET)
				label_offset(labeller, number.value);
		} else if (!number.prefixed || labeller->sample ||
			   number.value % labeller->map->line_bytes) {
			label_field(labeller, number.value);
		} else {
			label_line(labeller, number.value);
		}
		if (in_column && labeller->counts >= COUNTS_BEFORE_LINE)
			labeller->base = number.value < WS_ALIGN ? 0 : number.value;
	}
}

/* Keep track of the figures that lead up to the next word. A quote mark does not break them up. */
static void pass_word(struct labeller *labeller, const char *word)
{
	const bool count = !word[strspn(word, DIGITS)];
	const bool percentage = !strcmp(word + strspn(word, DIGITS ".,"), "%");

	if (strstr(word, "====="))
		labeller->base = 0;
	if (!word[strspn(word, QUOTE_MARKS)])
		return;
	labeller->counts = count ? labeller->counts + 1 : 0;
	labeller->percentages = percentage ? labeller->percentages + 1 : 0;
}

static void label_text(struct labeller *labeller, const char *line, size_t length)
{
	char *text = ws_need(strndup(line, length)), *rest = text, *word;

	make_plain(text);
	/*
	 * perf mem prints [k] or [.] before an address. Such an address is that of one
	 * access, even if it is also the start of a cache line.
	 */
	labeller->sample = strstr(text, "[k] 0x") || strstr(text, "[.] 0x");
	labeller->commented = false;
	while ((word = strtok_r(rest, SPACE, &rest))) {
		label_word(labeller, word);
		pass_word(labeller, word);
	}
	free(text);
}

int ws_map_label(const struct ws_map *map, FILE *in, const char *name, FILE *out)
{
	struct labeller labeller = { .map = map, .out = out };
	struct ws_error error;
	struct ws_lines lines = { in, name, "row", &error };
	struct ws_span line;
	int got = 0;

	while (!ferror(out) && (got = ws_lines_next(&lines, &line)) > 0) {
		const struct ws_span ending = ws_lines_ending(&lines, line);

		fwrite(line.at, 1, line.length, out);
		label_text(&labeller, line.at, line.length);
		fwrite(ending.at, 1, ending.length, out);
	}
	ws_lines_release(&lines);
	if (got < 0)
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	if (labeller.orphans)
		ws_note("%s: %zu of its offsets have no label, for want of their cache line; %s",
			name, labeller.orphans,
			"keep the row of counts that perf prints above them");
	else if (!labeller.labelled)
		ws_note("no address in %s is ours; a layout fits only the run that it came from",
			name);
	return WS_EXIT_OK;
}
