/* SPDX-License-Identifier: GPL-2.0 */
/* Tables for people, as aligned text or as Markdown. */
#ifndef WS_TABLE_H
#define WS_TABLE_H

#include "base/platform.h"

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

/* Add every column, then rows, each with its cells from left to right. */
struct ws_table *ws_table_new(enum ws_style style);
void ws_table_column(struct ws_table *table, const char *title, enum ws_align align);
void ws_table_row(struct ws_table *table);

/* Titles and cells stay text: markup is escaped and control characters are made harmless. */
__printf(2, 3) void ws_table_cell(struct ws_table *table, const char *format, ...);

/* A cell with ws_format_count(). */
void ws_table_count(struct ws_table *table, u64 count);

/* Print @table and free it. Nothing is cut to fit a terminal. */
void ws_table_finish(struct ws_table *table, FILE *out);

/* Print text outside a table, escaped in the same way as a cell. */
void ws_print_text(FILE *out, enum ws_style style, const char *text);

/* Plain text and a newline, folded at spaces to the page; later lines start with @indent spaces. */
__printf(3, 4) void ws_print_folded(FILE *out, int indent, const char *format, ...);

/* The same after a @label of up to 9 letters, so that the texts of several lines align. */
__printf(3, 4) void ws_print_field(FILE *out, const char *label, const char *format, ...);

#endif
