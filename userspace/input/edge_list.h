/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a graph from a text file with an edge on each line. docs/graphs.md has the rules. */
#ifndef WS_EDGE_LIST_H
#define WS_EDGE_LIST_H

#include "input/lines.h"
#include "input/stream.h"

#define WS_MAX_TITLES 16

/* How much of a file may hold no edge. Each edge allows one more line, and 64 more bytes. */
#define WS_MAX_SKIPPED_LINES (4U << 20)
#define WS_MAX_SKIPPED_BYTES (256U << 20)
#define WS_SKIPPED_BYTES_PER_EDGE 64

/*
 * Read @file into a sealed graph that the caller gives to free(), and fill @notes
 * with what was assumed. A message names the path of @request, and the line if one
 * is at fault.
 */
int __must_check ws_edge_list_read(struct ws_graph **graph, FILE *file,
				   const struct ws_graph_request *request, struct ws_notes *notes,
				   struct ws_error *error);

/* cells.c: cutting one line of an edge list into cells, and reading the ids in them. */

/* This separator stands for any run of spaces and tabs. */
#define WS_BLANKS ' '

struct ws_cell {
	struct ws_span text; /* without its quotes and the blanks around it */
	u64 id;
	bool is_id;
	bool quoted;
};

struct ws_cells {
	const char *at;
	const char *end;
	char separator;
	bool done;
	bool open_quote; /* the last cell goes on in the next line */
};

static inline struct ws_cells ws_cells_of(struct ws_span line, char separator)
{
	return (struct ws_cells){ .at = line.at,
				  .end = line.at + line.length,
				  .separator = separator };
}

/* Read the next @cell. Returns false once the cells are used up, or only a comment remains. */
bool ws_cells_next(struct ws_cells *cells, struct ws_cell *cell);

/* Guess the separator of @line. This works even if the line is not an edge. */
char ws_guess_separator(struct ws_span line);

/* Whether all of @text is an id, in decimal or after 0x. */
bool ws_parse_id(struct ws_span text, u64 *id);

/* The same for a whole number that passed through floating point. @text is not empty. */
bool ws_read_real(struct ws_span text, u64 *id);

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

/* header.c: which columns hold an edge's ends, according to a header line and to --columns. */

/*
 * Whether @name, ignoring punctuation, is one of @words followed by "id", "node" or
 * "nodeid". If @bare is set, the word alone matches too.
 */
bool ws_heading_is(struct ws_span name, const char *words, bool bare);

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
