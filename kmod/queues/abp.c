// SPDX-License-Identifier: GPL-2.0
/* The ABP deque's slow paths. abp.h describes it. */
#include "queues/abp.h"

/* Whether a store reaches all other CPUs at once. The model checker tries both answers. */
#ifndef ws_multi_copy_atomic
#if defined(__x86_64__) || defined(__aarch64__) || defined(__riscv)
#define ws_multi_copy_atomic() true
#else
#define ws_multi_copy_atomic() false
#endif
#endif

static void ws_abp_init(const struct ws_queue *queue, u64 origin)
{
	WRITE_ONCE(*queue->field[WS_ABP_BOTTOM], origin & queue->mask);
	WRITE_ONCE(*queue->field[WS_ABP_AGE], origin << 32 | (origin & queue->mask));
}

static u32 ws_abp_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	const u64 bottom = READ_ONCE(*queue->field[WS_ABP_BOTTOM]);
	const u64 room = ws_abp_room(bottom, queue->field[WS_ABP_AGE], queue->mask);
	const u32 fit = ws_queue_write(queue, bottom, room, tasks, count);

	if (fit)
		ws_abp_publish(queue->field[WS_ABP_BOTTOM], (bottom + fit) & queue->mask);
	return fit;
}

static enum ws_steal_outcome ws_abp_steal(const struct ws_queue *victim, const struct ws_queue *own,
					  struct ws_steal_result *stolen)
{
	u64 *age_at = victim->field[WS_ABP_AGE];
	const u64 age = READ_ONCE(*age_at);
	u64 bottom, next;

	if (ws_multi_copy_atomic()) {
		/* Read a bottom no older than this age. Pairs with smp_mb() in the pop. */
		smp_rmb();
	} else {
		/*
		 * Here another thief's CAS can reach us before the owner's store to bottom
		 * does, so the same guarantee takes a full barrier. Pairs with smp_mb() in
		 * ws_abp_loop_pop().
		 */
		smp_mb();
	}
	/* See the tasks below bottom. Pairs with the release in ws_abp_publish(). */
	bottom = smp_load_acquire(victim->field[WS_ABP_BOTTOM]);
	if (!ws_abp_size(bottom, age, victim->mask))
		return WS_STEAL_EMPTY;

	/* Read the task before the CAS, because the owner may reuse the slot once top has moved. */
	ws_slot_read(stolen->task.word, ws_queue_slot(victim, ws_abp_top(age)), victim->words);
	next = ws_abp_top(age) == victim->mask ? ws_abp_retag(age, 0) : age + 1;
	return cmpxchg(age_at, age, next) == age ? WS_STEAL_SUCCESS : WS_STEAL_CONTENDED;
}

static u64 ws_abp_length(const struct ws_queue *queue)
{
	const u64 age = READ_ONCE(*queue->field[WS_ABP_AGE]);

	return ws_abp_size(READ_ONCE(*queue->field[WS_ABP_BOTTOM]), age, queue->mask);
}

static const struct ws_field ws_abp_fields[] = {
	[WS_ABP_BOTTOM] = { "bottom", "owner", 1 },
	[WS_ABP_AGE] = { "age", "thieves", 1 },
};

const struct ws_design ws_abp_design = {
	.name = "abp",
	.meaning = "HotSpot's task queue: a tagged top, and a fence on each pop",
	.traits = WS_HAS_RING | WS_HAS_OVERFLOW,
	.fields = ws_abp_fields,
	.nr_fields = ARRAY_SIZE(ws_abp_fields),
	.init = ws_abp_init,
	.fill = ws_abp_fill,
	.steal = ws_abp_steal,
	.reachable = ws_abp_length,
	.length = ws_abp_length,
};
