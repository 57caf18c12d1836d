/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a task graph from a table with a task on each line. docs/tasks.md has the rules. */
#ifndef WS_INPUT_TASKS_H
#define WS_INPUT_TASKS_H

#include "input/edge_list.h"
#include "util/id_map.h"

/* A comment that starts with this says what the graph leaves out. It is passed on to the user. */
#define WS_TASK_NOTE "# note: "
#define WS_MOST_TASK_NOTES 16

#define WS_MOST_TASK_NAMES (1U << 20)

/* What the file calls the tasks of its graph. */
struct ws_task_names {
	u64 longest_id; /* the least of those that cost most */
	u64 longest_ns;
	u32 *name;   /* by task: an index into @text */
	char **text; /* printable */
	u32 count;
	struct ws_id_map by_hash; /* each index, plus 1 */
	u32 nr_notes;
	const char *notes[WS_MOST_TASK_NOTES];
};

void ws_task_names_free(struct ws_task_names *names);

/* As ws_edge_list_read(). If @request has a place for names, the file's notes go there too. */
int __must_check ws_task_table_read(struct ws_graph **graph, FILE *file,
				    const struct ws_graph_request *request, struct ws_notes *notes,
				    struct ws_error *error);

/* header.c */

enum ws_task_column {
	WS_TASK_ID,
	WS_TASK_NS,
	WS_TASK_AFTER,
	WS_TASK_NAME,
	WS_NR_TASK_COLUMNS
};

#define WS_NO_TASK_COLUMN U32_MAX

struct ws_task_header {
	char separator;
	u32 nr_cells;
	u32 at[WS_NR_TASK_COLUMNS]; /* from 0, or WS_NO_TASK_COLUMN */
	u32 nr_known;
	bool hints;   /* some cell speaks of tasks, costs or dependences */
	bool repeats; /* two cells name the same column */
};

/* Find the columns that @line names. It need not be a header. */
struct ws_task_header ws_task_header_of(struct ws_span line);

/* The first column that a task needs and @header lacks, or NULL. */
const char *ws_task_header_lacks(const struct ws_task_header *header);

/* order.c: from rows in any order to a graph whose edges lead forward. */

/* The tasks that a row waits for are @after[first] up to the first of the next row. */
struct ws_task_rows {
	struct ws_task_row {
		u64 id;
		u64 ns;
		u32 name;
		u32 line;
		u32 first;
		u32 task; /* order.c's own */
	} * at;		  /* there is one more than @count, which has only @first */
	u64 *after;
	u32 count;
	u32 nr_after;
};

/*
 * Refuse a repeated id, an unknown id or a cycle. Otherwise make the @graph, which does not
 * depend on the order of the rows. Then fill in @names or, without those, seal the graph for a run.
 */
int __must_check ws_task_rows_build(struct ws_task_rows *rows, const struct ws_lines *lines,
				    struct ws_graph **graph, struct ws_task_names *names);

#endif
