// SPDX-License-Identifier: GPL-2.0
/* Finding an edge's ends: in the first two columns, unless a header puts them elsewhere. */
#include "graph/columns.h"

#define WS_NO_COLUMN U32_MAX

bool ws_columns_read(const struct ws_columns *columns, struct ws_span line,
		     struct ws_edge_line *edge)
{
	struct ws_cells cells = ws_cells_of(line, columns->separator);
	struct ws_cell other;

	edge->source = (struct ws_cell){ .text.at = "" };
	edge->target = edge->source;
	edge->nr_cells = 0;
	edge->all_ids = true;
	for (u32 i = 0;; i++) {
		struct ws_cell *cell = i == columns->source ? &edge->source : &other;

		if (i == columns->target)
			cell = &edge->target;
		if (!ws_cells_next(&cells, cell))
			break;
		if (cell->text.length) {
			edge->all_ids &= cell->is_id && edge->nr_cells == i;
			edge->nr_cells = i + 1;
		} else if (i == 2) {
			edge->all_ids = false; /* an edge whose weight was left empty */
		}
	}
	edge->open_quote = cells.open_quote;
	return edge->source.is_id && edge->target.is_id;
}

bool ws_columns_read_plain(char *separator, struct ws_span line, struct ws_edge_line *edge)
{
	struct ws_columns columns = { .separator = *separator, .target = 1 };

	if (likely(ws_columns_read(&columns, line, edge)))
		return true;
	for (const char *other = " ,;"; *other; other++) {
		columns.separator = *other;
		if (ws_columns_read(&columns, line, edge)) {
			*separator = *other;
			return true;
		}
	}
	columns.separator = ws_guess_separator(line);
	return ws_columns_read(&columns, line, edge);
}

/* Whether @name, without punctuation, is one of @words, perhaps with "node" or "id" after it. */
static bool ws_column_is(struct ws_span name, const char *words)
{
	static const char *const endings[] = { "", "id", "node", "nodeid" };
	struct ws_span rest = ws_span_of(words), word;
	char letters[32] = "";
	size_t length = 0;

	for (size_t i = 0; i < name.length && length < sizeof(letters) - 1; i++)
		if (isalnum((u8)name.at[i]))
			letters[length++] = name.at[i];
	while (ws_span_next(&rest, ' ', &word))
		for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
			if (!strncasecmp(letters, word.at, word.length) &&
			    !strcasecmp(letters + word.length, endings[i]))
				return true;
	return false;
}

bool ws_columns_from_header(struct ws_columns *columns, struct ws_span line)
{
	struct ws_columns found = { ws_guess_separator(line), WS_NO_COLUMN, WS_NO_COLUMN, 0 };
	struct ws_cells cells = ws_cells_of(line, found.separator);
	u32 first = 0; /* the first column that does not number the rows */
	struct ws_cell cell;

	for (u32 i = 0; ws_cells_next(&cells, &cell); i++) {
		if (found.source == WS_NO_COLUMN && ws_column_is(cell.text, "source src from"))
			found.source = i;
		else if (found.target == WS_NO_COLUMN &&
			 ws_column_is(cell.text, "target tgt destination dest dst to"))
			found.target = i;
		else if (i == first &&
			 (!cell.text.length || ws_column_is(cell.text, "index row edge unnamed0")))
			first++;
		if (cell.text.length)
			found.nr_named = i + 1;
	}
	if (found.source == WS_NO_COLUMN || found.target == WS_NO_COLUMN) {
		if (!first || first + 2 > found.nr_named || found.separator == WS_BLANKS)
			return false;
		found.source = first;
		found.target = first + 1;
	}
	*columns = found;
	return true;
}
