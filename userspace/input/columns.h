/* SPDX-License-Identifier: GPL-2.0 */
/* Reading an edge's two ends from the cells of a line. */
#ifndef WS_COLUMNS_H
#define WS_COLUMNS_H

#include "input/cells.h"

enum ws_end {
	WS_SOURCE,
	WS_TARGET,
	WS_NR_ENDS
};

struct ws_columns {
	char separator;
	u32 ends[WS_NR_ENDS]; /* from 0 */
};

/* One line, read under a given choice of columns. A missing source or target is an empty cell. */
struct ws_edge_line {
	struct ws_cell source;
	struct ws_cell target;
	u32 nr_cells; /* up to the last that is not empty */
	bool all_ids;
	bool open_quote;
	bool undirected; /* another cell says so, as Gephi's Type does */
};

/* Whether the source is in the first column and the target in the second. */
static inline bool ws_columns_are_usual(const struct ws_columns *columns)
{
	return columns->ends[WS_SOURCE] == 0 && columns->ends[WS_TARGET] == 1;
}

/* Read @line into @edge. Returns true if both the source and the target are ids. */
bool ws_columns_read(const struct ws_columns *columns, struct ws_span line,
		     struct ws_edge_line *edge);

/*
 * The same, but try each separator, starting with that of @columns. The one that fits is
 * stored in @columns.
 */
bool ws_columns_read_any(struct ws_columns *columns, struct ws_span line,
			 struct ws_edge_line *edge);

#endif
