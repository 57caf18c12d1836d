/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers and tables, as people read them. */
#ifndef WS_TABLE_H
#define WS_TABLE_H

#include "result/metrics.h"
#include "util/real.h"

/* number.c: figures as people read them. Each is a phrase, and WS_UNKNOWN and NAN are "n/a". */

/* Format a count exactly, as in 4,112,897. */
const char *ws_format_count(u64 count);

/* These give three significant digits: 12.3 ms, 4.11M, 1.50 MiB. Use ws_real() on a counter. */
const char *ws_format_time(double ns);
const char *ws_format_scaled(double value);
const char *ws_format_bytes(double bytes);

static inline const char *ws_format_ns(u64 ns)
{
	return ws_format_time(ws_real(ns));
}

/* Format 0.123 as 12.3%. A share that is not zero never prints as zero. */
const char *ws_format_share(double fraction);

/* Format @value in the way that suits the unit of @metric. */
const char *ws_format_metric(enum ws_metric metric, double value);

/* table.c: tables for people, as aligned text, Markdown or HTML. */

#define WS_PAGE_WIDTH 100

enum ws_align {
	WS_LEFT,
	WS_RIGHT
};

enum ws_style {
	WS_PLAIN,
	WS_MARKDOWN,
	WS_HTML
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

/* An empty line, and then @text, which stays text. */
void ws_print_paragraph(FILE *out, enum ws_style style, const char *text);

/* Folded text after a @label of up to 9 letters, so that the texts of several lines align. */
__printf(3, 4) void ws_print_field(FILE *out, const char *label, const char *format, ...);

#endif
