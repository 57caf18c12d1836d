// SPDX-License-Identifier: GPL-2.0
/* What any thread can learn by looking at the queues. */
#include "queues/survey.h"

#include "queues/global.h"
#include "queues/overflow.h"

u64 ws_queue_reachable(const struct ws_queue *queue)
{
	const struct ws_queue_set *set = queue->set;
	const u64 sealed = set->overflow == WS_OVERFLOW_SHARED ? ws_overflow_sealed(queue) : 0;

	return sealed + set->design->reachable(queue);
}

u64 ws_queue_backlog(const struct ws_queue *queue)
{
	return queue->set->design->length(queue) + ws_overflow_sealed(queue) +
	       ws_overflow_unsealed(queue);
}

u64 ws_queue_segments(const struct ws_queue *queue)
{
	const struct ws_queue_set *set = queue->set;

	return set->overflow == WS_OVERFLOW_SHARED ? ws_stack_depth(set->pool, queue->sealed) : 0;
}

/* A thief that takes a batch passes some of it on, so one is enough unless the design says. */
u64 ws_queue_steals(const struct ws_queue *queue)
{
	const struct ws_design *design = queue->set->design;
	const u64 segments = ws_queue_segments(queue);
	const u64 steals = (design->steals ?: design->reachable)(queue);

	return segments + (queue->set->steal_half && !design->steals ? !!steals : steals);
}

/* A single private task does not count, because its owner may be about to run it. */
bool ws_queue_hides_work(const struct ws_queue *queue)
{
	const struct ws_queue_set *set = queue->set;

	return ws_overflow_unsealed(queue) ||
	       (set->overflow != WS_OVERFLOW_SHARED && ws_overflow_sealed(queue)) ||
	       (set->design->hidden && set->design->hidden(queue) > 1);
}

bool ws_any_queue_has_work(const struct ws_queue_set *set)
{
	for (u32 i = 0; i < set->nr_queues; i++) {
		if (set->design->reachable(&set->queues[i]))
			return true;
	}
	return false;
}

u64 ws_unowned_length(const struct ws_queue_set *set)
{
	u64 length = set->global ? ws_global_length(set) : 0;

	for (u32 i = 0; i < set->nr_inboxes; i++)
		length += ws_inbox_design.length(&set->inboxes[i]);
	return length;
}

u64 ws_unowned_steals(const struct ws_queue_set *set)
{
	u64 steals = set->global ? min_t(u64, ws_global_length(set), set->nr_queues) : 0;

	for (u32 i = 0; i < set->nr_inboxes; i++)
		steals += DIV_ROUND_UP(ws_inbox_design.length(&set->inboxes[i]), WS_INBOX_BATCH);
	return steals;
}

u64 ws_unowned_left(const struct ws_queue_set *set, u32 thread)
{
	if (set->global)
		return thread ? 0 : ws_global_length(set) + set->global->dropped;
	if (set->nr_inboxes && thread >= set->nr_queues)
		return ws_inbox_design.length(&set->inboxes[thread - set->nr_queues]);
	return 0;
}
