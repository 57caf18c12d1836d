// SPDX-License-Identifier: GPL-2.0
/*
 * The part of libsmartcols that view/table.c uses, since Debian has no static archive of it.
 * A column is as wide as its widest cell, and nothing is cut or encoded.
 */
#include <libsmartcols.h>
#include <string.h>
#include <wchar.h>

#include "util/message.h"

struct libscols_column {
	int width;
	bool right;
};

struct libscols_line {
	struct libscols_table *table;
	struct libscols_line *next;
	const char **cells;
	size_t nr_cells;
};

struct libscols_table {
	struct libscols_column *columns;
	struct libscols_line titles, *last;
	const char *separator;
};

/* Without a UTF-8 locale, each character counts as one column. */
static int width_of(const char *text)
{
	const size_t size = strlen(text) + 1;
	wchar_t *wide __free(free) = ws_need(calloc(size, sizeof(*wide)));
	int width = 0;

	if (mbstowcs(wide, text, size) != (size_t)-1) {
		for (const wchar_t *at = wide; *at; at++)
			width += max_t(int, wcwidth(*at), 0);
		return width;
	}
	for (; *text; text++)
		width += ((u8)*text & 0xc0) != 0x80;
	return width;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header abbreviates */
struct libscols_table *scols_new_table(void)
{
	struct libscols_table *table = ws_need(calloc(1, sizeof(*table)));

	table->titles.table = table;
	table->last = &table->titles;
	return table;
}

int scols_table_set_termforce(struct libscols_table *table, int force)
{
	return 0;
}

int scols_table_enable_noencoding(struct libscols_table *table, int enable)
{
	return 0;
}

int scols_table_set_column_separator(struct libscols_table *table, const char *separator)
{
	table->separator = separator;
	return 0;
}

size_t scols_table_get_ncols(const struct libscols_table *table)
{
	return table->titles.nr_cells;
}

struct libscols_line *scols_table_new_line(struct libscols_table *table,
					   struct libscols_line *parent)
{
	table->last->next = ws_need(calloc(1, sizeof(*table->last)));
	table->last = table->last->next;
	table->last->table = table;
	return table->last;
}

/* Cells come from left to right, and their text is never freed. */
int scols_line_set_data(struct libscols_line *line, size_t index, const char *text)
{
	struct libscols_column *column = &line->table->columns[index];

	assert(index == line->nr_cells);
	ws_grow(line->cells, line->nr_cells);
	line->cells[line->nr_cells++] = text;
	column->width = max_t(int, column->width, width_of(text));
	return 0;
}

struct libscols_column *scols_table_new_column(struct libscols_table *table, const char *title,
					       double hint, int flags)
{
	const size_t index = table->titles.nr_cells;

	ws_grow(table->columns, index);
	table->columns[index] = (struct libscols_column){ 1, flags & SCOLS_FL_RIGHT };
	scols_line_set_data(&table->titles, index, title);
	return &table->columns[index];
}

/* A table without rows has no titles either. */
int scols_print_table_to_string(struct libscols_table *table, char **text)
{
	size_t size;
	FILE *out = ws_need(open_memstream(text, &size));

	for (const struct libscols_line *line = &table->titles; line && table->titles.next;
	     line = line->next) {
		for (size_t i = 0; i < table->titles.nr_cells; i++) {
			const struct libscols_column *column = &table->columns[i];
			const char *cell = i < line->nr_cells ? line->cells[i] : "";
			const int bytes = strlen(cell) + column->width - width_of(cell);

			fprintf(out, "%s%*s", i ? table->separator : "",
				column->right ? bytes : -bytes, cell);
		}
		fputc('\n', out);
	}
	return fclose(out);
}

void scols_unref_table(struct libscols_table *table)
{
	for (struct libscols_line *line = table->titles.next, *next; line; line = next) {
		next = line->next;
		free(line->cells);
		free(line);
	}
	free(table->titles.cells);
	free(table->columns);
	free(table);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
