/* SPDX-License-Identifier: GPL-2.0 */
/* Which columns hold an edge's ends, according to a header line and to --columns. */
#ifndef WS_HEADER_H
#define WS_HEADER_H

#include "input/columns.h"
#include "input/lines.h"

/* What --columns asks for. Without it, the first two columns. */
struct ws_choice {
	bool given;
	bool by_name;			  /* at least one end has a name */
	struct ws_span names[WS_NR_ENDS]; /* empty for an end that is given by number */
	u32 numbers[WS_NR_ENDS];	  /* from 0 */
};

/* @text is "A,B" or NULL, and must outlast @choice. */
int __must_check ws_choice_parse(struct ws_choice *choice, const char *text,
				 struct ws_error *error);

struct ws_header {
	u64 number; /* of its line, or 0 if there is no header */
	struct ws_columns columns;
	u32 nr_cells;
	struct ws_excerpt names[WS_NR_ENDS];
	struct ws_excerpt first_name;
	u32 node_column; /* of _id, if there are node rows */
	bool guessed; /* the ends have no known names, and are the columns after the row numbers */
	bool numeric; /* guessed, and an end's name is an id: the line may be an edge instead */
	bool has_node_rows; /* Neo4j's APOC lists the nodes too, in rows whose ends are empty */
	bool two_id_spaces; /* Neo4j numbers the sources and the targets separately */
};

/*
 * Read @line as a header, and fill in all of @header but its number. True if the
 * line has the names that @choice asks for or, if it asks for none, names that
 * are known. A number in @choice overrides what the names say.
 */
bool ws_header_parse(struct ws_header *header, struct ws_span line, const struct ws_choice *choice);

#endif
