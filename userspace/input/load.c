// SPDX-License-Identifier: GPL-2.0
/* Loading the graph that a command line names: a heap dump, or else an edge list. */
#include "input/edge_list.h"
#include "input/heap/hprof.h"
#include "input/stream.h"
#include "util/input.h"
#include "util/message.h"

static int read_stream(struct ws_graph **graph, const struct ws_stream *stream,
		       const struct ws_graph_request *request, struct ws_notes *notes,
		       struct ws_error *error)
{
	if (strncmp(stream->start, WS_HPROF_MAGIC, strlen(WS_HPROF_MAGIC)) != 0)
		return ws_edge_list_read(graph, stream->file, request, notes, error);
	if (request->columns)
		return ws_fail(error, -EINVAL, "--columns: a heap dump has no columns");
	return ws_hprof_read(graph, stream->file, request, notes, error);
}

int ws_load_graph(struct ws_graph **graph, const struct ws_graph_request *request)
{
	struct ws_stream stream;
	struct ws_error error;
	struct ws_notes notes = {};
	int err;

	err = ws_stream_open(&stream, request, &error);
	if (!err) {
		err = read_stream(graph, &stream, request, &notes, &error);
		ws_stream_close(&stream, ws_input_name(request->path), &error);
	}
	if (err)
		return ws_complain(err == -ENOMEM ? WS_EXIT_UNABLE : WS_EXIT_USAGE, "%s",
				   error.text);
	for (u32 i = 0; i < notes.count; i++)
		ws_note("%s", notes.lines[i].text);
	return WS_EXIT_OK;
}
