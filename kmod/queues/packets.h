/* SPDX-License-Identifier: GPL-2.0 */
/*
 * OMR's work packets, as OpenJ9's collectors use them. It takes locks.
 *
 *   pop <- input packet      output packet <- push      both private, each a LIFO
 *               ^                  |
 *               +---- packets <----+                    shared lists, one for 8 workers
 *
 * 1. A packet is either private to one worker, or on a shared list under that list's lock. So
 *    tasks change hands only a whole packet at a time.
 * 2. A worker releases its output packet when that is full, and when it splits an array.
 * 3. When its input packet is empty, a worker acquires a shared packet. If there is none, it
 *    exchanges its own two. So a worker with less than a packet of work, and no long array,
 *    shares nothing.
 * 4. The number of packets is bounded. A push that finds no empty packet fails, and the task
 *    goes to the overflow list.
 */
#ifndef WS_PACKETS_H
#define WS_PACKETS_H

#include "queues/pool.h"

enum {
	WS_PACKETS_HELD,
	WS_PACKETS_LIST
};

/* Only the owner writes this. Other threads read the counts to learn how much work is hidden. */
struct ws_packets_held {
	struct ws_segment *input;
	struct ws_segment *output;
	u64 input_count;
	u64 output_count;
	u64 output_room; /* 0 while there is no output packet */
};

extern const struct ws_design ws_packets_design;

/* Owner: release the output packet and get an empty one. Return false if there is none. */
bool ws_packets_renew_output(const struct ws_queue *own);

/* Owner: replace the empty input packet by one that has tasks, if there is one. */
enum ws_pop_outcome ws_packets_renew_input(const struct ws_queue *own,
					   struct ws_steal_result *stolen);

static __always_inline void ws_packets_loop_open(struct ws_cursor *cursor,
						 const struct ws_queue *queue)
{
	cursor->queue = queue;
	cursor->bottom_at = queue->field[WS_PACKETS_HELD];
}

static __always_inline bool ws_packets_loop_push(struct ws_cursor *cursor,
						 const struct ws_task *task, u32 words)
{
	struct ws_packets_held *held = (struct ws_packets_held *)cursor->bottom_at;
	u64 count = held->output_count;

	if (unlikely(count == held->output_room)) {
		if (!ws_packets_renew_output(cursor->queue))
			return false;
		count = 0;
	}
	ws_slot_write(&held->output->word[count * words], task->word, words);
	WRITE_ONCE(held->output_count, count + 1);
	return true;
}

static __always_inline void ws_packets_take(struct ws_packets_held *held, struct ws_task *task,
					    u32 words)
{
	const u64 count = held->input_count - 1;

	ws_slot_read(task->word, &held->input->word[count * words], words);
	WRITE_ONCE(held->input_count, count);
}

static __always_inline enum ws_pop_outcome ws_packets_loop_pop(struct ws_cursor *cursor,
							       struct ws_task *task, u32 words,
							       struct ws_steal_result *stolen)
{
	struct ws_packets_held *held = (struct ws_packets_held *)cursor->bottom_at;
	enum ws_pop_outcome popped = WS_POP_FAST;

	if (unlikely(!held->input_count))
		popped = ws_packets_renew_input(cursor->queue, stolen);
	if (popped != WS_POP_EMPTY)
		ws_packets_take(held, task, words);
	return popped;
}

#endif
