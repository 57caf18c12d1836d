// SPDX-License-Identifier: GPL-2.0
/*
 * Checking a file by its shape. Many other graph formats are also lines of numbers, and
 * would silently give a wrong graph. A file that is plainly one of them is refused. Where
 * there is only doubt, a note says what was assumed.
 */
#include "input/reader.h"
#include "util/message.h"

#define WS_IF_AN_EDGE "remove the line or, if it is an edge, add the header \"source target\""

/* Whether a header or the user has said that each line is one edge. */
static bool ws_is_declared(const struct ws_reader *reader)
{
	return reader->header.number || reader->choice.given;
}

/* The lines of an adjacency list differ in length. An edge list's have the same columns. */
static int ws_check_even(struct ws_reader *reader, const struct ws_edge_line *edge)
{
	struct ws_earlier *earlier = &reader->all_ids;

	if (edge->nr_cells == earlier->nr_cells || !edge->all_ids || ws_is_declared(reader))
		return 0;
	if (!earlier->number) {
		*earlier = (struct ws_earlier){ reader->lines.number, edge->nr_cells };
		return 0;
	}
	return ws_lines_fail(&reader->lines, reader->lines.number,
			     "%u numbers, but line %llu has %u, as in an adjacency list; %s",
			     edge->nr_cells, earlier->number, earlier->nr_cells,
			     "if each line is one edge, give --columns 1,2");
}

static void ws_review_first_edge(struct ws_reader *reader, struct ws_span line,
				 const struct ws_edge_line *edge)
{
	struct ws_columns third = { reader->columns.separator, { 0, 2 } };
	struct ws_edge_line other;

	reader->first = (struct ws_earlier){ reader->lines.number, edge->nr_cells };
	reader->first_ids[0] = edge->source.id;
	reader->first_ids[1] = edge->target.id;
	if (edge->nr_cells == 3 && ws_columns_read(&third, line, &other))
		reader->first_ids[2] = other.target.id;
	reader->least_id = U64_MAX;
}

int ws_review_edge(struct ws_reader *reader, struct ws_span line, const struct ws_edge_line *edge)
{
	u64 source = edge->source.id, target = edge->target.id;

	if (likely(reader->nr_edges++)) {
		reader->least_id = min_t(u64, reader->least_id, min_t(u64, source, target));
		reader->greatest_id = max_t(u64, reader->greatest_id, max_t(u64, source, target));
	} else {
		ws_review_first_edge(reader, line, edge);
	}
	reader->most_cells = max_t(u32, reader->most_cells, edge->nr_cells);
	if (reader->header.number && edge->nr_cells > reader->header.nr_cells)
		ws_tally_line(&reader->wide_rows, &reader->lines);
	if (edge->undirected && !reader->undirected)
		reader->undirected = reader->lines.number;
	return ws_check_even(reader, edge);
}

/* The first line of a file without a header may be something other than an edge. */
static int ws_review_first_line(const struct ws_reader *reader)
{
	const struct ws_lines *lines = &reader->lines;
	u64 number = reader->first.number, others = reader->nr_edges - 1;
	const u64 *ids = reader->first_ids;
	bool bounds_ids = others && ids[0] >= reader->greatest_id;

	if (bounds_ids && ids[1] == others && ws_columns_are_usual(&reader->columns))
		return ws_lines_fail(lines, number,
				     "%llu and %llu look like counts of nodes and edges; %s",
				     ids[0], ids[1], WS_IF_AN_EDGE);
	if (bounds_ids && ids[0] == ids[1] && ids[2] == others)
		return ws_lines_fail(lines, number,
				     "this looks like the size line of a Matrix Market file; %s",
				     WS_IF_AN_EDGE);

	/* An undirected edge may be counted once and listed twice, or the other way round. */
	if (bounds_ids && ids[0] - reader->greatest_id <= 1 &&
	    (ids[1] == 2 * others || (others % 2 == 0 && ids[1] == others / 2)))
		ws_lines_note(lines, number,
			      "took this as an edge; remove it if it counts the nodes and edges");
	else if (others && ids[0] == 0 && ids[1] == 1 && reader->least_id > 1 &&
		 !reader->titles.count && reader->columns.separator == ',')
		ws_lines_note(lines, number,
			      "took 0,1 as an edge; remove it if it is a data frame's header");
	return 0;
}

/* The line that names the columns, whether or not the names are known ones, or NULL. */
static const struct ws_header *ws_naming_line(const struct ws_reader *reader)
{
	if (reader->header.number)
		return &reader->header;
	if (reader->title.number && reader->title.nr_cells > 2 &&
	    reader->title.nr_cells >= reader->most_cells &&
	    reader->title.columns.separator != WS_BLANKS)
		return &reader->title;
	return NULL;
}

static void ws_note_columns(const struct ws_reader *reader)
{
	const struct ws_header *header = ws_naming_line(reader);
	u32 width = max_t(u32, reader->most_cells, header ? header->nr_cells : 0);
	char ends[WS_NR_ENDS][sizeof(struct ws_excerpt) + 16];

	if (width <= 2 && ws_columns_are_usual(&reader->columns))
		return;
	for (u32 end = 0; end < WS_NR_ENDS; end++) {
		struct ws_text text = ws_text_in(ends[end], sizeof(ends[end]));

		ws_text_printf(&text, "%u", reader->columns.ends[end] + 1);
		if (header && header->names[end].text[0])
			ws_text_printf(&text, " (\"%s\")", header->names[end].text);
	}
	ws_lines_note(&reader->lines, 0, "took columns %s and %s of %u as source and target%s",
		      ends[WS_SOURCE], ends[WS_TARGET], width,
		      reader->choice.given ? "" : "; --columns A,B chooses others");
}

static void ws_note_tally(const struct ws_reader *reader, const struct ws_tally *tally,
			  const char *what)
{
	if (tally->count == 1)
		ws_lines_note(&reader->lines, tally->first, "%s", what);
	else if (tally->count)
		ws_lines_note(&reader->lines, tally->first, "%s (%llu such lines)", what,
			      tally->count);
}

static void ws_note_assumptions(const struct ws_reader *reader)
{
	const struct ws_header *header = ws_naming_line(reader);
	const struct ws_tally *titles = &reader->titles;
	const u32 *ends = reader->columns.ends;
	const struct ws_lines *lines = &reader->lines;

	ws_note_columns(reader);
	if (titles->count > 1)
		ws_lines_note(lines, titles->first, "skipped \"%s\" and %llu more as %s",
			      reader->first_title.text, titles->count - 1,
			      "title and header lines");
	else if (titles->count && (!header || header->number != titles->first))
		ws_lines_note(lines, titles->first, "skipped \"%s\" as a title or header",
			      reader->first_title.text);
	ws_note_tally(reader, &reader->node_rows, "skipped a row that describes a node");
	ws_note_tally(reader, &reader->edge_like_comments,
		      "skipped a comment that could be an edge; quote its first cell if it is one");

	/* A separator inside an earlier cell would have shifted the ends. */
	if (max_t(u32, ends[WS_SOURCE], ends[WS_TARGET]) > 1)
		ws_note_tally(reader, &reader->wide_rows,
			      "more cells than the header has; counted the columns from the left");
	if (reader->header.two_id_spaces)
		ws_lines_note(lines, reader->header.number, "%s; %s",
			      "sources and targets have separate id spaces",
			      "took a source and a target with the same id as one node");
	if (reader->undirected)
		ws_lines_note(lines, reader->undirected, "%s, but %s",
			      "the file speaks of undirected edges",
			      "each is followed only from its source to its target");
}

int ws_review_file(const struct ws_reader *reader)
{
	const struct ws_earlier *first = &reader->first;

	if (reader->open_quote)
		return ws_lines_fail(&reader->lines, reader->open_quote, "a quote is never closed");
	if (!reader->nr_edges)
		return ws_refuse_edgeless(reader);
	if (!reader->header.number && ws_review_first_line(reader))
		return -EINVAL;
	if (!ws_is_declared(reader) && first->nr_cells > 2 && first->nr_cells == reader->nr_edges &&
	    (reader->greatest_id <= 1 || first->nr_cells > 8))
		return ws_lines_fail(&reader->lines, 0,
				     "this looks like an adjacency matrix; " WS_WANTED);
	ws_note_assumptions(reader);
	return 0;
}

bool ws_looks_like_tasks(const struct ws_graph *graph)
{
	const u32 *starts = ws_graph_starts(graph), *targets = ws_graph_targets(graph);
	u32 *waits __free(free) = NULL, *ready __free(free) = NULL;
	u32 last = 0, count = 0;

	for (u32 node = 0; node < graph->nr_nodes; node++)
		last += starts[node] == starts[node + 1];

	/* With only one last node, a fork implies a join. A graph without a fork has few edges. */
	if (last != 1 || graph->nr_roots || graph->nr_edges < graph->nr_nodes)
		return false;
	waits = ws_need(calloc(graph->nr_nodes, sizeof(*waits)));
	ready = ws_need(calloc(graph->nr_nodes, sizeof(*ready)));
	for (u32 edge = 0; edge < graph->nr_edges; edge++)
		waits[targets[edge]]++;
	for (u32 node = 0; node < graph->nr_nodes; node++)
		if (!waits[node])
			ready[count++] = node;
	for (u32 i = 0; i < count; i++)
		for (u32 edge = starts[ready[i]]; edge < starts[ready[i] + 1]; edge++)
			if (!--waits[targets[edge]])
				ready[count++] = targets[edge];
	return count == graph->nr_nodes;
}
