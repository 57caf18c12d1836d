// SPDX-License-Identifier: GPL-2.0
/* What the engine asks of the split queue, beyond the hot loop's push and pop. */
#include "queues/split.h"

static u32 ws_split_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	const u64 bottom = ws_split_read(queue, bottom);
	const u64 room = queue->mask + 1 - ws_split_length_to(ws_split_state(queue), bottom);
	const u32 fit = ws_queue_write(queue, bottom, room, tasks, count);

	if (fit)
		ws_split_append(queue, fit);
	return fit;
}

static enum ws_steal_outcome ws_split_try(const struct ws_queue *victim, const struct ws_queue *own,
					  struct ws_steal_result *stolen)
{
	const size_t size = victim->words * sizeof(u64);
	enum ws_split_outcome outcome;

	if (victim->set->steal_half)
		outcome = ws_split_try_half(victim, own, stolen->task.word, size, stolen);
	else
		outcome = ws_split_try_one(victim, stolen->task.word, size, stolen);
	if (outcome == WS_SPLIT_STOLEN)
		return WS_STEAL_SUCCESS;
	return outcome == WS_SPLIT_BEATEN ? WS_STEAL_CONTENDED : WS_STEAL_EMPTY;
}

static u64 ws_split_reachable_in(const struct ws_queue *queue, u64 state)
{
	if (state & WS_SPLIT_OPEN)
		return ws_split_checked_length(queue, state, ws_split_read(queue, bottom));
	return ws_split_count(state);
}

static u64 ws_split_reachable(const struct ws_queue *queue)
{
	return ws_split_reachable_in(queue, ws_split_read(queue, state));
}

/* An answer to a request is for one thief. Each task of an open queue is worth a thief. */
static u64 ws_split_steals(const struct ws_queue *queue)
{
	const u64 state = ws_split_read(queue, state), tasks = ws_split_reachable_in(queue, state);

	return queue->set->steal_half && state & WS_SPLIT_ANSWER ? !!tasks : tasks;
}

static u64 ws_split_hidden(const struct ws_queue *queue)
{
	const u64 state = ws_split_read(queue, state);
	const u64 length = ws_split_checked_length(queue, state, ws_split_read(queue, bottom));

	return state & WS_SPLIT_OPEN ? 0 : length - min_t(u64, length, ws_split_count(state));
}

static const struct ws_field ws_split_fields[] = {
	[WS_SPLIT_bottom] = { "bottom", "owner", 1 }, [WS_SPLIT_credit] = { "credit", "owner", 1 },
	[WS_SPLIT_floor] = { "floor", "askers", 1 },  [WS_SPLIT_limit] = { "limit", "askers", 1 },
	[WS_SPLIT_state] = { "state", "thieves", 1 }, [WS_SPLIT_asked] = { "asked", "thieves", 1 },
};

const struct ws_design ws_split_design = {
	.name = "split",
	.meaning = "an unfenced private region, shared on request or rescued by a thief",
	.traits = WS_HAS_RING | WS_HAS_OVERFLOW | WS_HAS_HALF | WS_HAS_RESCUE,
	.fields = ws_split_fields,
	.nr_fields = ARRAY_SIZE(ws_split_fields),
	.init = ws_split_reset,
	.fill = ws_split_fill,
	.steal = ws_split_try,
	.ask = ws_split_ask,
	.reachable = ws_split_reachable,
	.steals = ws_split_steals,
	.length = ws_split_length,
	.hidden = ws_split_hidden,
};
