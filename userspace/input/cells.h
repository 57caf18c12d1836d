/* SPDX-License-Identifier: GPL-2.0 */
/* Cutting one line of an edge list into cells, and reading the ids in them. */
#ifndef WS_CELLS_H
#define WS_CELLS_H

#include "base/text.h"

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

/* A short cut for the commonest @line: true if it is two ids with one @separator between them. */
bool ws_cells_pair(struct ws_span line, char separator, struct ws_cell *first,
		   struct ws_cell *second);

/* Guess the separator of @line. This works even if the line is not an edge. */
char ws_guess_separator(struct ws_span line);

/* Whether all of @text is an id, in decimal or after 0x. */
bool ws_parse_id(struct ws_span text, u64 *id);

#endif
