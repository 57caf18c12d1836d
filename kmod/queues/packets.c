// SPDX-License-Identifier: GPL-2.0
/* The shared lists of work packets. packets.h describes the design. */
#include "queues/packets.h"

#include "engine/atomic.h"
#include "queues/overflow.h"

#define WS_PACKETS_WORKERS_A_LIST 8

/* OMR's pool, fully grown: 1% of the memory, and at least 100 packets and 10 for each worker. */
#define WS_PACKETS_MEMORY_SHARE 100
#define WS_PACKETS_LEAST 100
#define WS_PACKETS_LEAST_EACH 10

/* A LIFO of packets. @count may be read without the lock, to skip an empty list. */
struct ws_packet_chain {
	struct ws_segment *first;
	u64 count;
};

/* List N lives in queue N. A packet's note says who released it. */
struct ws_packet_list {
	u64 lock;
	u64 unmade; /* packets that this list may still add to the pool */
	struct ws_packet_chain full;
	struct ws_packet_chain empty;
};

static struct ws_packets_held *ws_packets_held(const struct ws_queue *queue)
{
	return (struct ws_packets_held *)queue->field[WS_PACKETS_HELD];
}

static struct ws_packet_list *ws_packets_list_in(const struct ws_queue *queue)
{
	return (struct ws_packet_list *)queue->field[WS_PACKETS_LIST];
}

static u32 ws_packets_nr_lists(const struct ws_queue *queue)
{
	return DIV_ROUND_UP(queue->set->nr_queues, WS_PACKETS_WORKERS_A_LIST);
}

/* The list that is @step after a worker's own. */
static struct ws_packet_list *ws_packets_list(const struct ws_queue *own, u32 step)
{
	return ws_packets_list_in(&own->set->queues[(own->index + step) %
						    ws_packets_nr_lists(own)]);
}

static void ws_packets_give(struct ws_packet_list *list, struct ws_packet_chain *chain,
			    struct ws_segment *packet)
{
	ws_lock(&list->lock);
	WRITE_ONCE(packet->link, chain->first ? chain->first->id : 0);
	chain->first = packet;
	WRITE_ONCE(chain->count, chain->count + 1);
	ws_unlock(&list->lock);
}

static struct ws_segment *ws_packets_get(const struct ws_pool *pool, struct ws_packet_list *list,
					 struct ws_packet_chain *chain)
{
	struct ws_segment *packet;

	if (!READ_ONCE(chain->count))
		return NULL;
	ws_lock(&list->lock);
	packet = chain->first;
	if (packet) {
		/* The count falls first: if we are preempted, nobody chases work that is gone. */
		WRITE_ONCE(chain->count, chain->count - 1);
		chain->first = ws_segment_of(pool, READ_ONCE(packet->link));
	}
	ws_unlock(&list->lock);
	return packet;
}

static struct ws_segment *ws_packets_get_empty(const struct ws_queue *own)
{
	for (u32 step = 0; step < ws_packets_nr_lists(own); step++) {
		struct ws_packet_list *list = ws_packets_list(own, step);
		struct ws_segment *packet = ws_packets_get(own->set->pool, list, &list->empty);

		if (packet)
			return packet;
		if (ws_atomic_add_unless_zero(&list->unmade, -1ULL))
			return ws_stock_get(&own->overflow->stock);
	}
	return NULL;
}

bool ws_packets_renew_output(const struct ws_queue *own)
{
	struct ws_packets_held *held = ws_packets_held(own);

	if (held->output) {
		struct ws_packet_list *list = ws_packets_list(own, 0);

		held->output->note = own->index;
		ws_packets_give(list, &list->full, held->output);
		WRITE_ONCE(held->output_count, 0);
		ws_count(own->counters, packets_released, 1);
	}
	held->output = ws_packets_get_empty(own);
	held->output_room = held->output ? own->set->pool->capacity : 0;
	return held->output;
}

/* Trade the empty input packet for a full one, and say in @loot whose it was. */
static bool ws_packets_acquire(const struct ws_queue *own, struct ws_loot *loot)
{
	struct ws_packets_held *held = ws_packets_held(own);
	struct ws_packet_list *list = NULL;
	struct ws_segment *packet = NULL;

	for (u32 step = 0; !packet && step < ws_packets_nr_lists(own); step++) {
		list = ws_packets_list(own, step);
		packet = ws_packets_get(own->set->pool, list, &list->full);
	}
	if (!packet)
		return false;

	if (held->input)
		ws_packets_give(list, &list->empty, held->input);
	held->input = packet;
	WRITE_ONCE(held->input_count, own->set->pool->capacity);
	ws_count(own->counters, packets_acquired, 1);
	loot->victim = packet->note;
	loot->moved = held->input_count - 1;
	return true;
}

enum ws_popped ws_packets_renew_input(const struct ws_queue *own, struct ws_loot *loot)
{
	struct ws_packets_held *held = ws_packets_held(own);
	struct ws_segment *spent = held->input;

	if (ws_packets_acquire(own, loot))
		return loot->victim == own->index ? WS_POP_FAST : WS_POP_STOLEN;
	if (!held->output_count)
		return WS_POP_EMPTY;

	held->input = held->output;
	WRITE_ONCE(held->input_count, held->output_count);
	held->output = spent;
	held->output_room = spent ? own->set->pool->capacity : 0;
	WRITE_ONCE(held->output_count, 0);
	if (own->set->counting)
		ws_count(own->counters, packets_exchanged, 1);
	return WS_POP_FAST;
}

/* The pool has no victims. The thief's last pop left no packet of its own in it. */
static enum ws_stolen ws_packets_steal(const struct ws_queue *victim, const struct ws_queue *own,
				       struct ws_loot *loot)
{
	if (!ws_packets_acquire(own, loot))
		return WS_STEAL_EMPTY;
	ws_packets_take(ws_packets_held(own), &loot->task, own->words);
	return WS_STEAL_SUCCESS;
}

static u32 ws_packets_fill(const struct ws_queue *queue, const u64 *tasks, u32 count)
{
	struct ws_cursor cursor;
	struct ws_task task;
	u32 left;

	ws_packets_open(&cursor, queue);
	for (left = count; left; left--) {
		ws_task_copy(task.word, tasks + (size_t)(left - 1) * queue->words, queue->words);
		if (!ws_packets_push(&cursor, &task, queue->words))
			break;
	}
	return count - left;
}

static u64 ws_packets_reachable(const struct ws_queue *queue)
{
	return READ_ONCE(ws_packets_list_in(queue)->full.count) * queue->set->pool->capacity;
}

static u64 ws_packets_hidden(const struct ws_queue *queue)
{
	const struct ws_packets_held *held = ws_packets_held(queue);

	return READ_ONCE(held->input_count) + READ_ONCE(held->output_count);
}

static u64 ws_packets_length(const struct ws_queue *queue)
{
	return ws_packets_hidden(queue) + ws_packets_reachable(queue);
}

static void ws_packets_init(const struct ws_queue *queue, u64 origin)
{
	const u64 bytes = queue->set->pool->guard->limit_bytes / WS_PACKETS_MEMORY_SHARE;
	const u64 least = max_t(u64, WS_PACKETS_LEAST,
				(u64)WS_PACKETS_LEAST_EACH * queue->set->nr_queues);

	if (queue->index < ws_packets_nr_lists(queue))
		ws_packets_list_in(queue)->unmade = max_t(u64, bytes / sizeof(struct ws_segment),
							  least) /
						    ws_packets_nr_lists(queue);
}

static const struct ws_field ws_packets_fields[] = {
	[WS_PACKETS_HELD] = { "packets", "owner", sizeof(struct ws_packets_held) / sizeof(u64) },
	[WS_PACKETS_LIST] = { "list", "holder", sizeof(struct ws_packet_list) / sizeof(u64) },
};

const struct ws_design ws_packets_design = {
	.name = "packets",
	.meaning = "OpenJ9's work packets: private packets, traded whole through locked lists",
	.traits = WS_POOLED | WS_HAS_OVERFLOW,
	.groups = BIT(WS_GROUP_PACKET),
	.fields = ws_packets_fields,
	.nr_fields = ARRAY_SIZE(ws_packets_fields),
	.init = ws_packets_init,
	.fill = ws_packets_fill,
	.steal = ws_packets_steal,
	.reachable = ws_packets_reachable,
	.length = ws_packets_length,
	.hidden = ws_packets_hidden,
};
