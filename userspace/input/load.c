// SPDX-License-Identifier: GPL-2.0
/* Loading the graph that a command line names. */
#include "input/edge_list.h"
#include "util/input.h"
#include "util/message.h"

int ws_load_graph(struct ws_graph **graph, const struct ws_graph_request *request)
{
	struct ws_error error;
	struct ws_notes notes;
	FILE *file;
	int err;

	err = ws_input_open(&file, request->path, &error);
	if (!err) {
		err = ws_edge_list_read(graph, file, request, &notes, &error);
		ws_input_close(file);
	}
	if (err)
		return ws_complain(err == -ENOMEM ? WS_EXIT_UNABLE : WS_EXIT_USAGE, "%s",
				   error.text);
	for (u32 i = 0; i < notes.count; i++)
		ws_note("%s", notes.lines[i].text);
	return WS_EXIT_OK;
}
