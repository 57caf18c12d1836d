// SPDX-License-Identifier: GPL-2.0
/* Bulk writes to the slots of a ring, for the designs that have one. */
#include "queues/queue.h"

u32 ws_queue_write(const struct ws_queue *queue, u64 index, u64 room, const u64 *tasks, u32 count)
{
	const u32 fit = min_t(u64, room, count), words = queue->words;
	const u64 mask = queue->mask;
	u64 *slots = queue->slots;

	tasks += (size_t)(count - fit) * words;
	for (u32 i = 0; i < fit; i++, tasks += words)
		ws_slot_write(slots + ((index + i) & mask) * words, tasks, words);
	return fit;
}
