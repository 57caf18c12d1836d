// SPDX-License-Identifier: GPL-2.0
/*
 * Merging small tasks into groups of at most grain_ns, as a cut-off in a program would.
 *
 * A task dominates another if every path to the other passes through it. So the first task of a
 * recursive call dominates all the tasks of that call. A task is small if all that it dominates
 * fits in the grain. Four rules make the groups:
 *
 * 1. A small task takes along all that it dominates. So does a fork whose branches fit together.
 * 2. A task that is not small enters the group of the one that it waits for, unless a second such
 *    task waits for that one alone. This shortens a chain, and a loop that spawns small tasks.
 * 3. A join enters the group that holds all that it waits for.
 * 4. Other small tasks that wait for the same one or two groups share a group, like the iterations
 *    in a chunk of a loop.
 *
 * A task never enters a group that is older than one that it waits for, so there is no cycle. And
 * all tasks of a group wait for the same others, so none is held up for longer than the grain.
 */
#include "workloads/task_graph.h"

/* Tasks are numbered from 1 here. Number 0 stands before all that wait for nothing. */
struct ws_merger {
	u64 dominated_ns; /* the cost of all that it dominates, its own included */
	u64 branches_ns;  /* the same for its heirs, which are those that wait for it alone */
	u32 dominator;	  /* the nearest */
	union {
		struct {
			u32 depth;
			u32 jump; /* a further dominator, by Myers's skew-binary rule */
		};
		struct {
			u32 group;
			u32 next; /* in that group, or 0 */
		};
	};
	u32 earliest; /* of the groups that it waits for; 0 if there are none */
	u32 latest;
	bool has_others; /* between those two */
	bool joins;	 /* it waits for more than one task */
	u8 large_heirs;	 /* counted up to 2 */
};

struct ws_task_group {
	u32 first;
	u32 batch; /* the newest group of rule 4 for which this one is the latest, or 0 */
};

struct ws_merging {
	struct ws_job *job;
	const struct ws_graph *graph;
	struct ws_merger *tasks;
	struct ws_task_group *groups; /* numbered from 1 too */
	struct ws_graph *merged;
	u32 *members;
};

static u32 ws_common_dominator(const struct ws_merger *tasks, u32 one, u32 other)
{
	u32 deep = tasks[one].depth > tasks[other].depth ? one : other;
	u32 high = deep == one ? other : one;

	while (tasks[deep].depth > tasks[high].depth) {
		const u32 jump = tasks[deep].jump;

		deep = tasks[jump].depth < tasks[high].depth ? tasks[deep].dominator : jump;
	}
	while (deep != high) {
		const bool too_far = tasks[deep].jump == tasks[high].jump;

		deep = too_far ? tasks[deep].dominator : tasks[deep].jump;
		high = too_far ? tasks[high].dominator : tasks[high].jump;
	}
	return deep;
}

/* Edges lead forward, so a task's dominator is known by the time that its own turn comes. */
static void ws_find_dominators(const struct ws_merging *merging)
{
	const u32 *starts = ws_graph_starts(merging->graph);
	const u32 *targets = ws_graph_targets(merging->graph);
	struct ws_merger *tasks = merging->tasks;
	struct ws_job *job = merging->job;

	for (u32 i = 1; i <= merging->graph->nr_nodes && !ws_job_stopped(job, i - 1); i++) {
		const struct ws_merger *above = &tasks[tasks[i].dominator];
		const struct ws_merger *jump = &tasks[above->jump];
		const bool even = above->depth - jump->depth ==
				  jump->depth - tasks[jump->jump].depth;

		tasks[i].depth = above->depth + 1;
		tasks[i].jump = even ? jump->jump : tasks[i].dominator;
		for (u32 edge = starts[i - 1]; edge < starts[i]; edge++) {
			struct ws_merger *next = &tasks[targets[edge] + 1];

			next->joins |= next->dominator;
			next->dominator = next->joins ?
						  ws_common_dominator(tasks, next->dominator, i) :
						  i;
			if (ws_job_poll_at(job, edge))
				return;
		}
	}
}

static bool ws_is_small(const struct ws_merging *merging, const struct ws_merger *task)
{
	return task->dominated_ns <= merging->job->params.grain_ns;
}

static void ws_weigh_dominated(const struct ws_merging *merging)
{
	const u32 count = merging->graph->nr_nodes;

	for (u32 i = count; i && !ws_job_stopped(merging->job, count - i); i--) {
		struct ws_merger *task = &merging->tasks[i];
		struct ws_merger *above = &merging->tasks[task->dominator];

		task->dominated_ns += ws_graph_costs(merging->graph)[i - 1];
		above->dominated_ns += task->dominated_ns;
		if (!task->joins)
			above->branches_ns += task->dominated_ns;
		if (!task->joins && !ws_is_small(merging, task) && above->large_heirs < 2)
			above->large_heirs++;
	}
}

static bool ws_takes_branches(const struct ws_merging *merging, u32 number)
{
	return ws_graph_costs(merging->graph)[number - 1] + merging->tasks[number].branches_ns <=
	       merging->job->params.grain_ns;
}

/* Add @ns to @group if that exists and has room. Return it, or else 0. */
static u32 ws_enter_group(const struct ws_merging *merging, u32 group, u64 ns)
{
	u64 *costs = ws_graph_costs(merging->merged);

	if (!group || costs[group - 1] + ns > merging->job->params.grain_ns)
		return 0;
	costs[group - 1] += ns;
	return group;
}

static u32 ws_start_group(const struct ws_merging *merging, u32 number, u64 ns)
{
	const u32 group = ++merging->merged->nr_nodes;

	ws_graph_costs(merging->merged)[group - 1] = ns;
	merging->groups[group].first = number;
	return group;
}

static u32 ws_choose_batch(const struct ws_merging *merging, u32 number)
{
	const struct ws_merger *task = &merging->tasks[number];
	u32 *batch = &merging->groups[task->latest].batch;

	if (merging->tasks[merging->groups[*batch].first].earliest != task->earliest ||
	    !ws_enter_group(merging, *batch, task->dominated_ns))
		*batch = ws_start_group(merging, number, task->dominated_ns);
	return *batch;
}

static u32 ws_choose_group(const struct ws_merging *merging, u32 number)
{
	const struct ws_merger *task = &merging->tasks[number];
	const struct ws_merger *above = &merging->tasks[task->dominator];
	const bool small = ws_is_small(merging, task);
	u64 ns = ws_graph_costs(merging->graph)[number - 1];

	if (task->dominator && (ws_is_small(merging, above) ||
				(!task->joins && ws_takes_branches(merging, task->dominator))))
		return above->group;
	if (small)
		ns = task->dominated_ns;
	else if (ws_takes_branches(merging, number))
		ns += task->branches_ns;

	if (task->earliest == task->latest &&
	    (task->joins || (!small && above->large_heirs == 1)) &&
	    ws_enter_group(merging, task->latest, ns))
		return task->latest;
	return small && !task->has_others ? ws_choose_batch(merging, number) :
					    ws_start_group(merging, number, ns);
}

static void ws_note_group(struct ws_merger *waiter, u32 group)
{
	waiter->has_others |= waiter->earliest != waiter->latest && group != waiter->earliest &&
			      group != waiter->latest;
	waiter->earliest = min_t(u32, waiter->earliest ?: group, group);
	waiter->latest = max_t(u32, waiter->latest, group);
}

static void ws_form_groups(const struct ws_merging *merging)
{
	const u32 *starts = ws_graph_starts(merging->graph);
	const u32 *targets = ws_graph_targets(merging->graph);
	const u32 count = merging->graph->nr_nodes;
	struct ws_job *job = merging->job;

	for (u32 i = 1; i <= count && !ws_job_stopped(job, i - 1); i++) {
		merging->tasks[i].group = ws_choose_group(merging, i);
		for (u32 edge = starts[i - 1]; edge < starts[i]; edge++) {
			ws_note_group(&merging->tasks[targets[edge] + 1], merging->tasks[i].group);
			if (ws_job_stopped(job, edge))
				return;
		}
	}
	for (u32 i = count; i && !ws_job_stopped(job, count - i); i--) {
		const u32 group = merging->tasks[i].group;

		merging->tasks[i].next = merging->members[group - 1]++ ?
						 merging->groups[group].first :
						 0;
		merging->groups[group] = (struct ws_task_group){ .first = i };
	}
}

/* From here on, a group's @batch is the latest group that has an edge to it. */
static void ws_link_groups(const struct ws_merging *merging)
{
	const u32 *starts = ws_graph_starts(merging->graph);
	const u32 *targets = ws_graph_targets(merging->graph);
	struct ws_graph *merged = merging->merged;
	u64 steps = 0;

	for (u32 group = 1; group <= merged->nr_nodes; group++) {
		for (u32 i = merging->groups[group].first; i; i = merging->tasks[i].next) {
			if (ws_job_stopped(merging->job, steps++))
				return;
			for (u32 edge = starts[i - 1]; edge < starts[i]; edge++) {
				const u32 next = merging->tasks[targets[edge] + 1].group;

				if (next != group && merging->groups[next].batch != group)
					ws_graph_targets(merged)[merged->nr_edges++] = next - 1;
				merging->groups[next].batch = group;
				if (ws_job_stopped(merging->job, steps++))
					return;
			}
		}
		ws_graph_starts(merged)[group] = merged->nr_edges;
	}
}

u64 ws_merging_bytes(u64 nr_tasks, u64 nr_edges)
{
	return (nr_tasks + 1) * (sizeof(struct ws_merger) + sizeof(struct ws_task_group)) +
	       ws_graph_bytes(nr_tasks, nr_edges) + nr_tasks * sizeof(u32);
}

int ws_merge_tasks(struct ws_task_graph *result, struct ws_job *job)
{
	const u64 count = result->graph->nr_nodes, edges = result->graph->nr_edges;
	struct ws_merging merging = { job, result->graph };

	merging.tasks = ws_job_alloc(job, ws_merging_bytes(count, edges), "workload: graph");
	if (!merging.tasks)
		return -ENOMEM;
	merging.groups = (struct ws_task_group *)(merging.tasks + count + 1);
	merging.merged = (struct ws_graph *)(merging.groups + count + 1);
	merging.members = (u32 *)((char *)merging.merged + ws_graph_bytes(count, edges));

	ws_find_dominators(&merging);
	ws_weigh_dominated(&merging);
	ws_form_groups(&merging);
	if (!ws_job_status(job))
		ws_link_groups(&merging);
	result->graph = merging.merged;
	result->members = merging.members;
	return ws_job_status(job);
}
