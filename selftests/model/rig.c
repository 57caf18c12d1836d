// SPDX-License-Identifier: GPL-2.0
/* Drives the real queues as the engine does, and fails unless each task runs exactly once. */
#include "rig.h"

#include "queues/global.h"
#include "queues/overflow.h"
#include "queues/queue.h"

#define WS_RIG_INBOX WS_MODEL_THREADS
#define WS_RIG_QUEUES (WS_MODEL_THREADS + 1)

#define WS_LONGEST_NAP_NS (20 * NSEC_PER_MSEC)

/* The segments of a chunk that a scene can reach. */
#define WS_RIG_SEGMENTS (WS_MODEL_TASKS / WS_RIG_SEGMENT_TASKS)

/* The clock jumps this far at each look or steal. */
#define WS_RIG_TICK_NS (4 * NSEC_PER_USEC)
#define WS_RIG_PATIENT_LOOKS (WS_SPLIT_RESCUE_NS / WS_RIG_TICK_NS + 1)

static struct {
	struct ws_rig_plan plan;
	const struct ws_design *design;
	struct ws_queue_set set;
	struct ws_queue queues[WS_RIG_QUEUES];
	struct ws_worker workers[WS_RIG_QUEUES];
	struct ws_cursor cursors[WS_MODEL_THREADS]; /* kept from one push or pop to the next */
	struct ws_counters counters;
	struct ws_limits limits;
	struct ws_pool pool;
	struct ws_chunk chunk_table[WS_MODEL_THREADS];
	u32 nr_chunks;
	u32 nr_clusters;
	struct ws_global_queue global;
	u64 fields[WS_RIG_QUEUES * 2 * WS_MAX_FIELDS];
	u64 slots[WS_RIG_QUEUES][WS_RIG_MOST_SLOTS * WS_RIG_WORDS];
	u64 clock;
	bool ran_dry[WS_MODEL_THREADS]; /* a pop has failed, and nothing was added since */
	struct ws_ledger ledger;
} ws_rig;

static struct ws_segment ws_rig_chunks[WS_MODEL_THREADS][WS_RIG_SEGMENTS];

/* Stand-ins for the few functions of the platform and the limits that the queues call. */
void *ws_limits_alloc(struct ws_limits *limits, size_t bytes, int node)
{
	static struct ws_cluster clusters[WS_MODEL_THREADS];

	if (bytes == sizeof(*clusters))
		return memset(&clusters[ws_rig.nr_clusters++], 0, bytes);
	return ws_rig_chunks[ws_rig.nr_chunks++];
}

void *ws_limits_alloc_spare(struct ws_limits *limits, size_t bytes, int node)
{
	return NULL;
}

void ws_limits_stop(struct ws_limits *limits, const char *format, ...)
{
	ws_model_fail(format);
}

void ws_free(void *memory, size_t bytes)
{
}

bool ws_should_yield(void)
{
	return false;
}

void ws_yield(void)
{
}

void ws_signal_init(struct ws_signal *signal)
{
	signal->count = 0;
	ws_model_share(&signal->count, 1);
}

u32 ws_signal_read(const struct ws_signal *signal)
{
	/* Pairs with the addition in ws_signal_wake(). */
	return smp_load_acquire(&signal->count);
}

/* A long sleep never times out, so a lost wake-up shows as a schedule that does not end. */
void ws_signal_wait(struct ws_signal *signal, u32 seen, u64 timeout_ns)
{
	do
		ws_model_yield();
	while (timeout_ns > WS_LONGEST_NAP_NS && ws_signal_read(signal) == seen);
}

void ws_signal_wake(struct ws_signal *signal, int waiters)
{
	ws_atomic_add(&signal->count, 1);
}

static void ws_rig_init_pool(void)
{
	ws_rig.pool = (struct ws_pool){
		.chunks = ws_rig.chunk_table,
		.max_chunks = WS_MODEL_THREADS,
		.limits = &ws_rig.limits,
		/* The global queue's links take room too. */
		.capacity = WS_RIG_SEGMENT_TASKS << !!ws_rig.set.global,
		.nr_nodes = 1,
	};
	ws_model_share(&ws_rig.pool.nodes[0].free, 1);
	ws_model_share(&ws_rig.pool.nr_chunks, 1);
	for (u32 i = 0; i < WS_MODEL_THREADS * WS_RIG_SEGMENTS; i++) {
		u64 *link = &ws_rig_chunks[i / WS_RIG_SEGMENTS][i % WS_RIG_SEGMENTS].link;

		*link = 0;
		ws_model_share(link, 1);
	}
}

void ws_rig_init(const struct ws_rig_plan *plan)
{
	static const struct ws_thread owners[WS_RIG_QUEUES] = { { 0 }, { 1 }, { 2 } };
	struct ws_layout layout;

	memset(&ws_rig, 0, sizeof(ws_rig));
	ws_rig.plan = *plan;
	ws_rig.design = ws_designs[plan->design];
	ws_rig.set = (struct ws_queue_set){
		.design = ws_rig.design,
		.queues = ws_rig.queues,
		.inboxes = &ws_rig.queues[WS_RIG_INBOX],
		.nr_queues = WS_MODEL_THREADS,
		.steal_half = plan->steal_half && ws_rig.design->traits & WS_HAS_HALF,
		.global = ws_rig.design->traits & WS_HAS_GLOBAL ? &ws_rig.global : NULL,
		.fenced = plan->fenced,
		.rescue_ns = !plan->never_rescues,
		.heartbeat_ns = 3 * WS_RIG_TICK_NS,
		.pool = &ws_rig.pool,
	};
	ws_layout_init(&layout, ws_rig.fields, 0, false);
	for (u32 i = 0; i < WS_RIG_QUEUES; i++) {
		const struct ws_design *design = i == WS_RIG_INBOX ? &ws_inbox_design :
								     ws_rig.design;
		struct ws_queue *queue = &ws_rig.queues[i];

		*queue = (struct ws_queue){
			.slots = ws_rig.slots[i],
			.mask = plan->slots - 1,
			.words = WS_RIG_WORDS,
			.index = i,
			.set = &ws_rig.set,
			.owner = plan->fenced ? NULL : &owners[i],
			.overflow = &ws_rig.workers[i].overflow,
			.counters = &ws_rig.counters,
		};
		ws_rig.workers[i].queue = queue;
		ws_rig.workers[i].index = i;
		queue->overflow->cache = (struct ws_segment_cache){ .pool = &ws_rig.pool,
								    .counters = &ws_rig.counters };
		ws_layout_add(&layout, queue, design, true);
		design->init(queue, plan->origin);
		*queue->sealed = plan->origin << 32;
		ws_model_share(queue->slots, (size_t)plan->slots * WS_RIG_WORDS);
	}
	ws_model_share(ws_rig.fields, layout.size / sizeof(u64));
	if (ws_rig.set.global) {
		ws_model_share(&ws_rig.global.lock.lock, 1);
		ws_model_share(&ws_rig.global.lock.nr_sleepers, 1);
		ws_mutex_init(&ws_rig.global.lock);
		ws_model_share(&ws_rig.global.length, 1);
	}
	ws_rig_init_pool();
}

bool ws_rig_is_locked(void)
{
	for (u32 i = 0; ws_rig.design == &ws_locked_design && i < WS_MODEL_THREADS; i++) {
		if (*ws_rig.queues[i].field[WS_LOCKED_LOCK])
			return true;
	}
	return ws_rig.global.lock.lock;
}

struct ws_queue_set *ws_rig_set(void)
{
	return &ws_rig.set;
}

struct ws_worker *ws_rig_worker(u32 who)
{
	return &ws_rig.workers[who];
}

/* The next task. It is entered in the ledger when it is about to be pushed. */
static struct ws_task ws_rig_make(void)
{
	struct ws_ledger *ledger = &ws_rig.ledger;
	u64 number;

	do
		number = ++ledger->made;
	while (ledger->waiting[number % WS_MODEL_TASKS]);
	ledger->waiting[number % WS_MODEL_TASKS] = number;
	ledger->pending++;
	ws_model_write_payload(number % WS_MODEL_TASKS);
	return (struct ws_task){ { number, ~number } };
}

static void ws_rig_run(const u64 *task)
{
	u64 *waiting = &ws_rig.ledger.waiting[task[0] % WS_MODEL_TASKS];

	if (!task[0] || task[1] != ~task[0]) {
		ws_model_fail("a torn or unwritten task ran");
	} else if (*waiting != task[0]) {
		ws_model_fail("a task ran twice");
	} else {
		*waiting = 0;
		ws_rig.ledger.pending--;
		ws_model_read_payload(task[0] % WS_MODEL_TASKS);
	}
}

/* clang-format off */
#define WS_RIG_CASE(name, result, call, ...)				\
	case WS_DESIGN_##name:						\
		if (!cursor->queue)					\
			ws_##name##_loop_open(cursor, queue);		\
		result = ws_##name##_loop_##call(cursor, __VA_ARGS__);	\
		break;

#define WS_RIG_CALL(...)				\
	switch (ws_rig.plan.design) {			\
	WS_DESIGNS(WS_RIG_CASE, __VA_ARGS__)		\
	default:					\
		break;					\
	}
/* clang-format on */

/* As in the engine, a cursor is opened again only after a fill or a steal. */
static void ws_rig_close_cursor(u32 who)
{
	ws_rig.cursors[who].queue = NULL;
}

void ws_rig_push(u32 who)
{
	const struct ws_queue *queue = &ws_rig.queues[who];
	struct ws_cursor *cursor = &ws_rig.cursors[who];
	const struct ws_task task = ws_rig_make();
	bool pushed = false;

	ws_rig.ran_dry[who] = false;
	if (ws_rig.design->tick)
		ws_rig.design->tick(queue, ws_rig.clock + task.word[0] * WS_RIG_TICK_NS, false);
	WS_RIG_CALL(pushed, push, &task, WS_RIG_WORDS)
	ws_rig.ledger.spills += !pushed;
	if (!pushed && !ws_overflow_push(queue, &task))
		ws_model_fail("a spill failed");
}

static bool ws_rig_unspill(const struct ws_queue *queue, struct ws_task *task)
{
	if (!ws_overflow_pop(queue, task))
		return false;
	ws_overflow_pour(queue, ws_rig.design);
	ws_rig_close_cursor(queue->index);
	return true;
}

bool ws_rig_pop(u32 who)
{
	const struct ws_queue *queue = &ws_rig.queues[who];
	struct ws_cursor *cursor = &ws_rig.cursors[who];
	enum ws_pop_outcome popped = WS_POP_EMPTY;
	struct ws_steal_result stolen = {};
	struct ws_task task;

	WS_RIG_CALL(popped, pop, &task, WS_RIG_WORDS, &stolen)
	if (popped == WS_POP_EMPTY && !ws_rig_unspill(queue, &task)) {
		ws_rig.ran_dry[who] = true;
		return false;
	}
	/* Others may have added to a global queue since. */
	if (ws_rig.ran_dry[who] && !ws_rig.set.global)
		ws_model_fail("a pop failed, and left a task behind");
	ws_rig_run(task.word);
	return true;
}

void ws_rig_drain(u32 who)
{
	while (ws_rig_pop(who))
		;
}

/* The clock jumps at each call, so a thief has always waited long enough to rescue tasks. */
static struct ws_steal_result ws_rig_stolen(void)
{
	ws_rig.clock += WS_RIG_TICK_NS;
	return (struct ws_steal_result){ .now = ws_rig.clock };
}

static void ws_rig_arrive(u32 who, const struct ws_task *task)
{
	ws_rig.ran_dry[who] = false;
	ws_rig_close_cursor(who);
	ws_rig_run(task->word);
}

void ws_rig_run_stolen(u32 who)
{
	struct ws_worker *worker = &ws_rig.workers[who];

	/* A search that saw tasks in the global queue leaves them to the next pop. */
	ws_rig.ran_dry[who] = false;
	if (worker->holding)
		ws_rig_arrive(who, &worker->held);
	worker->holding = false;
}

bool ws_rig_steal(u32 who, u32 victim)
{
	const struct ws_queue *own = &ws_rig.queues[who], *other = &ws_rig.queues[victim];
	enum ws_steal_outcome outcome = ws_overflow_steal(other, own);
	struct ws_steal_result stolen = ws_rig_stolen();

	if (outcome == WS_STEAL_SUCCESS)
		ws_rig_unspill(own, &stolen.task);
	else
		outcome = ws_rig.design->steal(other, own, &stolen);
	ws_rig.ledger.rescues += !!stolen.rescued;
	if (outcome != WS_STEAL_SUCCESS)
		return false;
	ws_rig_arrive(who, &stolen.task);
	return true;
}

u64 ws_rig_look(u32 victim)
{
	const struct ws_queue *queue = &ws_rig.queues[victim];
	const u64 tasks = ws_overflow_sealed(queue) + ws_rig.design->reachable(queue);
	struct ws_steal_result stolen = ws_rig_stolen();

	if (!tasks && ws_rig.design->ask)
		ws_rig.design->ask(queue, &stolen);
	ws_rig.ledger.rescues += !!stolen.rescued;
	return tasks;
}

bool ws_rig_submit(void)
{
	const struct ws_task task = ws_rig_make();

	if (ws_inbox_push(&ws_rig.queues[WS_RIG_INBOX], &task))
		return true;
	ws_rig_run(task.word);
	return false;
}

bool ws_rig_collect(void)
{
	u64 tasks[WS_RIG_MOST_SLOTS][WS_RIG_WORDS];
	const u32 count = ws_inbox_take(&ws_rig.queues[WS_RIG_INBOX], tasks[0], WS_RIG_MOST_SLOTS);

	for (u32 i = 0; i < count; i++)
		ws_rig_run(tasks[i]);
	return count;
}

u64 ws_rig_inbox_length(void)
{
	return ws_inbox_design.length(&ws_rig.queues[WS_RIG_INBOX]);
}

bool ws_rig_multi_copy_atomic(void)
{
	return ws_rig.plan.multi_copy_atomic;
}

const struct ws_ledger *ws_rig_ledger(void)
{
	return &ws_rig.ledger;
}

/* Whatever became of earlier requests, a thief that keeps asking gets work from a busy owner. */
static void ws_rig_expect_answer(void)
{
	for (u32 looks = 0; looks < WS_RIG_PATIENT_LOOKS; looks++)
		ws_rig_look(0);
	ws_rig_push(0);
	ws_rig_push(0);
	if (!ws_rig_look(0))
		ws_model_fail("a request was lost, and never repeated");
}

void ws_rig_finish(void)
{
	if (ws_rig.plan.never_rescues)
		ws_rig_expect_answer();
	while (ws_rig_collect())
		;
	for (u32 who = 0; who < WS_MODEL_THREADS; who++)
		ws_rig_drain(who);
	if (ws_rig.ledger.pending)
		ws_model_fail("a task was lost");
}
