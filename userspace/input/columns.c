// SPDX-License-Identifier: GPL-2.0
/* Reading an edge's two ends from the cells of a line. */
#include "input/edge_list.h"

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
