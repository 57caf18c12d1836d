// SPDX-License-Identifier: GPL-2.0
/*
 * Card refinement, modelled on G1's. Producers store references into a heap, dirty the cards
 * that hold them, and queue those cards a buffer at a time. A worker cleans a buffer's cards,
 * drops the ones that were clean already, and scans the rest for references that leave their
 * region.
 *
 * Every reference starts out inside its own region, and every store writes one that leaves it.
 * So the remembered set only grows, and its final contents do not depend on the schedule.
 */
#include "workloads/refine.h"

#include "task/loop.h"
#include "workloads/common.h"
#include "workloads/table.h"

/* Scanning this many cards that miss the cache still makes a short task. */
#define WS_BUFFER_MAX 128

/* A store that dirties a card again picks the card of one of this many recent stores. */
#define WS_RECENT_STORES 1024

enum ws_refine_key {
	WS_REFINE_HEAP,
	WS_REFINE_AGAIN,
	WS_REFINE_BUFFER
};

static u32 ws_card_of_store(const struct ws_card_heap *heap, u64 store)
{
	u64 random = ws_random_of(heap->seed, store);

	return (random >> 32) * heap->nr_cards >> 32;
}

/* Make the @count stores from number @first on, and note their cards in @buffer. */
static __always_inline void ws_refine_store(const struct ws_card_heap *heap, u64 first, u32 count,
					    u32 *buffer)
{
	u64 nr_slots = (u64)heap->nr_cards * WS_CARD_SLOTS;

	for (u32 i = 0; i < count; i++) {
		u64 store = first + i, random = ws_random_of(~heap->seed, store);
		u64 back = 1 + random / WS_CARD_SLOTS % WS_RECENT_STORES;
		u64 slot = random % WS_CARD_SLOTS, target;

		if (ws_chance(&random, heap->again))
			store -= min_t(u64, back, store);
		buffer[i] = ws_card_of_store(heap, store);
		slot += (u64)buffer[i] * WS_CARD_SLOTS;
		target = slot + WS_REGION_SLOTS;
		WRITE_ONCE(heap->slots[slot], target < nr_slots ? target : target - nr_slots);
	}
}

static __always_inline void ws_refine_dirty(const struct ws_card_heap *heap, const u32 *buffer,
					    u32 count)
{
	for (u32 i = 0; i < count; i++)
		WRITE_ONCE(heap->cards[buffer[i]], WS_CARD_DIRTY);
}

/* Clean the dirty cards of @buffer, move them to its front and count them. */
static __always_inline u32 ws_refine_clean(const struct ws_card_heap *heap, u32 *buffer, u32 count)
{
	u8 *cards = heap->cards;
	u32 kept = 0;

	for (u32 i = 0; i < count; i++) {
		u32 card = buffer[i];

		if (READ_ONCE(cards[card]) == WS_CARD_CLEAN)
			continue;
		WRITE_ONCE(cards[card], WS_CARD_CLEAN);
		buffer[kept++] = card;
	}
	return kept;
}

static __always_inline void ws_refine_prefetch(const struct ws_card_heap *heap, u32 card)
{
	for (u32 slot = 0; slot < WS_CARD_SLOTS; slot += 8)
		ws_prefetch(&heap->slots[(u64)card * WS_CARD_SLOTS + slot]);
	ws_prefetch(&heap->remembered[card]);
}

/* Return a mask with a bit for each slot of @card that refers to another region. */
static __always_inline u64 ws_refine_scan(const struct ws_card_heap *heap, u32 card)
{
	u64 first = (u64)card * WS_CARD_SLOTS, found = 0;
	const u64 *slots = heap->slots + first;

	for (u32 i = 0; i < WS_CARD_SLOTS; i++)
		found = 2 * found + ((READ_ONCE(slots[i]) ^ first) >= WS_REGION_SLOTS);
	return found;
}

/* This needs a CAS: a card that is dirtied during its scan may be scanned by two at once. */
static __always_inline void ws_refine_remember(u64 *remembered, u64 found)
{
	u64 seen = READ_ONCE(*remembered);

	while (found & ~seen) {
		u64 now = cmpxchg(remembered, seen, seen | found);

		if (now == seen)
			break;
		seen = now;
	}
}

static __always_inline void ws_refine_scan_all(const struct ws_card_heap *heap, const u32 *buffer,
					       u32 count, bool shared)
{
	for (u32 i = 0; i < count; i++) {
		u64 *remembered = &heap->remembered[buffer[i]];

		if (i + 2 < count)
			ws_refine_prefetch(heap, buffer[i + 2]);
		if (shared)
			ws_refine_remember(remembered, ws_refine_scan(heap, buffer[i]));
		else
			*remembered |= ws_refine_scan(heap, buffer[i]);
	}
}

/* Returns how many of the cards needed a scan. */
static noinline u32 ws_refine_buffer(const struct ws_card_heap *heap, u32 *buffer, u32 count)
{
	u32 kept = ws_refine_clean(heap, buffer, count);

	/*
	 * Clean before scanning, so that a store which the scan misses leaves its
	 * card dirty. Pairs with the barrier in ws_refine_produce().
	 */
	smp_mb();
	ws_refine_scan_all(heap, buffer, kept, true);
	return kept;
}

static __always_inline void ws_refine_task(struct ws_task_context *context,
					   const struct ws_task *task)
{
	const struct ws_card_heap *heap = context->state;
	u32 first = task->word[0], count = (task->word[0] >> 32) - first;
	u32 kept = ws_refine_buffer(heap, heap->log + first, count);

	context->tally[0] += count;
	ws_tick(context, cards_refined, count);
	ws_tick(context, cards_precleaned, count - kept);
	ws_weigh(context, kept);
}

WS_DEFINE_LOOPS(refine, 1, ws_refine_task, ANY_LEVEL);

static void ws_refine_produce(struct ws_worker *producer, u32 index)
{
	const struct ws_card_heap heap = *(const struct ws_card_heap *)producer->state;
	u64 stride = producer->job->params.producers * heap.buffer;

	for (u64 first = (u64)index * heap.buffer; first < heap.nr_stores; first += stride) {
		u32 count = min_t(u64, heap.buffer, heap.nr_stores - first);

		ws_refine_store(&heap, first, count, heap.log + first);
		/* Store before dirtying. Pairs with the barrier in ws_refine_buffer(). */
		smp_mb();
		ws_refine_dirty(&heap, heap.log + first, count);
		if (producer->counting)
			ws_count(&producer->counters, cards_dirtied, count);
		if (!ws_submit(producer,
			       &(struct ws_task){ { ws_range_word(first, first + count) } }))
			return;
	}
}

static int ws_refine_sequential(struct ws_job *job, u64 answers[WS_MAX_ANSWERS])
{
	const struct ws_card_heap heap = *(const struct ws_card_heap *)job->state;
	u64 steps = 0;

	answers[0] = 0;
	for (u64 first = 0; first < heap.nr_stores; first += heap.buffer) {
		u32 count = min_t(u64, heap.buffer, heap.nr_stores - first);

		if (!(steps++ % 64) && ws_limits_poll(job->limits))
			return -EINTR;
		ws_refine_store(&heap, first, count, heap.log);
		ws_refine_dirty(&heap, heap.log, count);
		ws_refine_scan_all(&heap, heap.log, ws_refine_clean(&heap, heap.log, count), false);
		answers[0] += count;
	}
	answers[1] = 0;
	for (u32 card = 0; card < heap.nr_cards; card++) {
		if (ws_job_poll_at(job, card))
			return -EINTR;
		answers[1] += hweight64(heap.remembered[card]);
	}
	return 0;
}

static int ws_refine_verify(struct ws_job *job, u64 answers[WS_MAX_ANSWERS], struct ws_error *error)
{
	const struct ws_card_heap *heap = job->state;

	answers[1] = 0;
	for (u32 card = 0; card < heap->nr_cards && !ws_job_poll_at(job, card); card++) {
		if (heap->cards[card] != WS_CARD_CLEAN)
			return ws_fail(error, -EILSEQ, "card %u is still dirty", card);
		if (heap->remembered[card] != ws_refine_scan(heap, card))
			return ws_fail(error, -EILSEQ, "a store to card %u was missed", card);
		answers[1] += hweight64(heap->remembered[card]);
	}
	return ws_job_status(job);
}

static void ws_refine_derive(struct ws_counters *row, bool done)
{
	row->refine_ns = row->exec_ns;
}

static int ws_refine_reset(struct ws_job *job)
{
	const struct ws_card_heap *heap = job->state;

	for (u32 card = 0; card < heap->nr_cards && !ws_job_poll_at(job, card); card++) {
		u64 first = (u64)card * WS_CARD_SLOTS;

		for (u64 slot = first; slot < first + WS_CARD_SLOTS; slot++)
			heap->slots[slot] = slot ^ 1;
		heap->cards[card] = WS_CARD_CLEAN;
		heap->remembered[card] = 0;
	}
	return ws_job_status(job);
}

static int ws_refine_plan(const struct ws_job_params *params, const struct ws_graph *graph,
			  u64 *bytes, struct ws_error *error)
{
	const struct ws_shape *shape = &params->shape;

	*bytes = sizeof(struct ws_card_heap) + shape->arg * sizeof(u32) +
		 shape->key[WS_REFINE_HEAP] * ((WS_CARD_SLOTS + 1) * sizeof(u64) + sizeof(u8));
	return 0;
}

static int ws_refine_setup(struct ws_job *job)
{
	struct ws_card_heap *heap = ws_job_alloc(job, sizeof(*heap), "workload: state");
	const struct ws_shape *shape = job->shape;

	if (!heap)
		return -ENOMEM;
	heap->nr_stores = shape->arg;
	heap->nr_cards = shape->key[WS_REFINE_HEAP];
	heap->again = shape->key[WS_REFINE_AGAIN];
	heap->buffer = shape->key[WS_REFINE_BUFFER];
	heap->seed = job->params.seed;
	heap->slots = ws_job_alloc(job, sizeof(u64) * WS_CARD_SLOTS * heap->nr_cards,
				   "workload: slots");
	heap->cards = ws_job_alloc(job, heap->nr_cards, "workload: cards");
	heap->remembered = ws_job_alloc(job, sizeof(u64) * heap->nr_cards,
					"workload: remembered set");
	heap->log = ws_job_alloc(job, sizeof(u32) * heap->nr_stores, "workload: log");
	if (!heap->slots || !heap->cards || !heap->remembered || !heap->log)
		return -ENOMEM;

	job->state = heap;
	job->expected_tasks = DIV_ROUND_UP(heap->nr_stores, heap->buffer);
	return ws_job_expect_sequential(job);
}

static const struct ws_key ws_refine_keys[] = {
	[WS_REFINE_HEAP] = WS_COUNT_KEY("heap", 128, BIT(30), BIT(16), "cards of 512 bytes"),
	[WS_REFINE_AGAIN] = WS_SHARE_KEY("again", 25, "share of stores to a recent card"),
	[WS_REFINE_BUFFER] = WS_COUNT_KEY("buffer", 1, WS_BUFFER_MAX, 64, "cards in a task"),
};

const struct ws_workload ws_refine_workload = {
	.name = "refine",
	WS_FORM("producers dirty N cards, and workers refine them",
		.arg = WS_COUNT_KEY("N", 1, BIT(31), 0, "cards dirtied"), WS_KEYS(ws_refine_keys)),
	.traits = WS_USES_PRODUCERS,
	.words = 1,
	.groups = BIT(WS_GROUP_REFINE) | BIT(WS_GROUP_STALL),
	.answers = { { .name = "cards" }, { .name = "remembered" } },
	.loops = &ws_refine_loops,
	.plan = ws_refine_plan,
	.setup = ws_refine_setup,
	.reset = ws_refine_reset,
	.sequential = ws_refine_sequential,
	.produce = ws_refine_produce,
	.verify = ws_refine_verify,
	.derive = ws_refine_derive,
};
