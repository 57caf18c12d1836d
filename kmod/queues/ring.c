// SPDX-License-Identifier: GPL-2.0
/* Bulk copies to the slots of a ring. */
#include "queues/queue.h"

static void ws_ring_move(u64 *to, const u64 *from, u64 words)
{
	for (u64 i = 0; i < words; i++)
		WRITE_ONCE(to[i], READ_ONCE(from[i]));
}

/* Count the slots from @index to the end of the ring's memory, but no more than @most. */
static u64 ws_ring_stretch(const struct ws_queue *queue, u64 index, u64 most)
{
	return min_t(u64, queue->mask + 1 - (index & queue->mask), most);
}

u32 ws_queue_write(const struct ws_queue *queue, u64 index, u64 room, const u64 *tasks, u32 count)
{
	const u64 fit = min_t(u64, room, count), first = ws_ring_stretch(queue, index, fit);
	const u64 words = queue->words;

	tasks += (count - fit) * words;
	ws_ring_move(ws_queue_slot(queue, index), tasks, first * words);
	ws_ring_move(queue->slots, tasks + first * words, (fit - first) * words);
	return fit;
}

void ws_queue_copy_batch(const struct ws_queue *own, u64 to, const struct ws_queue *victim,
			 u64 from, u32 count, struct ws_task *task)
{
	const u32 words = own->words;

	for (count--; count;) {
		const u64 stretch = ws_ring_stretch(own, to, ws_ring_stretch(victim, from, count));

		ws_ring_move(ws_queue_slot(own, to), ws_queue_slot(victim, from), stretch * words);
		to += stretch;
		from += stretch;
		count -= stretch;
	}
	ws_slot_read(task->word, ws_queue_slot(victim, from), words);
}
