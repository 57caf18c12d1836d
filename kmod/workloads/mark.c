// SPDX-License-Identifier: GPL-2.0
/*
 * Marking everything that a root reaches in a graph, as a collector marks a heap.
 *
 * A task is an edge and the node that it leads to. In depth-first order, a scan queues each
 * edge whose node looks unmarked, and the task claims the node. In breadth-first order, the
 * scan claims the node, and queues it only if the claim succeeded.
 */
#include "workloads/mark_bits.h"
#include "workloads/scan.h"
#include "workloads/table.h"

/* A task scans at most this many edges, since each may miss the cache. */
#define WS_MARK_STEP 128

/* Roots that a worker queues between two looks at the clock. */
#define WS_MARK_ROOT_STRETCH 4096

enum ws_mark_form {
	WS_MARK_LOADED,
	WS_MARK_TREE,
	WS_MARK_RANDOM
};

struct ws_marking {
	struct ws_mark_bits marks;
	u64 nr_bits;
	u32 *starts; /* as in struct ws_graph */
	u32 *targets;
	struct ws_chunking chunking;
	bool breadth;
	const struct ws_graph *heap; /* NULL unless the graph is one */
	const u32 *roots;	     /* the heap's, or else @root alone */
	u32 nr_roots;
	u32 root;
	u32 nr_nodes;
	u32 *stack; /* for the sequential version; it can hold every node */
};

/*
 * Return the edges that @task must scan. There are none if another task claimed the node
 * first. If the node has very many, some or all are queued as an array task instead.
 */
static __always_inline struct ws_range ws_mark_open(struct ws_task_context *context,
						    const struct ws_mark_bits *marks,
						    const struct ws_task *task)
{
	const struct ws_marking *marking = context->state;
	const u32 node = task->word[0];
	struct ws_range edges;

	if (unlikely(ws_is_scan(task)))
		return ws_scan_resume(context, task, &marking->chunking);
	if (!marking->breadth && !ws_mark_claim(marks, node, true))
		return (struct ws_range){};
	context->tally[0]++;
	edges = (struct ws_range){ marking->starts[node], marking->starts[node + 1] };
	if (likely(edges.to - edges.from < marking->chunking.shortest) ||
	    (marking->heap && !ws_graph_is_array(marking->heap, node)))
		return edges;
	return ws_scan_start(context, edges, &marking->chunking);
}

/*
 * Pop the next task that has anything to do, and prefetch its edges. An array task is left in
 * the queue. If it ran early, the children of each chunk would bury those of the chunk before.
 */
static __always_inline bool ws_mark_look_ahead(struct ws_task_context *context,
					       const struct ws_mark_bits *marks,
					       struct ws_task *task)
{
	const struct ws_marking *marking = context->state;

	while (ws_pop_ahead(context, task, WS_SCAN_CHUNK)) {
		u32 node = task->word[0];

		if (unlikely(ws_is_scan(task)))
			return true;
		if (marking->breadth || !ws_mark_is_set(marks, node)) {
			ws_prefetch(&marking->targets[marking->starts[node]]);
			return true;
		}
	}
	return false;
}

/*
 * Finding a node's edges is one cache miss and reading them is another, and the CPU cannot run
 * ahead past the atomic claim. So we prefetch, as collectors do. The first prefetch starts
 * when the node is pushed, and the second just before the preceding task is scanned.
 */
static __always_inline void ws_mark_scan(struct ws_task_context *context,
					 const struct ws_mark_bits marks,
					 const struct ws_task *first)
{
	const struct ws_marking *marking = context->state;
	const u32 *starts = marking->starts, *targets = marking->targets;
	const bool breadth = marking->breadth;
	struct ws_task task = *first;
	bool ahead;

	do {
		const bool in_array = ws_is_scan(&task);
		struct ws_range edges = ws_mark_open(context, &marks, &task);

		ws_scan_bound(context, &edges, WS_MARK_STEP);
		/* The next task would be the rest of this array, which is queued for thieves. */
		ahead = likely(!in_array) && ws_mark_look_ahead(context, &marks, &task);
		for (u64 edge = edges.from; edge < edges.to; edge++) {
			u32 node = targets[edge];

			if (breadth ? !ws_mark_claim(&marks, node, true) :
				      ws_mark_is_set(&marks, node))
				continue;
			ws_prefetch(&starts[node]);
			ws_push(context, &(struct ws_task){ { (edge + 1) << 32 | node } });
		}
	} while (ahead);
}

/* Each layout of the bits has its own copy of the scan, since a test for each edge costs 10%. */
static __always_inline void ws_mark_task(struct ws_task_context *context,
					 const struct ws_task *task)
{
	const struct ws_marking *marking = context->state;

	if (marking->marks.firsts)
		ws_mark_scan(context, marking->marks, task);
	else
		ws_mark_scan(context, ws_mark_by_node(&marking->marks), task);
}

WS_DEFINE_LOOPS(mark, 1, ws_mark_task, ANY_LEVEL);

static size_t ws_mark_words(u64 nr_bits)
{
	return DIV_ROUND_UP(nr_bits, 64);
}

static int ws_mark_reset(struct ws_job *job)
{
	struct ws_marking *marking = job->state;

	ws_job_clear(job, marking->marks.words, ws_mark_words(marking->nr_bits) * sizeof(u64));
	return ws_job_status(job);
}

/* This prefetches as the workers do. Otherwise their speed-up would look better than it is. */
static __always_inline int ws_mark_alone(struct ws_job *job, const struct ws_mark_bits marks,
					 u64 answers[WS_MAX_ANSWERS])
{
	const struct ws_marking *marking = job->state;
	const u32 *starts = marking->starts, *targets = marking->targets;
	struct ws_mark_stack stack = ws_mark_stack_in(marking->stack);
	u64 reached = 0, steps = 0;
	u32 from;

	for (u32 i = 0; i < marking->nr_roots; i++) {
		if (ws_mark_claim(&marks, marking->roots[i], false))
			ws_mark_stack_push(&stack, marking->roots[i]);
		if (ws_job_stopped(job, i))
			return -EINTR;
	}
	while (ws_mark_stack_pop(&stack, &from)) {
		const u32 end = starts[from + 1];

		if (stack.ahead)
			ws_prefetch(&targets[starts[stack.next]]);
		reached++;
		for (u32 edge = starts[from]; edge < end; edge++) {
			u32 node = targets[edge];

			if (ws_mark_claim(&marks, node, false)) {
				ws_prefetch(&starts[node]);
				ws_mark_stack_push(&stack, node);
			}
			if (ws_job_stopped(job, steps++))
				return -EINTR;
		}
		if (ws_job_stopped(job, reached))
			return -EINTR;
	}
	answers[0] = reached;
	return 0;
}

static int ws_mark_sequential(struct ws_job *job, u64 answers[WS_MAX_ANSWERS])
{
	const struct ws_marking *marking = job->state;

	if (marking->marks.firsts)
		return ws_mark_alone(job, marking->marks, answers);
	return ws_mark_alone(job, ws_mark_by_node(&marking->marks), answers);
}

/* A complete tree whose nodes lie in random order, so that no prefetcher can follow it. */
static void ws_mark_grow_tree(struct ws_job *job, struct ws_marking *marking, u64 degree)
{
	u32 count = marking->nr_nodes, *starts = marking->starts;
	u32 *by_level = marking->stack;

	ws_job_shuffle(job, by_level, 0, count);
	marking->root = by_level[0];
	for (u32 edge = 0; edge < count - 1 && !ws_job_stopped(job, edge); edge++)
		starts[by_level[edge / degree] + 1]++;
	for (u32 node = 0; node < count && !ws_job_stopped(job, node); node++)
		starts[node + 1] += starts[node];
	for (u32 edge = 0; edge < count - 1 && !ws_job_stopped(job, edge); edge++) {
		u32 parent = by_level[edge / degree];

		marking->targets[starts[parent] + edge % degree] = by_level[edge + 1];
	}
}

static void ws_mark_grow_random(struct ws_job *job, struct ws_marking *marking, u32 degree)
{
	const u32 count = marking->nr_nodes;
	u64 random = job->params.seed;

	for (u32 node = 0; node <= count && !ws_job_stopped(job, node); node++)
		marking->starts[node] = node * degree;
	for (u32 edge = 0; edge < count * degree && !ws_job_stopped(job, edge); edge++)
		marking->targets[edge] = ws_random_below(&random, count);
}

static bool ws_mark_is_heap(const struct ws_shape *shape, const struct ws_graph *graph)
{
	return shape->form == WS_MARK_LOADED && graph->nr_roots;
}

static u64 ws_mark_nodes(const struct ws_shape *shape, const struct ws_graph *graph)
{
	return shape->form == WS_MARK_LOADED ? graph->nr_nodes : shape->arg;
}

static u64 ws_mark_edges(const struct ws_shape *shape, const struct ws_graph *graph)
{
	if (shape->form == WS_MARK_LOADED)
		return graph->nr_edges;
	return shape->form == WS_MARK_TREE ? shape->arg - 1 : shape->arg * shape->key[0];
}

/* No node has more edges than this. */
static u64 ws_mark_most_edges(const struct ws_shape *shape, const struct ws_graph *graph)
{
	return shape->form == WS_MARK_LOADED ? graph->nr_edges : shape->key[0];
}

/* Workers write the marks, so keep them off the cache lines of the state that all workers read. */
#define WS_MARK_HEAD ALIGN(sizeof(struct ws_marking), WS_ALIGN)

/* Return the size of the state, the marks and the stack together. */
static size_t ws_mark_own_bytes(u64 nr_nodes, u64 nr_bits)
{
	return WS_MARK_HEAD + ws_mark_words(nr_bits) * sizeof(u64) + nr_nodes * sizeof(u32);
}

static size_t ws_mark_generated_bytes(const struct ws_shape *shape)
{
	return (shape->arg + 1 + ws_mark_edges(shape, NULL)) * sizeof(u32);
}

static int ws_mark_plan(const struct ws_job_params *params, const struct ws_graph *graph,
			u64 *bytes, struct ws_error *error)
{
	const struct ws_shape *shape = &params->shape;
	u64 nr_nodes;
	u32 root;

	if (shape->form == WS_MARK_LOADED && (!graph || graph->has_costs))
		return ws_fail(error, -EINVAL, "workload=mark: no graph is loaded; %s",
			       "give --graph FILE, or use mark:tree:N or mark:random:N");
	nr_nodes = ws_mark_nodes(shape, graph);
	if (ws_mark_is_heap(shape, graph))
		*bytes = ws_mark_own_bytes(nr_nodes, ws_mark_count_bits(graph)) +
			 ws_mark_table_bytes(graph);
	else
		*bytes = ws_mark_own_bytes(nr_nodes, nr_nodes);
	*bytes += ws_chunking_bytes(params, ws_mark_edges(shape, graph),
				    ws_mark_most_edges(shape, graph));
	if (shape->form == WS_MARK_LOADED)
		return ws_graph_find_root(graph, params->root, &root, error);
	if (ws_mark_edges(shape, graph) > WS_GRAPH_MAX_EDGES)
		return ws_fail(error, -EINVAL,
			       "workload=mark:random: N times degree must be at most %uM",
			       WS_GRAPH_MAX_EDGES >> 20);
	*bytes += ws_mark_generated_bytes(shape);
	return 0;
}

static int ws_mark_build(struct ws_job *job, struct ws_marking *marking)
{
	const struct ws_shape *shape = job->shape;
	struct ws_error unused; /* plan() found the root */

	marking->roots = &marking->root;
	marking->nr_roots = 1;
	if (ws_mark_is_heap(shape, job->graph)) {
		marking->heap = job->graph;
		if (job->params.root == WS_UNKNOWN) {
			marking->roots = ws_graph_roots(job->graph);
			marking->nr_roots = job->graph->nr_roots;
		}
	}
	if (shape->form == WS_MARK_LOADED) {
		marking->starts = ws_graph_starts(job->graph);
		marking->targets = ws_graph_targets(job->graph);
		return ws_graph_find_root(job->graph, job->params.root, &marking->root, &unused);
	}
	marking->starts = ws_job_alloc(job, ws_mark_generated_bytes(shape), "workload: graph");
	if (!marking->starts)
		return -ENOMEM;
	marking->targets = marking->starts + marking->nr_nodes + 1;
	if (shape->form == WS_MARK_TREE)
		ws_mark_grow_tree(job, marking, shape->key[0]);
	else
		ws_mark_grow_random(job, marking, shape->key[0]);
	return ws_job_status(job);
}

/*
 * In depth-first order, how often a node is queued depends on timing, unless the graph is a
 * tree. The number of tasks is then not checked.
 */
static void ws_mark_expect_tasks(struct ws_job *job, const struct ws_marking *marking)
{
	u64 degree = job->shape->key[0], edges = marking->nr_nodes - 1;

	if (marking->breadth)
		job->expected_tasks = job->expected[0];
	else if (job->shape->form == WS_MARK_TREE)
		job->expected_tasks = marking->nr_nodes +
				      edges / degree * ws_chunk_count(&marking->chunking, degree) +
				      ws_chunk_count(&marking->chunking, edges % degree);
}

/* Allocate the state, with its marks and its stack. */
static struct ws_marking *ws_mark_alloc(struct ws_job *job, u32 nr_nodes)
{
	struct ws_mark_bits marks = {};
	struct ws_marking *marking;
	u64 nr_bits = nr_nodes;

	if (ws_mark_is_heap(job->shape, job->graph)) {
		u64 *table = ws_job_alloc(job, ws_mark_table_bytes(job->graph),
					  "workload: address table");

		if (!table)
			return NULL;
		nr_bits = ws_mark_place_bits(&marks, job->graph, table);
	}
	marking = ws_job_alloc(job, ws_mark_own_bytes(nr_nodes, nr_bits), "workload: mark bits");
	if (!marking)
		return NULL;
	marks.words = (u64 *)((char *)marking + WS_MARK_HEAD);
	marking->marks = marks;
	marking->nr_bits = nr_bits;
	marking->stack = (u32 *)(marks.words + ws_mark_words(nr_bits));
	return marking;
}

static int ws_mark_setup(struct ws_job *job)
{
	u32 nr_nodes = ws_mark_nodes(job->shape, job->graph);
	struct ws_marking *marking = ws_mark_alloc(job, nr_nodes);
	int err;

	if (!marking)
		return -ENOMEM;
	marking->breadth = job->params.order == WS_ORDER_BREADTH;
	marking->nr_nodes = nr_nodes;
	job->state = marking;

	if (job->shape->form != WS_MARK_TREE)
		job->backlog = nr_nodes;

	err = ws_chunking_setup(&marking->chunking, job, ws_mark_edges(job->shape, job->graph),
				ws_mark_most_edges(job->shape, job->graph));
	if (!err)
		err = ws_mark_build(job, marking) ?: ws_mark_sequential(job, job->expected);
	if (!err)
		ws_mark_expect_tasks(job, marking);
	return err;
}

/* Each worker queues its own stretch of the roots, as a collector's threads do. */
static void ws_mark_seed(struct ws_worker *worker, u32 phase)
{
	const struct ws_marking *marking = worker->state;
	const u64 workers = worker->job->params.workers, count = marking->nr_roots;
	const u64 end = DIV_ROUND_UP(count * (worker->index + 1), workers);

	for (u64 i = DIV_ROUND_UP(count * worker->index, workers); i < end; i++) {
		const u32 root = marking->roots[i];

		if (!marking->breadth || ws_mark_claim(&marking->marks, root, true))
			ws_seed(worker, &(struct ws_task){ { root } });
		if (!((i + 1) % WS_MARK_ROOT_STRETCH) && ws_worker_poll(worker, ws_now_ns()))
			return;
	}
}

#define WS_MARK_DEGREE(usual, meaning) WS_COUNT_KEY("degree", 1, WS_GRAPH_MAX_NODES, usual, meaning)

static const struct ws_form ws_mark_forms[] = {
	[WS_MARK_LOADED] = {
		.meaning = "mark what the root reaches in the loaded graph",
		.traits = WS_USES_GRAPH | WS_USES_ROOT,
	},
	[WS_MARK_TREE] = {
		.name = "tree",
		.meaning = "mark a complete tree of N nodes, scattered in memory",
		WS_ARG("N", COUNT, 1, WS_GRAPH_MAX_NODES),
		WS_KEY_LIST(WS_MARK_DEGREE(2, "children of each inner node")),
	},
	[WS_MARK_RANDOM] = {
		.name = "random",
		.meaning = "mark a graph of N nodes whose edges lead anywhere",
		WS_ARG("N", COUNT, 1, WS_GRAPH_MAX_NODES),
		WS_KEY_LIST(WS_MARK_DEGREE(4, "edges from each node")),
	},
};

const struct ws_workload ws_mark_workload = {
	.name = "mark",
	.forms = ws_mark_forms,
	.nr_forms = ARRAY_SIZE(ws_mark_forms),
	.traits = WS_USES_CHUNK | WS_USES_ORDER,
	.words = 1,
	.groups = BIT(WS_GROUP_CHUNK),
	.chunk_bit = WS_SCAN_CHUNK,
	.answers = { { .name = "reachable" } },
	.loops = &ws_mark_loops,
	.plan = ws_mark_plan,
	.setup = ws_mark_setup,
	.reset = ws_mark_reset,
	.sequential = ws_mark_sequential,
	.seed = ws_mark_seed,
};
