/* SPDX-License-Identifier: GPL-2.0 */
/* The graphs that workload=tasks runs: generating one, and merging the small tasks of any. */
#ifndef WS_TASK_GRAPH_H
#define WS_TASK_GRAPH_H

#include "workloads/common.h"
#include "workloads/graph.h"

enum ws_tasks_form {
	WS_TASKS_LOADED,
	WS_TASKS_TREE
};

enum ws_tree_key {
	WS_TREE_LEAF_NS,
	WS_TREE_FORK_NS,
	WS_TREE_JOIN_NS,
	WS_TREE_MERGE_NS
};

struct ws_task_graph {
	const struct ws_graph *graph;
	const u32 *members; /* how many tasks were merged into each, or NULL if none were */
	u32 nr_tasks;	    /* before merging */
};

/* Count the tasks that @params start from. @loaded is needed only by that form. */
u64 ws_task_graph_tasks(const struct ws_job_params *params, const struct ws_graph *loaded);

/* The bytes that ws_task_graph_build() allocates. */
u64 ws_task_graph_bytes(const struct ws_job_params *params, const struct ws_graph *loaded);

/* Make the graph that @job runs. It is not sealed, and lasts as long as the job's memory. */
int __must_check ws_task_graph_build(struct ws_task_graph *result, struct ws_job *job);

/* task_grain.c: the same two steps for replacing @result's graph by one that follows grain_ns. */
u64 ws_merging_bytes(u64 nr_tasks, u64 nr_edges);
int __must_check ws_merge_tasks(struct ws_task_graph *result, struct ws_job *job);

#endif
