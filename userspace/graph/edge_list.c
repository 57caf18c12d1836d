// SPDX-License-Identifier: GPL-2.0
/*
 * Reading an edge list: a few lines of title and header, then an edge on every
 * line that is neither blank nor a comment.
 *
 * Many other graph formats are also lines of numbers, and would give a wrong
 * graph without a word. Most of this file tells them apart.
 */
#include <stdlib.h>

#include "graph/builder.h"
#include "graph/columns.h"
#include "graph/edge_list.h"
#include "graph/lines.h"

#define WS_MAX_TITLES 16
#define WS_WANTED "give an edge list, with a source id and a target id on each line"

/* A line that was read earlier. A @number of 0 means none. */
struct ws_earlier {
	u64 number;
	u32 nr_cells;
};

struct ws_reader {
	struct ws_lines lines;
	struct ws_builder builder;
	struct ws_columns header;
	bool header_binds; /* it cannot be a title or a comment that happens to have the words */
	char separator;	   /* of the last edge, if there is no header */
	u64 open_quote;	   /* the line on which an unfinished cell began */
	u32 nr_titles;

	/* A line above the edges that may be a damaged edge, and what to say if it is. */
	struct ws_earlier suspect;
	struct ws_error suspicion;

	u64 nr_edges;
	struct ws_earlier first;
	u64 first_ids[2];
	u64 greatest_id;	   /* after the first edge */
	struct ws_earlier all_ids; /* the first line with nothing but ids */
};

/* Formats that announce themselves at the start of a line. */
static const struct {
	const char *start;
	const char *name;
} ws_other_formats[] = {
	{ "%%MatrixMarket", "Matrix Market" },
	{ "% bip ", "a bipartite KONECT graph, whose columns number different nodes" },
	{ "*Vertices", "Pajek" },
	{ "p sp ", "DIMACS" },
	{ "p edge ", "DIMACS" },
	{ "digraph ", "DOT" },
	{ "graph {", "DOT" },
	{ "graph [", "GML" },
	{ "dl n=", "UCINET DL" },
	{ "nodedef>", "GDF" },
	{ "<?xml", "XML" },
	{ "{", "JSON" },
};

static bool ws_starts_with(struct ws_span line, const char *start)
{
	return line.length >= strlen(start) && !strncasecmp(line.at, start, strlen(start));
}

/* @line from its first character that says something. */
static struct ws_span ws_substance(struct ws_span line)
{
	while (line.length && strchr(" \t,;\"\f\x1a", *line.at)) {
		line.at++;
		line.length--;
	}
	return line;
}

static bool ws_is_comment(struct ws_span substance)
{
	/* What a spreadsheet writes for a cell that it could not work out. */
	static const char *const faults[] = { "#N/A",	"#REF!", "#VALUE!", "#DIV/0!",
					      "#NAME?", "#NUM!", "#NULL!" };

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		if (ws_starts_with(substance, faults[i]))
			return false;
	return *substance.at == '#' || *substance.at == '%' || ws_starts_with(substance, "//");
}

static int ws_refuse_line(const struct ws_reader *reader, struct ws_span line,
			  const struct ws_edge_line *edge)
{
	const struct ws_cell *bad = edge->source.is_id ? &edge->target : &edge->source;

	if (!bad->text.length)
		return ws_lines_fail(&reader->lines, reader->lines.number,
				     "\"%s\" has no %s; give two ids, or start the line with #",
				     ws_excerpt_of(line).text,
				     edge->source.is_id ? "target" : "source");
	return ws_lines_fail(&reader->lines, reader->lines.number, "\"%s\" is not a node id; %s",
			     ws_excerpt_of(bad->text).text,
			     "give whole numbers from 0 to 2^64 - 1, or start the line with #");
}

static int ws_refuse_size(const struct ws_reader *reader, int err)
{
	if (err == -ENOMEM)
		ws_lines_fail(&reader->lines, 0, "out of memory after %llu edges",
			      reader->nr_edges);
	else
		ws_lines_fail(&reader->lines, 0,
			      "too large; the limits are %uM edges and %uM nodes",
			      WS_GRAPH_MAX_EDGES >> 20, WS_GRAPH_MAX_NODES >> 20);
	return err;
}

static int ws_refuse_suspect(const struct ws_reader *reader)
{
	*reader->lines.error = reader->suspicion;
	return -EINVAL;
}

static int ws_refuse_edgeless(const struct ws_reader *reader)
{
	if (reader->suspect.number)
		return ws_refuse_suspect(reader);
	if (!reader->nr_titles)
		return ws_lines_fail(&reader->lines, 0, "no edges; " WS_WANTED);
	return ws_lines_fail(&reader->lines, 0,
			     "no edges by line %llu; " WS_WANTED ", as whole numbers",
			     reader->lines.number);
}

/* The lines of an adjacency list differ in length. An edge list's have the same columns. */
static int ws_check_even(struct ws_reader *reader, const struct ws_edge_line *edge)
{
	struct ws_earlier *earlier = &reader->all_ids;

	if (reader->header.nr_named || !edge->all_ids || edge->nr_cells == earlier->nr_cells)
		return 0;
	if (!earlier->number) {
		*earlier = (struct ws_earlier){ reader->lines.number, edge->nr_cells };
		return 0;
	}
	return ws_lines_fail(&reader->lines, reader->lines.number,
			     "%u numbers, but line %llu has %u, as in an adjacency list; %s",
			     edge->nr_cells, earlier->number, earlier->nr_cells,
			     "if each line is one edge, add the header \"source target\"");
}

static int ws_take_edge(struct ws_reader *reader, const struct ws_edge_line *edge)
{
	u64 source = edge->source.id, target = edge->target.id;
	int err = ws_check_even(reader, edge);

	if (err)
		return err;
	if (reader->nr_edges++) {
		reader->greatest_id = max_t(u64, reader->greatest_id, max_t(u64, source, target));
	} else {
		reader->first = (struct ws_earlier){ reader->lines.number, edge->nr_cells };
		reader->first_ids[0] = source;
		reader->first_ids[1] = target;
	}
	if (edge->open_quote)
		reader->open_quote = reader->lines.number;
	err = ws_builder_add(&reader->builder, source, target);
	return err ? ws_refuse_size(reader, err) : 0;
}

static bool ws_read_edge(struct ws_reader *reader, struct ws_span line, struct ws_edge_line *edge)
{
	if (reader->header.separator)
		return ws_columns_read(&reader->header, line, edge);
	return ws_columns_read_plain(&reader->separator, line, edge);
}

/* R's write.table() starts each row with its number in quotes, under no heading. */
static void ws_skip_row_names(struct ws_columns *header, struct ws_span line)
{
	struct ws_columns plain = { .separator = header->separator, .target = 1 };
	struct ws_edge_line edge;

	if (ws_columns_read(&plain, line, &edge) && edge.nr_cells == header->nr_named + 1 &&
	    edge.source.quoted && !edge.target.quoted) {
		header->source++;
		header->target++;
		header->nr_named++;
	}
}

/* Whether @line is the first edge. If so, settle whether the header describes it. */
static bool ws_read_first_edge(struct ws_reader *reader, struct ws_span line,
			       struct ws_edge_line *edge)
{
	struct ws_columns header = reader->header;
	bool usual = header.source == 0 && header.target == 1;

	if (header.nr_named) {
		ws_skip_row_names(&header, line);
		if (ws_columns_read(&header, line, edge) &&
		    (usual || reader->header_binds || edge->nr_cells == header.nr_named)) {
			/* A header that changes nothing leaves each line its own separator. */
			if (!reader->header_binds && header.source == 0 && header.target == 1)
				header.separator = 0;
			reader->header = header;
			return true;
		}
		if (reader->header_binds && !usual)
			return false;
	}
	if (!ws_columns_read_plain(&reader->separator, line, edge))
		return false;
	reader->header = (struct ws_columns){ .nr_named = usual ? header.nr_named : 0 };
	return true;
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
 * A line above the first edge, which is no edge itself. With a number where an
 * end should be, it passes for a title only if a header follows it, or if it has
 * a word there too and is not as wide as the edges.
 */
static int ws_take_title(struct ws_reader *reader, struct ws_span line,
			 const struct ws_edge_line *edge)
{
	bool worded = ws_is_word(&edge->source) || ws_is_word(&edge->target);

	if (ws_columns_from_header(&reader->header, line)) {
		reader->header_binds = reader->header.separator != WS_BLANKS;
		reader->suspect.number = 0;
	} else if (!reader->header_binds && !ws_is_numeric(&edge->source) &&
		   !ws_is_numeric(&edge->target)) {
		reader->suspect.number = 0;
	} else if (!reader->suspect.number || !worded) {
		ws_refuse_line(reader, line, edge);
		reader->suspicion = *reader->lines.error;
		reader->suspect.number = reader->lines.number;
		reader->suspect.nr_cells = worded && !reader->header_binds ? edge->nr_cells : 0;
	}
	return ++reader->nr_titles > WS_MAX_TITLES ? ws_refuse_edgeless(reader) : 0;
}

static int ws_take_top_line(struct ws_reader *reader, struct ws_span line)
{
	struct ws_span substance = ws_substance(line);
	const struct ws_earlier *suspect = &reader->suspect;
	struct ws_edge_line edge;

	if (!substance.length)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(ws_other_formats); i++)
		if (ws_starts_with(substance, ws_other_formats[i].start))
			return ws_lines_fail(&reader->lines, reader->lines.number,
					     "this is %s; " WS_WANTED, ws_other_formats[i].name);
	if (ws_is_comment(substance)) {
		if (!reader->header_binds)
			ws_columns_from_header(&reader->header,
					       (struct ws_span){ substance.at + 1,
								 substance.length - 1 });
		return 0;
	}
	if (!ws_read_first_edge(reader, line, &edge))
		return ws_take_title(reader, line, &edge);
	if (suspect->number && (!suspect->nr_cells || suspect->nr_cells == edge.nr_cells))
		return ws_refuse_suspect(reader);
	return ws_take_edge(reader, &edge);
}

static int ws_take_line(struct ws_reader *reader, struct ws_span line)
{
	struct ws_span substance;
	struct ws_edge_line edge;

	if (unlikely(reader->open_quote)) {
		bool closed = false;

		for (size_t i = 0; i < line.length; i++)
			closed ^= line.at[i] == '"';
		if (closed)
			reader->open_quote = 0;
		return 0;
	}
	if (unlikely(!reader->nr_edges))
		return ws_take_top_line(reader, line);
	if (!line.length || !isdigit((u8)*line.at)) {
		substance = ws_substance(line);
		if (!substance.length || ws_is_comment(substance))
			return 0;
	}
	if (!ws_read_edge(reader, line, &edge))
		return ws_refuse_line(reader, line, &edge);
	return ws_take_edge(reader, &edge);
}

/* What shows only once the whole file is read. */
static int ws_check_whole(const struct ws_reader *reader)
{
	const struct ws_lines *lines = &reader->lines;
	u64 nodes = reader->first_ids[0], edges = reader->first_ids[1];

	if (reader->open_quote)
		return ws_lines_fail(lines, reader->open_quote, "a quote is never closed");
	if (!reader->nr_edges)
		return ws_refuse_edgeless(reader);
	if (reader->header.nr_named)
		return 0;
	if (edges && edges == reader->nr_edges - 1 && nodes >= reader->greatest_id)
		return ws_lines_fail(
			lines, reader->first.number,
			"%llu and %llu look like counts of nodes and edges; %s", nodes, edges,
			"remove the line or, if it is an edge, add the header \"source target\"");
	if (reader->first.nr_cells > 2 && reader->first.nr_cells == reader->nr_edges &&
	    (reader->greatest_id <= 1 || reader->first.nr_cells > 8))
		return ws_lines_fail(lines, 0, "this looks like an adjacency matrix; " WS_WANTED);
	return 0;
}

static int ws_read_graph(struct ws_reader *reader, struct ws_graph **graph)
{
	struct ws_span line;
	int err;

	while ((err = ws_lines_next(&reader->lines, &line)) > 0) {
		err = ws_take_line(reader, line);
		if (err)
			return err;
	}
	if (!err)
		err = ws_check_whole(reader);
	if (err)
		return err;
	err = ws_builder_finish(&reader->builder, graph);
	return err ? ws_refuse_size(reader, err) : 0;
}

int ws_edge_list_read(struct ws_graph **graph, FILE *file, const char *name, struct ws_error *error)
{
	struct ws_reader *reader = calloc(1, sizeof(*reader));
	int err;

	if (!reader)
		return ws_fail(error, -ENOMEM, "%s: out of memory", name);
	reader->lines.file = file;
	reader->lines.name = name;
	reader->lines.error = error;
	reader->builder.max_nodes = WS_GRAPH_MAX_NODES;
	reader->builder.max_edges = WS_GRAPH_MAX_EDGES;
	reader->separator = WS_BLANKS;
	err = ws_read_graph(reader, graph);
	ws_builder_release(&reader->builder);
	free(reader);
	return err;
}

int ws_edge_list_load(struct ws_graph **graph, const char *path, struct ws_error *error)
{
	FILE *file;
	int err;

	if (!strcmp(path, "-"))
		return ws_edge_list_read(graph, stdin, "standard input", error);
	file = fopen(path, "re");
	if (!file)
		return ws_fail(error, -errno, "%s: %s", path, strerror(errno));
	err = ws_edge_list_read(graph, file, path, error);
	fclose(file);
	return err;
}
