/* SPDX-License-Identifier: GPL-2.0 */
/* Which cells of a line are an edge's two ends. */
#ifndef WS_COLUMNS_H
#define WS_COLUMNS_H

#include "graph/cells.h"

struct ws_columns {
	char separator;
	u32 source;
	u32 target;
	u32 nr_named; /* the cells of the header that says so, or 0 */
};

/* A line, as some columns see it. An end that is missing is an empty cell. */
struct ws_edge_line {
	struct ws_cell source;
	struct ws_cell target;
	u32 nr_cells; /* up to the last that is not empty */
	bool all_ids;
	bool open_quote;
};

/* True if both ends are ids. */
bool ws_columns_read(const struct ws_columns *columns, struct ws_span line,
		     struct ws_edge_line *edge);

/* The same for the first two columns, under any separator. It tries, and updates, *@separator. */
bool ws_columns_read_plain(char *separator, struct ws_span line, struct ws_edge_line *edge);

/* Fill @columns if @line is a header that tells where the ends are. */
bool ws_columns_from_header(struct ws_columns *columns, struct ws_span line);

#endif
