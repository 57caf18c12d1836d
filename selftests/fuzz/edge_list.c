// SPDX-License-Identifier: GPL-2.0
/* Graph text: whatever the tool reads, as edges or as tasks, the module accepts. */
#include "fuzz.h"
#include "input/tasks/tasks.h"

static void read_with(bool has_tasks, const char *columns, const u8 *data, size_t size)
{
	const struct ws_graph_request request = { .path = "input", .columns = columns };
	FILE *file = ws_need(fmemopen((void *)data, size, "r"));
	struct ws_graph *graph;
	struct ws_error error;
	struct ws_notes notes;
	int err;

	err = (has_tasks ? ws_task_table_read : ws_edge_list_read)(&graph, file, &request, &notes,
								   &error);
	fclose(file);
	if (ws_refused(err, &error))
		return;
	err = ws_graph_check(graph, graph->bytes, &error);
	assert(!err);
	for (u32 i = 0; i < notes.count; i++)
		assert(ws_is_line(notes.lines[i].text, sizeof(notes.lines[i].text)));
	free(graph);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	read_with(true, NULL, data, size);
	read_with(false, NULL, data, size);
	read_with(false, "3,1", data, size);
	read_with(false, "to,1", data, size);
	return 0;
}
