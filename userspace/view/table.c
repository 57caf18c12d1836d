// SPDX-License-Identifier: GPL-2.0
/* Tables and paragraphs for people, as plain text, Markdown or HTML. */
#include <wchar.h>

#include "view/table.h"

#define LABEL_WIDTH 10

struct ws_table {
	enum ws_style style;
	struct column {
		int width;
		enum ws_align align;
	} * columns;
	size_t nr_columns;
	const char **cells; /* row by row, the titles first */
	size_t nr_cells;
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
	char *copy = ws_need(malloc(strlen("&#00;") * strlen(text) + 1));
	char *to = copy;

	for (const char *at = text; *at; at++) {
		if (style == WS_MARKDOWN && is_markup(text, at))
			*to++ = '\\';
		if (style == WS_HTML && strchr("<>&\"'", *at))
			to += sprintf(to, "&#%d;", *at);
		else
			*to++ = *at;
	}
	*to = '\0';
	return ws_keep(ws_printable(copy));
}

/* @text is valid UTF-8. Without such a locale, each character counts as one column. */
static int width_of(const char *text)
{
	int width = 0;
	wchar_t wide;

	for (; *text; text++)
		if (((u8)*text & 0xc0) != 0x80)
			width += mbtowc(&wide, text, MB_CUR_MAX) > 0 ?
					 max_t(int, wcwidth(wide), 0) :
					 1;
	return width;
}

static void add_cell(struct ws_table *table, const char *text)
{
	struct column *column = &table->columns[table->nr_cells % table->nr_columns];

	text = ws_harmless(table->style, text);
	column->width = max_t(int, column->width, width_of(text));
	ws_grow(table->cells, table->nr_cells);
	table->cells[table->nr_cells++] = text;
}

struct ws_table *ws_table_new(enum ws_style style, const char *const *titles)
{
	struct ws_table *table = ws_need(calloc(1, sizeof(*table)));

	table->style = style;
	for (; titles && *titles; titles++) {
		const bool right = **titles == '>';

		ws_table_column(table, *titles + right, right ? WS_RIGHT : WS_LEFT);
	}
	return table;
}

void ws_table_column(struct ws_table *table, const char *title, enum ws_align align)
{
	ws_grow(table->columns, table->nr_columns);
	table->columns[table->nr_columns++] =
		(struct column){ table->style == WS_MARKDOWN ? strlen("---") : 1, align };
	add_cell(table, title);
}

void ws_table_add(struct ws_table *table, const char *const *cells)
{
	for (; *cells; cells++)
		add_cell(table, *cells);
}

/* Without @cells, print Markdown's line under the titles. */
static void print_text_row(const struct ws_table *table, const char **cells, FILE *out)
{
	const bool markdown = table->style == WS_MARKDOWN;
	char *line __free(free) = NULL;
	int length;

	for (size_t i = 0; i < table->nr_columns; i++) {
		const bool right = table->columns[i].align == WS_RIGHT;
		const char *cell = cells ? cells[i] : right ? "--:" : "---";
		const int bytes = strlen(cell) + table->columns[i].width - width_of(cell);

		ws_append(&line, markdown ? " | " : "  ", "%*s", right ? bytes : -bytes, cell);
	}
	for (length = strlen(line ?: ""); length && line[length - 1] == ' ';)
		length--;
	fprintf(out, markdown ? "| %.*s |\n" : "%.*s\n", length, line ?: "");
}

static void print_html_row(const struct ws_table *table, const char **cells, FILE *out)
{
	const char *tag = cells == table->cells ? "th" : "td";

	fputs("<tr>", out);
	for (size_t i = 0; i < table->nr_columns; i++)
		fprintf(out, "<%s%s>%s</%s>", tag,
			table->columns[i].align == WS_RIGHT ? " class=\"right\"" : "", cells[i],
			tag);
	fputs("</tr>\n", out);
}

void ws_table_finish(struct ws_table *table, FILE *out)
{
	const bool html = table->style == WS_HTML;

	/* A table without rows has no titles either. */
	if (table->nr_cells == table->nr_columns && table->style == WS_PLAIN)
		table->nr_cells = 0;
	while (table->nr_cells && table->nr_cells % table->nr_columns)
		add_cell(table, "");
	fputs(html ? "<div class=\"table\"><table>\n" : "", out);
	for (size_t i = 0; i < table->nr_cells; i += table->nr_columns) {
		(html ? print_html_row : print_text_row)(table, &table->cells[i], out);
		if (!i && table->style == WS_MARKDOWN)
			print_text_row(table, NULL, out);
	}
	fputs(html ? "</table></div>\n" : "", out);
	free(table->cells);
	free(table->columns);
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
