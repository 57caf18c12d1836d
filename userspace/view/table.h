/* SPDX-License-Identifier: GPL-2.0 */
/* Tables for people, as aligned text or as Markdown. */
#ifndef WS_TABLE_H
#define WS_TABLE_H

#include "view/number.h"

#define WS_PAGE_WIDTH 100

enum ws_align {
	WS_LEFT,
	WS_RIGHT
};

enum ws_style {
	WS_PLAIN,
	WS_MARKDOWN
};

struct ws_table;

struct ws_table *ws_table_new(enum ws_style style, const char *const *titles);

/* A table with these columns. A title that starts with '>' is that of one aligned to the right. */
#define ws_table_with(style, ...) ws_table_new(style, (const char *[]){ __VA_ARGS__, NULL })

/* Add a further column, before the first cell. */
void ws_table_column(struct ws_table *table, const char *title, enum ws_align align);

void ws_table_add(struct ws_table *table, const char *const *cells);

/*
 * Add cells from left to right. A row ends when it is full. Titles and cells stay text: markup
 * is escaped and control characters are made harmless.
 */
#define ws_table_cells(table, ...) ws_table_add(table, (const char *[]){ __VA_ARGS__, NULL })
#define ws_table_cell(table, ...) ws_table_cells(table, ws_phrase(__VA_ARGS__))

/* Print @table and free it. Nothing is cut to fit a terminal. */
void ws_table_finish(struct ws_table *table, FILE *out);

/* @text as a phrase for use outside a table, escaped in the same way as a cell. */
const char *ws_harmless(enum ws_style style, const char *text);

/* Plain text and a newline, folded at spaces to the page; later lines start with @indent spaces. */
__printf(3, 4) void ws_print_folded(FILE *out, int indent, const char *format, ...);

/* The same after a @label of up to 9 letters, so that the texts of several lines align. */
__printf(3, 4) void ws_print_field(FILE *out, const char *label, const char *format, ...);

#endif
