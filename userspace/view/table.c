// SPDX-License-Identifier: GPL-2.0
/* Tables for people, laid out by libsmartcols. */
#include <libsmartcols.h>

#include "view/table.h"

#define LABEL_WIDTH 10

struct ws_table {
	struct libscols_table *columns;
	struct libscols_line *rule; /* Markdown's line under the titles */
	struct libscols_line *row;
	size_t nr_cells;
	enum ws_style style;
};

/* An underscore within a word marks nothing up, and counters' names are full of them. */
static bool is_markup(const char *text, const char *at)
{
	if (*at == '_')
		return at == text || !isalnum((u8)at[-1]) || !isalnum((u8)at[1]);
	return strchr("\\`*[]<>|&~$#", *at);
}

const char *ws_harmless(enum ws_style style, const char *text)
{
	char *copy = ws_need(malloc(2 * strlen(text) + 1));
	char *to = copy;

	for (const char *at = text; *at; at++) {
		if (style == WS_MARKDOWN && is_markup(text, at))
			*to++ = '\\';
		*to++ = *at;
	}
	*to = '\0';
	return ws_keep(ws_printable(copy));
}

struct ws_table *ws_table_new(enum ws_style style, const char *const *titles)
{
	struct ws_table *table = ws_need(calloc(1, sizeof(*table)));

	table->style = style;
	table->columns = ws_need(scols_new_table());
	scols_table_set_termforce(table->columns, SCOLS_TERMFORCE_NEVER);
	scols_table_enable_noencoding(table->columns, 1);
	scols_table_set_column_separator(table->columns, style == WS_MARKDOWN ? " | " : "  ");
	if (style == WS_MARKDOWN)
		table->rule = ws_need(scols_table_new_line(table->columns, NULL));
	for (; titles && *titles; titles++) {
		const bool right = **titles == '>';

		ws_table_column(table, *titles + right, right ? WS_RIGHT : WS_LEFT);
	}
	return table;
}

void ws_table_column(struct ws_table *table, const char *title, enum ws_align align)
{
	size_t index = scols_table_get_ncols(table->columns);

	ws_need(scols_table_new_column(table->columns, ws_harmless(table->style, title), 0,
				       align == WS_RIGHT ? SCOLS_FL_RIGHT : 0));
	if (table->rule)
		scols_line_set_data(table->rule, index, align == WS_RIGHT ? "--:" : "---");
}

void ws_table_add(struct ws_table *table, const char *const *cells)
{
	for (; *cells; cells++) {
		const size_t column = table->nr_cells++ % scols_table_get_ncols(table->columns);

		if (!column)
			table->row = ws_need(scols_table_new_line(table->columns, NULL));
		scols_line_set_data(table->row, column, ws_harmless(table->style, *cells));
	}
}

void ws_table_finish(struct ws_table *table, FILE *out)
{
	char *text = NULL;
	char *rest, *line;

	scols_print_table_to_string(table->columns, &text);
	for (rest = text; rest && *rest;) {
		int length;

		line = strsep(&rest, "\n");
		length = strlen(line);
		while (length && line[length - 1] == ' ')
			length--;
		if (table->style == WS_MARKDOWN)
			fprintf(out, "| %.*s |\n", length, line);
		else
			fprintf(out, "%.*s\n", length, line);
	}
	free(text);
	scols_unref_table(table->columns);
	free(table);
}

/* Print @text from column @start, folded to the page, and free it. */
static void fold(FILE *out, int start, int indent, char *text)
{
	size_t available = WS_PAGE_WIDTH - start;
	const char *at;

	for (at = ws_printable(text); strnlen(at, available + 1) > available;
	     available = WS_PAGE_WIDTH - indent) {
		const char *space = memrchr(at, ' ', available + 1) ?: strchr(at, ' ');

		if (!space)
			break;
		fprintf(out, "%.*s\n%*s", (int)(space - at), at, indent, "");
		at = space + 1;
	}
	fprintf(out, "%s\n", at);
	free(text);
}

void ws_print_folded(FILE *out, int indent, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fold(out, 0, indent, ws_vsprintf(format, args));
	va_end(args);
}

void ws_print_paragraph(FILE *out, enum ws_style style, const char *text)
{
	fputc('\n', out);
	if (style == WS_PLAIN)
		ws_print_folded(out, 0, "%s", text);
	else
		fprintf(out, "%s\n", ws_harmless(style, text));
}

void ws_print_field(FILE *out, const char *label, const char *format, ...)
{
	va_list args;

	fprintf(out, "%-*s", LABEL_WIDTH, label);
	va_start(args, format);
	fold(out, LABEL_WIDTH, LABEL_WIDTH, ws_vsprintf(format, args));
	va_end(args);
}
