// SPDX-License-Identifier: GPL-2.0
/*
 * Reading an edge list: a few lines of title and header, then an edge on every
 * line that is neither blank nor a comment.
 */
#include "input/reader.h"
#include "input/tasks/tasks.h"
#include "util/file.h"

static int ws_refuse_size(const struct ws_reader *reader, int err)
{
	const struct ws_lines *lines = &reader->lines;
	struct ws_text text = WS_LOCAL_TEXT(32);

	ws_text_count(&text, reader->builder.max_bytes);
	if (err == -EFBIG)
		ws_lines_fail(lines, 0,
			      "too large for memory=%s after %llu edges; raise memory or %s",
			      text.buffer, reader->nr_edges, "use a smaller graph");
	else
		ws_lines_fail(lines, 0, "too large; the limits are %uM edges and %uM nodes",
			      WS_GRAPH_MAX_EDGES >> 20, WS_GRAPH_MAX_NODES >> 20);
	return err;
}

static int ws_take_edge(struct ws_reader *reader, struct ws_span line,
			const struct ws_edge_line *edge)
{
	int err = ws_review_edge(reader, line, edge);

	if (err)
		return err;
	if (edge->open_quote)
		reader->open_quote = reader->lines.number;
	err = ws_builder_add(&reader->builder, edge->source.id, edge->target.id);
	return err ? ws_refuse_size(reader, err) : 0;
}

/* Every line without an edge is counted here, so that an endless file of them is refused. */
static int ws_skip_line(struct ws_reader *reader, struct ws_span line)
{
	u64 edges = reader->nr_edges, skipped_lines = reader->lines.number - edges;

	reader->skipped_bytes += line.length;
	if (skipped_lines <= WS_MAX_SKIPPED_LINES + edges &&
	    reader->skipped_bytes <= WS_MAX_SKIPPED_BYTES + edges * WS_SKIPPED_BYTES_PER_EDGE)
		return 0;
	if (reader->open_quote)
		return ws_lines_fail(
			&reader->lines, reader->open_quote,
			"a quote is not closed within the limit of %uM lines or %u MiB",
			WS_MAX_SKIPPED_LINES >> 20, WS_MAX_SKIPPED_BYTES >> 20);
	return ws_lines_fail(
		&reader->lines, reader->lines.number,
		"too many lines hold no edge; the limit is %uM lines or %u MiB of them",
		WS_MAX_SKIPPED_LINES >> 20, WS_MAX_SKIPPED_BYTES >> 20);
}

static int ws_skip_quoted_line(struct ws_reader *reader, struct ws_span line)
{
	bool closed = false;

	for (size_t i = 0; i < line.length; i++)
		closed ^= line.at[i] == '"';
	if (closed)
		reader->open_quote = 0;
	return ws_skip_line(reader, line);
}

/* Return the columns of the edges if they are already certain, or NULL. */
static const struct ws_columns *ws_known_columns(const struct ws_reader *reader)
{
	if (reader->nr_edges)
		return &reader->columns;
	return reader->header_binds ? &reader->header.columns : NULL;
}

/*
 * Whether @line, which starts like a comment, really is one. It may be an edge whose first
 * cell is a label such as #fff. We read it as an edge only if a quote or a separator comes
 * before that label.
 */
static bool ws_confirm_comment(struct ws_reader *reader, struct ws_span line,
			       struct ws_span substance)
{
	const struct ws_columns *columns = ws_known_columns(reader);
	struct ws_edge_line edge;

	if (!columns || !columns->ends[WS_SOURCE] || !columns->ends[WS_TARGET] ||
	    !ws_columns_read(columns, line, &edge))
		return true;
	if (line.at + strspn(line.at, columns->separator == '\t' ? " " : " \t") != substance.at)
		return false;
	ws_tally_line(&reader->edge_like_comments, &reader->lines);
	return true;
}

/* Take @line if it describes a node: such a row has an id of its own, but no source or target. */
static bool ws_take_node_row(struct ws_reader *reader, struct ws_span line)
{
	struct ws_columns columns = reader->header.columns;
	struct ws_edge_line edge;

	ws_columns_read(&columns, line, &edge);
	if (edge.source.text.length || edge.target.text.length)
		return false;
	columns.ends[WS_SOURCE] = reader->header.node_column;
	ws_columns_read(&columns, line, &edge);
	if (!edge.source.text.length)
		return false;
	if (edge.open_quote)
		reader->open_quote = reader->lines.number;
	ws_tally_line(&reader->node_rows, &reader->lines);
	return true;
}

/* A header with the columns of a task table is refused, unless the user chose two of them. */
static int ws_check_for_tasks(struct ws_reader *reader, struct ws_span line)
{
	const struct ws_task_header header = ws_task_header_of(line);

	if (!ws_task_header_lacks(&header) && !reader->choice.given)
		return ws_lines_fail(&reader->lines, reader->lines.number,
				     "this is a task graph, and %s", WS_IGNORES_COSTS);
	reader->has_costs |= header.hints && header.separator != WS_BLANKS;
	return 0;
}

static int ws_take_top_line(struct ws_reader *reader, struct ws_span line)
{
	struct ws_span substance = ws_substance(line);
	struct ws_edge_line edge;
	const char *format;
	int found;

	if (!substance.length)
		return ws_skip_line(reader, line);
	format = reader->header_binds ? NULL : ws_other_format(substance);
	if (format)
		return ws_lines_fail(&reader->lines, reader->lines.number, "this is %s; " WS_WANTED,
				     format);
	if (reader->lines.number <= WS_MAX_TITLES && ws_check_for_tasks(reader, line))
		return -EINVAL;
	if (ws_is_comment(substance) && ws_confirm_comment(reader, line, substance)) {
		ws_preamble_comment(reader, substance);
		return ws_skip_line(reader, line);
	}
	if (reader->header.has_node_rows && ws_take_node_row(reader, line))
		return ws_skip_line(reader, line);
	found = ws_preamble_line(reader, line, &edge);
	reader->has_costs |= found > 0 && !reader->header.number &&
			     memmem(line.at, line.length, ",,", 2);
	if (found < 0)
		return found;
	return found ? ws_take_edge(reader, line, &edge) : ws_skip_line(reader, line);
}

static int ws_take_line(struct ws_reader *reader, struct ws_span line)
{
	struct ws_edge_line edge;

	if (unlikely(reader->open_quote))
		return ws_skip_quoted_line(reader, line);
	if (unlikely(!reader->nr_edges))
		return ws_take_top_line(reader, line);
	if (!line.length || !isdigit((u8)*line.at)) {
		struct ws_span substance = ws_substance(line);

		if (!substance.length ||
		    (ws_is_comment(substance) && ws_confirm_comment(reader, line, substance)))
			return ws_skip_line(reader, line);
	}
	if (reader->fixed_separator ? ws_columns_read(&reader->columns, line, &edge) :
				      ws_columns_read_any(&reader->columns, line, &edge))
		return ws_take_edge(reader, line, &edge);
	if (reader->header.has_node_rows && ws_take_node_row(reader, line))
		return ws_skip_line(reader, line);
	return ws_refuse_line(reader, line, &edge);
}

static int ws_read_graph(struct ws_reader *reader, struct ws_graph **graph)
{
	struct ws_span line;
	int err = 0;

	while (!err && (err = ws_lines_next(&reader->lines, &line)) > 0)
		err = ws_take_line(reader, line);
	err = err ?: ws_review_file(reader);
	if (err)
		return err;
	err = ws_builder_finish(&reader->builder, graph);
	if (err)
		return ws_refuse_size(reader, err);
	if (reader->has_costs || ws_looks_like_tasks(*graph))
		ws_lines_note(&reader->lines, 0, "this looks like a task graph, but %s",
			      WS_IGNORES_COSTS);
	return 0;
}

int ws_edge_list_read(struct ws_graph **graph, FILE *file, const struct ws_graph_request *request,
		      struct ws_notes *notes, struct ws_error *error)
{
	struct ws_reader reader = {
		.lines = { file, ws_input_name(request->path), "edge", error, notes },
		.builder = { WS_GRAPH_MAX_NODES, WS_GRAPH_MAX_EDGES, request->memory },
	};
	int err;

	notes->count = 0;
	err = ws_choice_parse(&reader.choice, request->columns, error) ?:
		      ws_read_graph(&reader, graph);
	ws_builder_release(&reader.builder);
	ws_lines_release(&reader.lines);
	return err;
}
