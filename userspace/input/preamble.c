// SPDX-License-Identifier: GPL-2.0
/* The lines above the first edge: telling titles, a header and a damaged edge apart. */
#include <stdlib.h>

#include "input/reader.h"

/* After this many lines of two ids, an odd line is a damaged edge, and no other format. */
#define WS_FEW_EDGES 16

/* Searching a comment is slow, so an endless run of them is searched only this far. */
#define WS_COMMENT_BYTES_SEARCHED (1 << 20)

int ws_refuse_line(const struct ws_reader *reader, struct ws_span line,
		   const struct ws_edge_line *edge)
{
	const struct ws_cell *bad = edge->source.is_id ? &edge->target : &edge->source;
	const char *or_choose = edge->nr_cells > 2 || reader->choice.given ?
					"choose other columns with --columns A,B, " :
					"";
	const bool may_be_adjacency = !reader->header_binds && !reader->choice.given &&
				      (reader->nr_edges < WS_FEW_EDGES || reader->most_cells > 2);

	if (may_be_adjacency && ws_lists_neighbours(line))
		return ws_lines_fail(&reader->lines, reader->lines.number,
				     "\"%s\" looks like a row of an adjacency list; %s",
				     ws_excerpt_of(line).text, WS_WANTED);
	if (may_be_adjacency && edge->source.is_id && edge->nr_cells == 1)
		return ws_lines_fail(&reader->lines, reader->lines.number,
				     "\"%s\" stands alone, as in an adjacency list or METIS; %s",
				     ws_excerpt_of(line).text, WS_WANTED);
	if (!bad->text.length)
		return ws_lines_fail(&reader->lines, reader->lines.number,
				     "\"%s\" has no %s; give two ids, %sor start the line with #",
				     ws_excerpt_of(line).text,
				     edge->source.is_id ? "target" : "source", or_choose);
	return ws_lines_fail(&reader->lines, reader->lines.number,
			     "\"%s\" is not a node id; %s, %sor start the line with #",
			     ws_excerpt_of(bad->text).text, "give whole numbers from 0 to 2^64 - 1",
			     or_choose);
}

int ws_refuse_edgeless(const struct ws_reader *reader)
{
	const struct ws_lines *lines = &reader->lines;

	if (!reader->titles.count)
		return ws_lines_fail(lines, 0, "no edges; " WS_WANTED);
	if (reader->choice.by_name && !reader->header.number)
		return ws_lines_fail(lines, 0,
				     "no header has both columns of --columns; line %llu is \"%s\"",
				     reader->titles.first, reader->first_title.text);
	if (reader->suspect.number)
		return ws_fail(reader->lines.error, -EINVAL, "%s", reader->suspicion.text);
	return ws_lines_fail(lines, 0, "no edges by line %llu; " WS_WANTED ", as whole numbers%s",
			     lines->number,
			     reader->title.nr_cells > 2 ? ", or choose them with --columns A,B" :
							  "");
}

static void ws_look_for_undirected(struct ws_reader *reader, struct ws_span substance)
{
	if (!reader->undirected && ws_says_undirected(substance))
		reader->undirected = reader->lines.number;
}

void ws_preamble_comment(struct ws_reader *reader, struct ws_span substance)
{
	size_t prefix = *substance.at == '/' ? strlen("//") : 1;
	struct ws_span text = { substance.at + prefix, substance.length - prefix };
	struct ws_header header;

	if (reader->skipped_bytes > WS_COMMENT_BYTES_SEARCHED)
		return;
	ws_look_for_undirected(reader, substance);
	if (!reader->header_binds && ws_header_parse(&header, text, &reader->choice) &&
	    !header.numeric) {
		reader->header = header;
		reader->header.number = reader->lines.number;
	}
}

/* R's write.table() starts each row with its number in quotes, under no heading. */
static void ws_skip_row_names(struct ws_header *header, struct ws_span line,
			      const struct ws_choice *choice)
{
	struct ws_columns first_two = { header->columns.separator, { 0, 1 } };
	struct ws_edge_line edge;

	ws_columns_read(&first_two, line, &edge);
	if (edge.nr_cells != header->nr_cells + 1 || !edge.source.is_id || !edge.source.quoted ||
	    edge.target.quoted || (choice->given && !choice->by_name))
		return;
	for (u32 end = 0; end < WS_NR_ENDS; end++)
		if (!choice->given || choice->names[end].length)
			header->columns.ends[end]++;
	header->nr_cells++;
}

/* Whether @line is an edge that the header describes. */
static bool ws_read_under_header(struct ws_reader *reader, struct ws_span line,
				 struct ws_edge_line *edge)
{
	struct ws_header header = reader->header;
	bool certain = reader->header_binds || reader->choice.by_name;
	bool usual = ws_columns_are_usual(&header.columns);

	ws_skip_row_names(&header, line, &reader->choice);
	if (!ws_columns_read(&header.columns, line, edge) &&
	    (reader->header_binds || !certain || !ws_columns_read_any(&header.columns, line, edge)))
		return false;
	if (!usual && !certain && edge->nr_cells != header.nr_cells)
		return false;
	reader->header = header;
	reader->columns = header.columns;
	reader->fixed_separator = reader->header_binds || !ws_columns_are_usual(&header.columns);
	return true;
}

/* Whether @line is an edge in the columns that were chosen by number, or in the first two. */
static bool ws_read_by_number(struct ws_reader *reader, struct ws_span line,
			      struct ws_edge_line *edge)
{
	const u32 *numbers = reader->choice.numbers;
	struct ws_columns *columns = &reader->columns;

	*columns = (struct ws_columns){ WS_BLANKS, { numbers[WS_SOURCE], numbers[WS_TARGET] } };
	reader->fixed_separator = !ws_columns_are_usual(columns);
	if (reader->fixed_separator)
		columns->separator = ws_guess_separator(line);

	/* Reading tabs as blanks would pass over an empty cell, and shift the columns. */
	if (columns->separator == '\t')
		return ws_columns_read(columns, line, edge);
	return ws_columns_read_any(columns, line, edge);
}

/* Whether @line is the first edge. If so, decide on the columns and the header. */
static bool ws_read_first_edge(struct ws_reader *reader, struct ws_span line,
			       struct ws_edge_line *edge)
{
	bool usual = ws_columns_are_usual(&reader->header.columns);

	if (reader->header.number && ws_read_under_header(reader, line, edge))
		return true;
	if (reader->choice.by_name || (reader->header_binds && !usual) ||
	    !ws_read_by_number(reader, line, edge))
		return false;
	if (!usual)
		reader->header = (struct ws_header){};
	return true;
}

/*
 * A row that starts with empty cells looks like a header with row numbers, so it
 * never overrides a header with known names.
 *
 * pandas numbers the columns that have no names, so ",0,1" can be a header. It
 * is an edge if a header stands above it, or if --columns points at other numbers.
 */
static bool ws_can_be_header(const struct ws_reader *reader, const struct ws_header *header)
{
	if (header->guessed && reader->header_binds && !reader->header.guessed)
		return false;
	if (!header->numeric)
		return true;
	if (reader->header_binds || reader->title.nr_cells >= header->nr_cells)
		return false;
	return !reader->choice.given || strtoull(header->names[WS_SOURCE].text, NULL, 10) + 1 ==
						header->columns.ends[WS_SOURCE];
}

/* A header of numbers is believed only if the first edge has a row number under its first cell. */
static int ws_check_numeric_header(const struct ws_reader *reader, struct ws_span line)
{
	struct ws_cells cells = ws_cells_of(line, reader->columns.separator);
	const struct ws_header *header = &reader->header;
	struct ws_cell cell;

	if (!header->numeric || !ws_cells_next(&cells, &cell) ||
	    strcmp(ws_excerpt_of(cell.text).text, header->first_name.text) != 0)
		return 0;
	return ws_lines_fail(&reader->lines, header->number,
			     "this may be a header or an edge; add a header that names %s",
			     reader->choice.given ? "the columns" :
						    "source and target, or give --columns A,B");
}

static bool ws_is_numeric(const struct ws_cell *cell)
{
	size_t sign = cell->text.length > 1 && strchr("+-", *cell->text.at);

	return cell->text.length && isdigit((u8)cell->text.at[sign]);
}

static bool ws_is_word(const struct ws_cell *cell)
{
	return cell->text.length && !ws_is_numeric(cell);
}

/*
 * @line is neither an edge nor a known header. If it has a number where an end should be,
 * it may be a damaged edge, so keep the error for later. It is accepted as a title only if
 * a header follows it, or if its other end is a word and it does not have as many cells as
 * the edges.
 */
static void ws_suspect_title(struct ws_reader *reader, struct ws_span line,
			     const struct ws_edge_line *edge)
{
	bool worded = ws_is_word(&edge->source) || ws_is_word(&edge->target);

	if (!reader->header_binds && !ws_is_numeric(&edge->source) &&
	    !ws_is_numeric(&edge->target)) {
		reader->suspect.number = 0;
	} else if (!reader->suspect.number || !worded) {
		ws_refuse_line(reader, line, edge);
		reader->suspicion = *reader->lines.error;
		reader->suspect.number = reader->lines.number;
		reader->suspect.nr_cells = worded && !reader->header_binds ? edge->nr_cells : 0;
	}
}

int ws_preamble_line(struct ws_reader *reader, struct ws_span line, struct ws_edge_line *edge)
{
	const struct ws_earlier *suspect = &reader->suspect;
	struct ws_header header;
	bool is_header = ws_header_parse(&header, line, &reader->choice) &&
			 ws_can_be_header(reader, &header);

	*edge = (struct ws_edge_line){};

	/* Columns that were chosen by number would read a header of numbers as an edge. */
	if (!(is_header && header.numeric && reader->choice.given) &&
	    ws_read_first_edge(reader, line, edge)) {
		if (suspect->number && (!suspect->nr_cells || suspect->nr_cells == edge->nr_cells))
			return ws_fail(reader->lines.error, -EINVAL, "%s", reader->suspicion.text);
		return ws_check_numeric_header(reader, line) ?: 1;
	}

	header.number = reader->lines.number;
	if (is_header) {
		reader->header = header;
		reader->header_binds = header.columns.separator != WS_BLANKS;
		reader->suspect.number = 0;
	} else {
		reader->title = header;
		ws_suspect_title(reader, line, edge);
		ws_look_for_undirected(reader, ws_substance(line));
	}
	if (!reader->titles.count)
		reader->first_title = ws_excerpt_of(line);
	ws_tally_line(&reader->titles, &reader->lines);
	return reader->titles.count > WS_MAX_TITLES ? ws_refuse_edgeless(reader) : 0;
}
