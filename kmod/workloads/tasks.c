// SPDX-License-Identifier: GPL-2.0
/*
 * A graph of tasks with costs and dependences. A task spins for its cost, and then queues each task
 * for which it was the last to wait for. It queues them in the graph's order, so in a recorded
 * program a worker goes on with the spawner, and leaves the spawned task to thieves.
 *
 * Each task has a word that counts those it still waits for. It checks that the word is 0 as it
 * starts, and sets it to WS_TASK_RAN. So if as many tasks ran as there are, and every word has that
 * value, each task ran once and none ran early.
 */
#include "task/loop.h"
#include "workloads/table.h"
#include "workloads/task_graph.h"

#define WS_TASK_RAN BIT_ULL(63)

/*
 * A long task runs in steps: first those of its cost, and then those of its edges. Its word has its
 * number in the low bits, and above them the steps that it has done.
 */
#define WS_TASK_BITS 27
#define WS_STEP_NS 16384
#define WS_STEP_EDGES 128

/* The batch counts this much of a task's cost as one more task. */
#define WS_ORDINARY_TASK_NS 4

/* A gap between two readings of the clock was an interruption if it is this many usual ones. */
#define WS_LONGEST_GAP 8
#define WS_GAPS_MEASURED 16

/* Roots that a worker queues between two looks at the clock. */
#define WS_ROOT_STRETCH 4096

static_assert(WS_GRAPH_MAX_NODES <= BIT(WS_TASK_BITS), "a task's number fits in its word");

struct ws_task_run {
	struct ws_task_graph source;
	const u64 *costs;
	const u32 *starts;
	const u32 *targets;
	u64 *waits;
	u32 *roots;
	u32 nr_roots;
	u32 nr_nodes;
	u64 longest_gap_ns;

	bool misplaced; /* some task ran out of turn */

	struct {
		u64 ns; /* how much longer this worker has spun than its tasks cost */
	} __aligned(WS_ALIGN) surplus[];
};

/*
 * Spin for @ns, not counting time for which the thread is interrupted. A spin overshoots by up to
 * one reading of the clock, so the worker's next is that much shorter, or is left out.
 */
static noinline void ws_spin(struct ws_task_run *run, u32 worker, u64 ns)
{
	s64 left = ns - run->surplus[worker].ns;
	u64 then = left > 0 ? ws_now_ns() : 0;

	/* The first gap counts twice, since the readings at the two ends take as long again. */
	for (u32 weight = 2; left > 0; weight = 1) {
		const u64 now = ws_now_ns();

		left -= weight * min_t(u64, now - then, run->longest_gap_ns);
		then = now;
	}
	run->surplus[worker].ns = -left;
}

/* Return false for a task that is not in the graph, has run already, or still has to wait. */
static __always_inline bool ws_task_starts(struct ws_task_context *context, u32 task, u64 step)
{
	struct ws_task_run *run = context->state;

	if (unlikely(task >= run->nr_nodes || (!step && READ_ONCE(run->waits[task])))) {
		WRITE_ONCE(run->misplaced, true);
		return false;
	}
	if (unlikely(step))
		return true;
	WRITE_ONCE(run->waits[task], WS_TASK_RAN);
	context->tally[0] += run->source.members ? run->source.members[task] : 1;
	return true;
}

/* Return true for the last task that @waits counts. As in a runtime, that one needs no atomic. */
static __always_inline bool ws_is_last(u64 *waits)
{
	/* Come after the other tasks. Pairs with their ws_atomic_add() here. */
	if (smp_load_acquire(waits) != 1)
		return !ws_atomic_add(waits, -1ULL);
	WRITE_ONCE(*waits, 0);
	return true;
}

/* The misses on the graph are ours and not the program's, so let them pass during the spin. */
static __always_inline void ws_prefetch_task(const struct ws_task_run *run, u32 task)
{
	ws_prefetch(&run->waits[task]);
	ws_prefetch(&run->costs[task]);
	ws_prefetch(&run->starts[task]);
}

static __always_inline void ws_tasks_task(struct ws_task_context *context,
					  const struct ws_task *queued)
{
	const struct ws_task rest = { { queued->word[0] + BIT(WS_TASK_BITS) } };
	const u32 task = queued->word[0] % BIT(WS_TASK_BITS);
	const u64 step = queued->word[0] >> WS_TASK_BITS;
	struct ws_task_run *run = context->state;
	u64 last_spin, edge, end;

	if (!ws_task_starts(context, task, step))
		return;
	last_spin = run->costs[task] / WS_STEP_NS;
	edge = run->starts[task];
	end = run->starts[task + 1];
	if (likely(step <= last_spin)) {
		const u64 ns = step < last_spin ? WS_STEP_NS : run->costs[task] % WS_STEP_NS;

		if (edge < end) {
			ws_prefetch_task(run, run->targets[edge]);
			ws_prefetch_task(run, run->targets[end - 1]);
		}
		if (!ws_skip_time(ns))
			ws_spin(run, context->worker->index, ns);
		ws_weigh(context, ns / WS_ORDINARY_TASK_NS + end - edge);
	}
	if (step < last_spin) {
		ws_suspend(context, &rest);
		return;
	}

	edge += (step - last_spin) * WS_STEP_EDGES;
	if (unlikely(end > edge + WS_STEP_EDGES)) {
		end = edge + WS_STEP_EDGES;
		ws_suspend(context, &rest);
	}
	for (; edge < end; edge++) {
		const u32 next = run->targets[edge];

		if (ws_is_last(&run->waits[next]))
			ws_push(context, &(struct ws_task){ { next } });
	}
}

WS_DEFINE_LOOPS(tasks, 1, ws_tasks_task, ANY_LEVEL);
WS_DEFINE_ITEM(tasks, 1, ws_tasks_task);

/* The state, and then a count of waits and room for a root for each task. */
static u64 ws_tasks_own_bytes(u64 workers, u64 tasks)
{
	return sizeof(struct ws_task_run) + workers * WS_ALIGN +
	       tasks * (sizeof(u64) + sizeof(u32));
}

static int ws_tasks_plan(const struct ws_job_params *params, const struct ws_graph *graph,
			 u64 *bytes, struct ws_error *error)
{
	if (params->shape.form == WS_TASKS_LOADED && (!graph || !graph->has_costs))
		return ws_fail(error, -EINVAL, "workload=tasks: no task graph is loaded; %s",
			       "give --tasks FILE, or use tasks:tree:N");
	*bytes = ws_task_graph_bytes(params, graph) +
		 ws_tasks_own_bytes(params->workers, ws_task_graph_tasks(params, graph));
	return 0;
}

/* The time of one reading of the clock, or its resolution if that is coarser. */
static u64 ws_usual_gap_ns(struct ws_job *job)
{
	u64 least = U32_MAX, then = ws_now_ns();

	for (u64 step = 1, gaps = 0; gaps < WS_GAPS_MEASURED && !ws_job_poll_at(job, step);
	     step++) {
		const u64 now = ws_now_ns();

		if (now != then)
			least = min_t(u64, least, now - then);
		gaps += now != then;
		then = now;
	}
	return least;
}

static int ws_tasks_setup(struct ws_job *job)
{
	struct ws_task_graph source;
	struct ws_task_run *run;
	const int err = ws_task_graph_build(&source, job);

	if (err)
		return err;
	run = ws_job_alloc(job, ws_tasks_own_bytes(job->params.workers, source.graph->nr_nodes),
			   "workload: join counters");
	if (!run)
		return -ENOMEM;
	run->source = source;
	run->costs = ws_graph_costs(source.graph);
	run->starts = ws_graph_starts(source.graph);
	run->targets = ws_graph_targets(source.graph);
	run->nr_nodes = source.graph->nr_nodes;
	run->waits = (u64 *)&run->surplus[job->params.workers];
	run->roots = (u32 *)&run->waits[run->nr_nodes];
	run->longest_gap_ns = WS_LONGEST_GAP * ws_usual_gap_ns(job);

	job->state = run;
	job->expected[0] = source.nr_tasks;
	job->expected_tasks = run->nr_nodes;
	if (job->shape->form == WS_TASKS_LOADED)
		job->backlog = run->nr_nodes;
	return ws_job_status(job);
}

static int ws_tasks_reset(struct ws_job *job)
{
	struct ws_task_run *run = job->state;

	ws_job_clear(job, run->waits, run->nr_nodes * sizeof(u64));
	for (u32 edge = 0; edge < run->starts[run->nr_nodes] && !ws_job_stopped(job, edge); edge++)
		run->waits[run->targets[edge]]++;
	run->nr_roots = 0;
	for (u32 task = 0; task < run->nr_nodes && !ws_job_stopped(job, task); task++) {
		if (!run->waits[task])
			run->roots[run->nr_roots++] = task;
	}
	return ws_job_status(job);
}

/* The tasks that wait for nothing are dealt out evenly. */
static void ws_tasks_seed(struct ws_worker *worker, u32 phase)
{
	const struct ws_task_run *run = worker->state;
	const u64 workers = worker->job->params.workers, count = run->nr_roots;
	const u64 end = DIV_ROUND_UP(count * (worker->index + 1), workers);

	for (u64 i = DIV_ROUND_UP(count * worker->index, workers); i < end; i++) {
		ws_seed(worker, &(struct ws_task){ { run->roots[i] } });
		if (!((i + 1) % WS_ROOT_STRETCH) && ws_worker_poll(worker, ws_now_ns()))
			return;
	}
}

static int ws_tasks_verify(struct ws_job *job, u64 answers[WS_MAX_ANSWERS], struct ws_error *error)
{
	const struct ws_task_run *run = job->state;

	if (run->misplaced)
		return ws_fail(error, -EILSEQ, "a task ran twice, or before one that it waits for");
	for (u32 task = 0; task < run->nr_nodes && !ws_job_stopped(job, task); task++) {
		if (run->waits[task] != WS_TASK_RAN)
			return ws_fail(error, -EILSEQ, "a task never ran, or was released twice");
	}
	return ws_job_status(job);
}

#define WS_TREE_COST(name, most, usual, meaning) WS_NUMBER_KEY(name, 0, most, usual, meaning)

/* The limits keep the work of the largest tree under WS_GRAPH_MAX_WORK_NS. */
static const struct ws_form ws_tasks_forms[] = {
	[WS_TASKS_LOADED] = {
		.meaning = "run the loaded graph of tasks, which have costs and wait for others",
		.traits = WS_USES_GRAPH,
	},
	[WS_TASKS_TREE] = {
		.name = "tree",
		.meaning = "fork in halves down to N leaves, and join the halves again",
		WS_ARG("N", COUNT, 1, WS_GRAPH_MAX_NODES / 4),
		WS_KEY_LIST(WS_TREE_COST("leaf_ns", 100000000, 1000, "the cost of a leaf"),
			    WS_TREE_COST("fork_ns", 10000000, 50, "the cost of a fork"),
			    WS_TREE_COST("join_ns", 10000000, 50, "the cost of a join"),
			    WS_TREE_COST("merge_ns", 1000000, 0,
					 "what each leaf below a join adds to its cost")),
	},
};

const struct ws_workload ws_tasks_workload = {
	.name = "tasks",
	.forms = ws_tasks_forms,
	.nr_forms = ARRAY_SIZE(ws_tasks_forms),
	.traits = WS_HAS_COSTS,
	.words = 1,
	.answers = { { .name = "tasks" } },
	.loops = &ws_tasks_loops,
	.item = ws_tasks_item,
	.plan = ws_tasks_plan,
	.setup = ws_tasks_setup,
	.reset = ws_tasks_reset,
	.seed = ws_tasks_seed,
	.verify = ws_tasks_verify,
};
