// SPDX-License-Identifier: GPL-2.0
/* The cells of a line. Ids are read on the way, so that a plain line is gone over only once. */
#include <math.h>
#include <stdlib.h>

#include "input/edge_list.h"

/* A spreadsheet shows numbers from here on with an exponent, and saves only what it shows. */
#define WS_ROUNDED_FROM 100000000000ULL

static bool ws_is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static bool ws_parts(const struct ws_cells *cells, char c)
{
	return cells->separator == WS_BLANKS ? ws_is_blank(c) : c == cells->separator;
}

static const char *ws_skip_padding(const struct ws_cells *cells, const char *at)
{
	while (at < cells->end && ws_is_blank(*at) && (*at == ' ' || cells->separator != '\t'))
		at++;
	return at;
}

static const char *ws_read_hex(const char *at, const char *end, u64 *id)
{
	for (*id = 0; at < end && isxdigit((u8)*at) && !(*id >> 60); at++)
		*id = *id << 4 | (*at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10);
	return at;
}

/* Read as much of an id as there is at @start, and return its end. It stops short of overflow. */
static inline const char *ws_read_id(const char *start, const char *end, u64 *id)
{
	const char *at = start;
	u64 value = 0;

	if (end - at > 2 && at[0] == '0' && (at[1] | 0x20) == 'x' && isxdigit((u8)at[2]))
		return ws_read_hex(at + 2, end, id);
	for (; at < end && (u8)(*at - '0') < 10; at++) {
		u64 digit = *at - '0';

		if (unlikely(value >= U64_MAX / 10) && value > (U64_MAX - digit) / 10)
			break;
		value = value * 10 + digit;
	}
	*id = value;
	return at;
}

bool ws_parse_id(struct ws_span text, u64 *id)
{
	return text.length &&
	       ws_read_id(text.at, text.at + text.length, id) == text.at + text.length;
}

/*
 * Accept a whole number that passed through floating point: 7.0 from a data frame, 1e+05
 * from R, or 7.000000000000000000e+00 from NumPy. Refuse 7.000, which may be seven
 * thousand, and 1.23457e+06, which has lost a digit.
 */
bool ws_read_real(struct ws_span text, u64 *id)
{
	char copy[32] = "", *end;
	size_t mantissa, decimals;
	const char *point;
	double value;

	if (text.length >= sizeof(copy) || !isdigit((u8)*text.at) ||
	    memchr(text.at, ' ', text.length))
		return false;
	memcpy(copy, text.at, text.length);
	mantissa = strspn(copy, "0123456789.");
	point = memchr(copy, '.', mantissa);
	decimals = point ? copy + mantissa - point - 1 : 0;
	value = strtod(copy, &end);
	if (*end || value >= BIT_ULL(53) || value != floor(value))
		return false;
	*id = value;
	if (!copy[mantissa])
		return decimals <= 2;
	if (tolower(copy[mantissa]) != 'e' || !strchr("+-", copy[mantissa + 1]))
		return false;
	return strtol(copy + mantissa + 1, NULL, 10) <= (long)decimals ||
	       (decimals <= 2 && *id < WS_ROUNDED_FROM);
}

/* The quote that closes a cell whose text starts at @at, or NULL. */
static const char *ws_closing_quote(const char *at, const char *end, char quote)
{
	while ((at = memchr(at, quote, end - at)) && at + 1 < end && at[1] == quote)
		at += 2;
	return at;
}

static void ws_cell_set(struct ws_cell *cell, const char *at, const char *end)
{
	while (at < end && ws_is_blank(*at))
		at++;
	while (end > at && ws_is_blank(end[-1]))
		end--;
	cell->text = (struct ws_span){ at, end - at };
	cell->is_id = at < end && (ws_read_id(at, end, &cell->id) == end ||
				   ws_read_real(cell->text, &cell->id));
}

/* Read the cell at @start, which may be quoted or may not be an id, and return its end. */
static const char *ws_cell_cut(struct ws_cells *cells, const char *start, struct ws_cell *cell)
{
	const char *close = NULL, *at;

	if (start < cells->end && (*start == '"' || *start == '\'')) {
		close = ws_closing_quote(start + 1, cells->end, *start);
		cells->open_quote = !close && *start == '"' && cells->separator != WS_BLANKS;
	}
	at = cells->open_quote ? cells->end : close ?: start;
	while (at < cells->end && !ws_parts(cells, *at))
		at++;
	cell->quoted = close && ws_skip_padding(cells, close + 1) >= at;
	if (cell->quoted)
		ws_cell_set(cell, start + 1, close);
	else
		ws_cell_set(cell, start, at);
	return at;
}

bool ws_cells_next(struct ws_cells *cells, struct ws_cell *cell)
{
	const char *start = ws_skip_padding(cells, cells->at), *end;

	if (cells->done)
		return false;
	if (cells->separator == WS_BLANKS && (start == cells->end || *start == '#'))
		return false;
	end = ws_read_id(start, cells->end, &cell->id);
	if (likely(end > start && (end == cells->end || ws_parts(cells, *end)))) {
		cell->text = (struct ws_span){ start, end - start };
		cell->is_id = true;
		cell->quoted = false;
	} else {
		end = ws_cell_cut(cells, start, cell);
	}
	cells->done = end == cells->end;
	cells->at = end + !cells->done;
	return true;
}

/* A short cut for the commonest @line: true if it is two ids with one @separator between them. */
static bool ws_cells_pair(struct ws_span line, char separator, struct ws_cell *first,
			  struct ws_cell *second)
{
	struct ws_cells cells = ws_cells_of(line, separator);
	u64 first_id, second_id;
	const char *gap = ws_read_id(line.at, cells.end, &first_id);

	if (gap == line.at || cells.end - gap < 2 || !ws_parts(&cells, *gap) ||
	    ws_read_id(gap + 1, cells.end, &second_id) != cells.end)
		return false;
	*first = (struct ws_cell){ { line.at, gap - line.at }, first_id, .is_id = true };
	*second = (struct ws_cell){ { gap + 1, cells.end - gap - 1 }, second_id, .is_id = true };
	return true;
}

char ws_guess_separator(struct ws_span line)
{
	for (const char *separator = "\t;,|"; *separator; separator++)
		if (memchr(line.at, *separator, line.length))
			return *separator;
	return WS_BLANKS;
}

bool ws_columns_read(const struct ws_columns *columns, struct ws_span line,
		     struct ws_edge_line *edge)
{
	struct ws_cells cells = ws_cells_of(line, columns->separator);
	struct ws_cell other;

	edge->all_ids = true;
	edge->undirected = false;
	if (ws_columns_are_usual(columns) &&
	    ws_cells_pair(line, columns->separator, &edge->source, &edge->target)) {
		edge->nr_cells = 2;
		edge->open_quote = false;
		return true;
	}

	edge->source = (struct ws_cell){ .text.at = "" };
	edge->target = (struct ws_cell){ .text.at = "" };
	edge->nr_cells = 0;
	for (u32 i = 0; !cells.done; i++) {
		struct ws_cell *cell = i == columns->ends[WS_SOURCE] ? &edge->source : &other;

		if (i == columns->ends[WS_TARGET])
			cell = &edge->target;
		if (!ws_cells_next(&cells, cell))
			break;
		if (cell->text.length) {
			edge->all_ids &= cell->is_id && edge->nr_cells == i;
			edge->undirected |= !cell->is_id && ws_span_is(cell->text, "undirected");
			edge->nr_cells = i + 1;
		} else if (i == 2) {
			edge->all_ids = false; /* an edge whose weight was left empty */
		}
	}
	edge->open_quote = cells.open_quote;
	return edge->source.is_id && edge->target.is_id;
}

bool ws_columns_read_any(struct ws_columns *columns, struct ws_span line, struct ws_edge_line *edge)
{
	struct ws_columns other = *columns;

	if (likely(ws_columns_read(columns, line, edge)))
		return true;
	for (const char *separator = " ,;|"; *separator; separator++) {
		other.separator = *separator;
		if (ws_columns_read(&other, line, edge)) {
			*columns = other;
			return true;
		}
	}
	other.separator = ws_guess_separator(line);
	return ws_columns_read(&other, line, edge);
}
