// SPDX-License-Identifier: GPL-2.0
/* The shared lists of work packets. packets.h describes the design. */
#include "queues/packets.h"

#include "queues/lock.h"
#include "queues/overflow.h"

#define WS_PACKETS_WORKERS_A_LIST 8

/*
 * There are as many packets as OMR has when fully grown: enough for 1% of the memory, but at
 * least 100, and at least 10 for each worker.
 */
#define WS_PACKETS_MEMORY_SHARE 100
#define WS_PACKETS_LEAST 100
#define WS_PACKETS_LEAST_EACH 10

/* A packet with fewer free slots than this is nearly full. */
#define WS_PACKETS_NEARLY_FULL_ROOM 32

/* Shared packets are kept apart by how full they are. */
enum ws_packet_kind {
	WS_PACKET_FULL,
	WS_PACKET_NEARLY_FULL,
	WS_PACKET_PARTLY_FULL,
	WS_PACKET_EMPTY,
	WS_NR_PACKET_KINDS
};

/* A LIFO of packets. @count may be read without the lock, to skip an empty list. */
struct ws_packet_chain {
	struct ws_segment *first;
	u64 count;
};

/* A shared list of packets. List N is stored among the fields of queue N. */
struct ws_packet_list {
	u64 lock;
	u64 quota;  /* this list's share of all packets */
	u64 unmade; /* of those, the ones that have not been allocated yet */
	u64 tasks;  /* in all its packets; may be read without the lock */
	struct ws_packet_chain chains[WS_NR_PACKET_KINDS];
};

/*
 * The note of a shared packet holds its number of tasks in the low 16 bits, and the index of
 * the worker that released it in the high 16.
 */
static u32 ws_packet_tasks(const struct ws_segment *packet)
{
	return packet->note & 0xffff;
}

static u32 ws_packet_giver(const struct ws_segment *packet)
{
	return packet->note >> 16;
}

static enum ws_packet_kind ws_packet_kind(const struct ws_pool *pool, u32 tasks)
{
	if (!tasks)
		return WS_PACKET_EMPTY;
	if (tasks == pool->capacity)
		return WS_PACKET_FULL;
	return pool->capacity - tasks < WS_PACKETS_NEARLY_FULL_ROOM ? WS_PACKET_NEARLY_FULL :
								      WS_PACKET_PARTLY_FULL;
}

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

/* Return the list that is @step lists after the worker's own. */
static struct ws_packet_list *ws_packets_list(const struct ws_queue *own, u32 step)
{
	return ws_packets_list_in(&own->set->queues[(own->index + step) %
						    ws_packets_nr_lists(own)]);
}

static void ws_packets_give(const struct ws_queue *own, struct ws_packet_list *list,
			    struct ws_segment *packet, u32 tasks)
{
	struct ws_packet_chain *chain = &list->chains[ws_packet_kind(own->set->pool, tasks)];

	packet->note = own->index << 16 | tasks;
	ws_lock(&list->lock, own->counters);
	WRITE_ONCE(packet->link, chain->first ? chain->first->id : 0);
	chain->first = packet;
	WRITE_ONCE(chain->count, chain->count + 1);
	WRITE_ONCE(list->tasks, list->tasks + tasks);
	ws_unlock(&list->lock);
}

static struct ws_segment *ws_packets_get(const struct ws_queue *own, struct ws_packet_list *list,
					 enum ws_packet_kind kind)
{
	struct ws_packet_chain *chain = &list->chains[kind];
	struct ws_segment *packet;

	if (!READ_ONCE(chain->count))
		return NULL;
	ws_lock(&list->lock, own->counters);
	packet = chain->first;
	if (packet) {
		/* Lower the counts first, so nobody chases this packet if we are preempted. */
		WRITE_ONCE(list->tasks, list->tasks - ws_packet_tasks(packet));
		WRITE_ONCE(chain->count, chain->count - 1);
		chain->first = ws_segment_of(own->set->pool, READ_ONCE(packet->link));
	}
	ws_unlock(&list->lock);
	return packet;
}

static struct ws_segment *ws_packets_get_empty(const struct ws_queue *own)
{
	for (u32 step = 0; step < ws_packets_nr_lists(own); step++) {
		struct ws_packet_list *list = ws_packets_list(own, step);
		struct ws_segment *packet = ws_packets_get(own, list, WS_PACKET_EMPTY);

		if (packet)
			return packet;
		if (ws_atomic_add_unless_zero(&list->unmade, -1ULL))
			return ws_segment_cache_get(&own->overflow->cache);
	}
	return NULL;
}

/* Release the output packet, if it has any tasks. The next push gets another. */
static void ws_packets_flush(const struct ws_queue *own)
{
	struct ws_packets_held *held = ws_packets_held(own);

	if (!held->output_count)
		return;
	ws_packets_give(own, ws_packets_list(own, 0), held->output, held->output_count);
	ws_count(own->counters, packets_released, 1);
	WRITE_ONCE(held->output_count, 0);
	held->output = NULL;
	held->output_room = 0;
}

bool ws_packets_renew_output(const struct ws_queue *own)
{
	struct ws_packets_held *held = ws_packets_held(own);

	ws_packets_flush(own);
	held->output = ws_packets_get_empty(own);
	held->output_room = held->output ? own->set->pool->capacity : 0;
	return held->output;
}

static bool ws_packets_any_shared(const struct ws_queue *own)
{
	for (u32 i = 0; i < ws_packets_nr_lists(own); i++) {
		if (READ_ONCE(ws_packets_list_in(&own->set->queues[i])->tasks))
			return true;
	}
	return false;
}

/* Whether less than a quarter of all packets are empty, while some are only partly full. */
static bool ws_packets_are_scarce(const struct ws_queue *own)
{
	u64 all = 0, empty = 0, partly_full = 0;

	for (u32 i = 0; i < ws_packets_nr_lists(own); i++) {
		const struct ws_packet_list *list = ws_packets_list_in(&own->set->queues[i]);

		all += list->quota;
		empty += READ_ONCE(list->unmade) + READ_ONCE(list->chains[WS_PACKET_EMPTY].count);
		partly_full += READ_ONCE(list->chains[WS_PACKET_PARTLY_FULL].count);
	}
	return partly_full && empty < all / 4;
}

/* Trade the empty input packet for one of this @kind. Record in @stolen who released it. */
static bool ws_packets_acquire_kind(const struct ws_queue *own, enum ws_packet_kind kind,
				    struct ws_steal_result *stolen)
{
	struct ws_packets_held *held = ws_packets_held(own);
	struct ws_packet_list *list = NULL;
	struct ws_segment *packet = NULL;

	for (u32 step = 0; !packet && step < ws_packets_nr_lists(own); step++) {
		list = ws_packets_list(own, step);
		packet = ws_packets_get(own, list, kind);
	}
	if (!packet)
		return false;

	if (held->input)
		ws_packets_give(own, list, held->input, 0);
	held->input = packet;
	WRITE_ONCE(held->input_count, ws_packet_tasks(packet));
	ws_count(own->counters, packets_acquired, 1);
	stolen->victim = ws_packet_giver(packet);
	stolen->moved = held->input_count - 1;
	return true;
}

/* Prefer the fullest packets. If packets are scarce, prefer the emptiest, to free one soon. */
static bool ws_packets_acquire(const struct ws_queue *own, struct ws_steal_result *stolen)
{
	bool scarce;

	if (!ws_packets_any_shared(own))
		return false;
	scarce = ws_packets_are_scarce(own);
	for (u32 i = WS_PACKET_FULL; i <= WS_PACKET_PARTLY_FULL; i++) {
		if (ws_packets_acquire_kind(own, scarce ? WS_PACKET_PARTLY_FULL - i : i, stolen))
			return true;
	}
	return false;
}

enum ws_pop_outcome ws_packets_renew_input(const struct ws_queue *own,
					   struct ws_steal_result *stolen)
{
	struct ws_packets_held *held = ws_packets_held(own);
	struct ws_segment *spent = held->input;

	if (ws_packets_acquire(own, stolen)) {
		if (stolen->victim == own->index)
			return WS_POP_FAST;
		ws_count(own->counters, steal_attempt, 1);
		return WS_POP_STOLEN;
	}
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

/*
 * The thief's last pop emptied the lists of its own packets, so any packet that it finds is
 * another worker's.
 */
static enum ws_steal_outcome ws_packets_search(const struct ws_queue *own,
					       struct ws_steal_result *stolen)
{
	if (!ws_packets_acquire(own, stolen))
		return WS_STEAL_EMPTY;
	ws_packets_take(ws_packets_held(own), &stolen->task, own->words);
	return WS_STEAL_SUCCESS;
}

WS_DEFINE_FILL(packets)

static u64 ws_packets_reachable(const struct ws_queue *queue)
{
	return READ_ONCE(ws_packets_list_in(queue)->tasks);
}

static u64 ws_packets_steals(const struct ws_queue *queue)
{
	return DIV_ROUND_UP(ws_packets_reachable(queue), queue->set->pool->capacity);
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
	const u64 bytes = queue->set->pool->limits->limit_bytes / WS_PACKETS_MEMORY_SHARE;
	const u64 least = max_t(u64, WS_PACKETS_LEAST,
				(u64)WS_PACKETS_LEAST_EACH * queue->set->nr_queues);
	const u64 packets = max_t(u64, bytes / sizeof(struct ws_segment), least);
	struct ws_packet_list *list = ws_packets_list_in(queue);

	if (queue->index >= ws_packets_nr_lists(queue))
		return;
	list->quota = packets / ws_packets_nr_lists(queue);
	list->unmade = list->quota;
}

static const struct ws_field ws_packets_fields[] = {
	[WS_PACKETS_HELD] = { "packets", "owner", sizeof(struct ws_packets_held) / sizeof(u64) },
	[WS_PACKETS_LIST] = { "list", "holder", sizeof(struct ws_packet_list) / sizeof(u64) },
};

const struct ws_design ws_packets_design = {
	.name = "packets",
	.meaning = "OpenJ9's work packets: private packets, traded whole through locked lists",
	.traits = WS_PUSHES_ANYWHERE | WS_HAS_OVERFLOW,
	.groups = BIT(WS_GROUP_PACKET) | BIT(WS_GROUP_LOCK),
	.fields = ws_packets_fields,
	.nr_fields = ARRAY_SIZE(ws_packets_fields),
	.init = ws_packets_init,
	.fill = ws_packets_fill,
	.flush = ws_packets_flush,
	.search = ws_packets_search,
	.reachable = ws_packets_reachable,
	.steals = ws_packets_steals,
	.length = ws_packets_length,
	.hidden = ws_packets_hidden,
};
