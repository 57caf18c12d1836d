// SPDX-License-Identifier: GPL-2.0
/* Finding the columns of a task table by their names. */
#include "input/tasks/tasks.h"

#define MOST_COLUMNS 4096

#define HINTS "task ns cost duration after deps dependencies predecessors parents"

/* The first word is the documented one. A cost without its unit is not among them. */
static const char *const column_names[WS_NR_TASK_COLUMNS] = {
	[WS_TASK_ID] = "id taskid",
	[WS_TASK_NS] = "ns costns durationns timens nanoseconds",
	[WS_TASK_AFTER] = "after deps depends dependson dependences dependencies predecessors",
	[WS_TASK_NAME] = "name taskname",
};

struct ws_task_header ws_task_header_of(struct ws_span line)
{
	struct ws_task_header header = {
		.separator = ws_guess_separator(line),
		.at = { [0 ... WS_NR_TASK_COLUMNS - 1] = WS_NO_TASK_COLUMN },
	};
	struct ws_cells cells = ws_cells_of(line, header.separator);
	struct ws_cell cell;

	for (u32 i = 0; i < MOST_COLUMNS && ws_cells_next(&cells, &cell); i++) {
		if (!cell.text.length)
			continue;
		header.nr_cells = i + 1;
		header.hints |= ws_heading_is(cell.text, HINTS, true);
		for (u32 column = 0; column < WS_NR_TASK_COLUMNS; column++) {
			if (!ws_heading_is(cell.text, column_names[column], true))
				continue;
			header.repeats |= header.at[column] != WS_NO_TASK_COLUMN;
			header.nr_known += header.at[column] == WS_NO_TASK_COLUMN;
			header.at[column] = i;
		}
	}
	return header;
}

const char *ws_task_header_lacks(const struct ws_task_header *header)
{
	if (header->at[WS_TASK_ID] == WS_NO_TASK_COLUMN)
		return "\"id\"";
	if (header->at[WS_TASK_NS] == WS_NO_TASK_COLUMN)
		return "\"ns\", for each task's cost in nanoseconds";
	if (header->at[WS_TASK_AFTER] == WS_NO_TASK_COLUMN)
		return "\"after\", for the ids that each task waits for";
	return NULL;
}
