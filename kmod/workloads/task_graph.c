// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing the graph of a job, and generating a tree of forks and joins. Its tasks are numbered in
 * the order in which one thread would run them, so a subtree with N leaves takes 3N - 2 numbers:
 *
 *   fork | left subtree | right subtree | join
 */
#include "workloads/task_graph.h"

/* Each level leaves a join and a right subtree waiting, and there are fewer than 32 levels. */
#define WS_TREE_WAITING 64

/* A subtree, or its join alone. The task @next waits for it, unless that is 0. */
struct ws_tree_part {
	u32 leaves : 31;
	u32 is_join : 1;
	u32 next;
};

static u64 ws_tree_tasks(u64 leaves)
{
	return 3 * leaves - 2;
}

static u64 ws_tree_edges(u64 leaves)
{
	return 4 * (leaves - 1);
}

static void ws_grow_tree(struct ws_graph *tree, struct ws_job *job)
{
	struct ws_tree_part waiting[WS_TREE_WAITING] = { { .leaves = job->shape->arg } };
	u32 *starts = ws_graph_starts(tree), *targets = ws_graph_targets(tree);
	const u64 *key = job->shape->key;
	u32 length = 1, edge = 0;

	for (u32 task = 0; length && !ws_job_stopped(job, task); starts[++task] = edge) {
		const struct ws_tree_part part = waiting[--length];
		const u32 left = part.leaves / 2, join = task + ws_tree_tasks(part.leaves) - 1;
		u64 *cost = &ws_graph_costs(tree)[task];

		if (part.is_join || !left) {
			*cost = left ? key[WS_TREE_JOIN_NS] + part.leaves * key[WS_TREE_MERGE_NS] :
				       key[WS_TREE_LEAF_NS];
			if (part.next)
				targets[edge++] = part.next;
			continue;
		}
		*cost = key[WS_TREE_FORK_NS];
		targets[edge++] = task + 1;
		targets[edge++] = task + 1 + ws_tree_tasks(left);
		waiting[length++] = (struct ws_tree_part){ part.leaves, true, part.next };
		waiting[length++] = (struct ws_tree_part){ part.leaves - left, false, join };
		waiting[length++] = (struct ws_tree_part){ left, false, join };
	}
}

u64 ws_task_graph_tasks(const struct ws_job_params *params, const struct ws_graph *loaded)
{
	return params->shape.form == WS_TASKS_TREE ? ws_tree_tasks(params->shape.arg) :
						     loaded->nr_nodes;
}

u64 ws_task_graph_bytes(const struct ws_job_params *params, const struct ws_graph *loaded)
{
	const bool generated = params->shape.form == WS_TASKS_TREE;
	const u64 edges = generated ? ws_tree_edges(params->shape.arg) : loaded->nr_edges;
	const u64 tasks = ws_task_graph_tasks(params, loaded);

	return (generated ? ws_graph_bytes(tasks, edges) : 0) +
	       (params->grain_ns ? ws_merging_bytes(tasks, edges) : 0);
}

int ws_task_graph_build(struct ws_task_graph *result, struct ws_job *job)
{
	const u64 tasks = ws_task_graph_tasks(&job->params, job->graph);

	*result = (struct ws_task_graph){ .graph = job->graph, .nr_tasks = tasks };
	if (job->shape->form == WS_TASKS_TREE) {
		const u64 edges = ws_tree_edges(job->shape->arg);
		struct ws_graph *tree = ws_job_alloc(job, ws_graph_bytes(tasks, edges),
						     "workload: graph");

		if (!tree)
			return -ENOMEM;
		tree->nr_nodes = tasks;
		tree->nr_edges = edges;
		ws_grow_tree(tree, job);
		result->graph = tree;
	}
	if (ws_job_status(job) || !job->params.grain_ns)
		return ws_job_status(job);
	return ws_merge_tasks(result, job);
}
