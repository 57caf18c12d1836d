// SPDX-License-Identifier: GPL-2.0
/* The inbox through which a producer reaches the workers. global.h describes it. */
#include "queues/global.h"

enum {
	WS_INBOX_LIMIT,
	WS_INBOX_TAIL,
	WS_INBOX_HEAD
};

static void ws_inbox_init(const struct ws_queue *inbox, u64 origin)
{
	WRITE_ONCE(*inbox->field[WS_INBOX_LIMIT], origin);
	WRITE_ONCE(*inbox->field[WS_INBOX_TAIL], origin);
	WRITE_ONCE(*inbox->field[WS_INBOX_HEAD], origin);
}

bool ws_inbox_push(const struct ws_queue *inbox, const struct ws_task *task)
{
	const u64 tail = READ_ONCE(*inbox->field[WS_INBOX_TAIL]);

	if (tail == READ_ONCE(*inbox->field[WS_INBOX_LIMIT])) {
		/*
		 * A worker has read a slot before it is reused. Pairs with the CAS on head.
		 * The checker cannot see this: in its model no load reads from a later store.
		 */
		const u64 limit = smp_load_acquire(inbox->field[WS_INBOX_HEAD]) + inbox->mask + 1;

		if (tail == limit)
			return false;
		WRITE_ONCE(*inbox->field[WS_INBOX_LIMIT], limit);
	}
	ws_slot_write(ws_queue_slot(inbox, tail), task->word, inbox->words);
	/* Publish the slot before the index. Pairs with the acquire in ws_inbox_take(). */
	smp_store_release(inbox->field[WS_INBOX_TAIL], tail + 1);
	return true;
}

u32 ws_inbox_take(const struct ws_queue *inbox, u64 *tasks, u32 most)
{
	const u64 head = READ_ONCE(*inbox->field[WS_INBOX_HEAD]);
	/* See the tasks below tail. Pairs with the release in ws_inbox_push(). */
	s64 count = smp_load_acquire(inbox->field[WS_INBOX_TAIL]) - head;

	if (count <= 0)
		return 0;
	count = min_t(s64, (count + 1) / 2, most);
	for (s64 i = 0; i < count; i++)
		ws_slot_read(tasks + (count - 1 - i) * inbox->words, ws_queue_slot(inbox, head + i),
			     inbox->words);
	return cmpxchg(inbox->field[WS_INBOX_HEAD], head, head + count) == head ? count : 0;
}

static u64 ws_inbox_length(const struct ws_queue *inbox)
{
	return ws_ring_length(inbox, WS_INBOX_HEAD, WS_INBOX_TAIL);
}

static const struct ws_field ws_inbox_fields[] = {
	[WS_INBOX_LIMIT] = { "inbox_limit", "owner", 1 },
	[WS_INBOX_TAIL] = { "inbox_tail", "owner", 1 },
	[WS_INBOX_HEAD] = { "inbox_head", "workers", 1 },
};

const struct ws_design ws_inbox_design = {
	.name = "inbox",
	.fields = ws_inbox_fields,
	.nr_fields = ARRAY_SIZE(ws_inbox_fields),
	.init = ws_inbox_init,
	.length = ws_inbox_length,
};
