/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A built-in design, as the subject of a check. The includer has included its source, and defines
 * WS_SUBJECT(name) to give ws_DESIGN_name, and WS_SUBJECT_MISSES if its pop can miss a task.
 */
#ifndef WS_DESIGN_SUBJECT_H
#define WS_DESIGN_SUBJECT_H

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "queues/global.c"
#include "queues/layout.c"
#include "queues/lock.c"
#include "queues/overflow.c"
#include "queues/pool.c"
#include "queues/ring.c"
/* NOLINTEND(bugprone-suspicious-include) */

/* Small segments fill up within a short script. */
#define WS_SUBJECT_SEGMENT_TASKS 2
#define WS_SUBJECT_CHUNKS (2 * WS_CHECK_THREADS)

static struct {
	struct ws_queue_set set;
	struct ws_queue queues[WS_CHECK_THREADS];
	struct ws_overflow lists[WS_CHECK_THREADS];
	struct ws_counters counters[WS_CHECK_THREADS];
	struct ws_thread threads[WS_CHECK_THREADS];
	u64 clocks[WS_CHECK_THREADS];
	u64 fields[WS_CHECK_THREADS][8 * WS_MAX_FIELDS];
	u64 slots[WS_CHECK_THREADS][WS_CHECK_MOST_SLOTS * WS_CHECK_WORDS];
	struct ws_global_queue global;
	struct ws_limits limits;
	struct ws_pool pool;
	struct ws_chunk chunk_table[WS_SUBJECT_CHUNKS];
	u64 nr_chunks;
} ws_state;

static struct ws_segment ws_chunks[WS_SUBJECT_CHUNKS][WS_CHUNK_SEGMENTS];
static struct ws_part ws_parts[WS_CHECK_THREADS * (WS_MAX_FIELDS + 1) + 3];

/* Stand-ins for the few functions of the platform and the limits that the queues call. */
void *ws_limits_alloc(struct ws_limits *limits, size_t bytes, int node)
{
	return ws_chunks[__atomic_fetch_add(&ws_state.nr_chunks, 1, __ATOMIC_RELAXED)];
}

void ws_free(void *memory, size_t bytes)
{
}

void ws_limits_stop(struct ws_limits *limits, const char *format, ...)
{
}

bool ws_should_yield(void)
{
	return false;
}

void ws_yield(void)
{
}

u64 ws_now_ns(void)
{
	return 1;
}

/* A wait may end early, so these may do nothing. */
void ws_signal_init(struct ws_signal *signal)
{
}

u32 ws_signal_read(const struct ws_signal *signal)
{
	return 0;
}

void ws_signal_wait(struct ws_signal *signal, u32 seen, u64 timeout_ns)
{
}

void ws_signal_wake(struct ws_signal *signal, int waiters)
{
}

static struct ws_part *ws_subject_init_queue(u32 i, u32 slots, struct ws_part *part)
{
	const struct ws_design *design = ws_state.set.design;
	const size_t task = WS_CHECK_WORDS * sizeof(u64);
	struct ws_queue *queue = &ws_state.queues[i];
	struct ws_layout layout;

	ws_state.threads[i].index = i;
	ws_state.lists[i].cache.pool = &ws_state.pool;
	ws_state.lists[i].cache.counters = &ws_state.counters[i];
	*queue = (struct ws_queue){
		.slots = ws_state.slots[i],
		.mask = slots - 1,
		.words = WS_CHECK_WORDS,
		.index = i,
		.set = &ws_state.set,
		.owner = &ws_state.threads[i],
		.overflow = &ws_state.lists[i],
		.counters = &ws_state.counters[i],
	};
	ws_layout_init(&layout, ws_state.fields[i], 0, false);
	ws_layout_add(&layout, queue, design, true);
	for (u32 f = 0; f < design->nr_fields; f++)
		*part++ = (struct ws_part){ design->fields[f].name, queue->field[f],
					    design->fields[f].words * sizeof(u64), 0, i };
	*part++ = (struct ws_part){ "slots", queue->slots, slots * task, task, i };
	return part;
}

static void ws_subject_init(unsigned int slots, u64 origin)
{
	const struct ws_design *design = &WS_SUBJECT(design);
	struct ws_part *part = ws_parts;

	ws_state.limits.limit_bytes = 1 << 30;
	ws_state.pool.chunks = ws_state.chunk_table;
	ws_state.pool.max_chunks = WS_SUBJECT_CHUNKS;
	ws_state.pool.limits = &ws_state.limits;
	ws_state.pool.capacity = WS_SUBJECT_SEGMENT_TASKS;
	ws_state.pool.nr_nodes = 1;
	ws_state.set = (struct ws_queue_set){
		.design = design,
		.queues = ws_state.queues,
		.nr_queues = WS_CHECK_THREADS,
		.steal_half = design->traits & WS_HAS_HALF,
		.global = design->traits & WS_HAS_GLOBAL ? &ws_state.global : NULL,
		.rescue_ns = 1,
		.heartbeat_ns = 2,
		.seed = origin,
		.pool = &ws_state.pool,
	};
	for (u32 i = 0; i < WS_CHECK_THREADS; i++)
		part = ws_subject_init_queue(i, slots, part);
	*part++ = (struct ws_part){ "global_queue", &ws_state.global, sizeof(ws_state.global) };
	*part = (struct ws_part){ "segment", ws_chunks, sizeof(ws_chunks), sizeof(**ws_chunks) };
	for (u32 i = 0; i < WS_CHECK_THREADS; i++)
		design->init(&ws_state.queues[i], origin);
}

static bool ws_subject_push(unsigned int thread, const u64 *words)
{
	const struct ws_task task = { { words[0], words[1] } };
	struct ws_cursor cursor;

	if (WS_SUBJECT(design).tick)
		WS_SUBJECT(design).tick(&ws_state.queues[thread], ws_state.clocks[thread]++, false);
	WS_SUBJECT(loop_open)(&cursor, &ws_state.queues[thread]);
	return WS_SUBJECT(loop_push)(&cursor, &task, WS_CHECK_WORDS);
}

static bool ws_subject_pop(unsigned int thread, u64 *words)
{
	struct ws_steal_result stolen = {};
	struct ws_cursor cursor;
	struct ws_task task;

	WS_SUBJECT(loop_open)(&cursor, &ws_state.queues[thread]);
	if (WS_SUBJECT(loop_pop)(&cursor, &task, WS_CHECK_WORDS, &stolen) == WS_POP_EMPTY)
		return false;
	ws_task_copy(words, task.word, WS_CHECK_WORDS);
	return true;
}

/* A thief's clock jumps at each try, so it soon has waited long enough to rescue tasks. */
static u64 ws_subject_steal(unsigned int thread, unsigned int victim, bool batch, u64 *words)
{
	struct ws_steal_result stolen = { .now = ws_state.clocks[thread] += 4 * NSEC_PER_USEC };
	const struct ws_design *design = &WS_SUBJECT(design);
	const struct ws_queue *own = &ws_state.queues[thread];
	const enum ws_steal_outcome outcome =
		design->search ? design->search(own, &stolen) :
				 design->steal(&ws_state.queues[victim], own, &stolen);

	ws_task_copy(words, stolen.task.word, WS_CHECK_WORDS);
	return outcome == WS_STEAL_SUCCESS;
}

static u64 ws_subject_size(unsigned int thread)
{
	return WS_SUBJECT(design).length(&ws_state.queues[thread]);
}

const struct ws_subject wsbench_subject = {
	.init = ws_subject_init,
	.push = ws_subject_push,
	.pop = ws_subject_pop,
	.steal = ws_subject_steal,
	.size = ws_subject_size,
	.words = WS_CHECK_WORDS,
	.parts = ws_parts,
	.built_in = true,
	.pop_may_miss = WS_SUBJECT_MISSES,
};

#endif
