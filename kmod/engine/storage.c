// SPDX-License-Identifier: GPL-2.0
/* The memory of a run's queues: their shared fields, laid out by node, and their rings. */
#include "engine/state.h"

#include "queues/survey.h"

/* The reserve of segments takes at most this share of the memory limit. */
#define WS_RESERVE_SHARE 4

const struct ws_design *ws_storage_design(const struct ws_storage *storage, u32 index)
{
	if (index < storage->set.nr_queues)
		return storage->set.design;
	return storage->set.nr_inboxes ? &ws_inbox_design : NULL;
}

size_t ws_storage_ring_bytes(const struct ws_storage *storage, u32 index)
{
	const size_t task = storage->words * sizeof(u64);

	if (index >= storage->set.nr_queues)
		return storage->set.nr_inboxes ? WS_INBOX_SLOTS * task : 0;
	return storage->set.design->traits & WS_HAS_RING ? storage->config->size * task : 0;
}

static size_t ws_storage_queues_bytes(const struct ws_storage *storage)
{
	return storage->threads->count * sizeof(struct ws_queue);
}

/* Allocate on the node of thread @index, and count the bytes in its row. */
static void *ws_storage_alloc(struct ws_storage *storage, u32 index, size_t bytes)
{
	void *memory = ws_limits_alloc(storage->limits, bytes,
				       storage->threads->places[index].node);

	if (memory)
		ws_count(&storage->threads->at[index]->worker.counters, peak_bytes, bytes);
	return memory;
}

int ws_storage_init(struct ws_storage *storage, const struct ws_config *config,
		    const struct ws_design *design, const struct ws_threads *threads,
		    const struct ws_job *job)
{
	struct ws_queue_set *set = &storage->set;
	int err;

	storage->config = config;
	storage->threads = threads;
	storage->limits = job->limits;
	storage->words = job->workload->words;

	set->design = design;
	set->nr_queues = threads->nr_workers;
	set->places = threads->places;
	set->overflow = config->overflow;
	set->steal_half = config->steal == WS_STEAL_HALF;
	set->counting = config->counters == WS_COUNTERS_ON;
	set->restrained = config->restraint == WS_RESTRAINT_ON && config->producers &&
			  design->global_lock && design->global_lock->pauses == 1;
	set->seed = config->seed;
	set->pool = &storage->pool;
	if (design->traits & WS_HAS_RESCUE && set->nr_queues > 1)
		set->rescue_ns = config->rescue_us * NSEC_PER_USEC;
	if (design->traits & WS_HAS_HEARTBEAT)
		set->heartbeat_ns = config->heartbeat_us * NSEC_PER_USEC;
	set->fenced = set->rescue_ns && !ws_heavy_barrier_usable();
	if (!set->fenced && ws_heavy_barrier_broadcasts())
		set->rescue_gap_ns = (u64)WS_SPLIT_RESCUE_GAP_NS * (threads->nr_cpus - 1);
	set->rescued_ns = &storage->rescued_ns;

	err = ws_pool_init(&storage->pool, storage->limits, storage->words,
			   job->nodes ? fls64(job->nodes) : 1);
	if (err)
		return err;
	set->queues = ws_limits_alloc(storage->limits, ws_storage_queues_bytes(storage),
				      WS_ANY_NODE);
	if (!set->queues)
		return -ENOMEM;
	set->inboxes = set->queues + set->nr_queues;
	set->nr_producers = threads->count - threads->nr_workers;
	set->nr_inboxes = design->submit ? 0 : set->nr_producers;
	if (design->traits & WS_HAS_GLOBAL)
		set->global = &storage->global;
	ws_mutex_init(&storage->global.lock);
	return 0;
}

/* Lay out the queues on the node of thread @first from @base on, and return their size. */
static size_t ws_storage_lay_out(struct ws_storage *storage, u32 first, void *base)
{
	const struct ws_threads *threads = storage->threads;
	struct ws_layout layout;

	ws_layout_init(&layout, base, storage->config->pad,
		       storage->config->pad_scope == WS_PAD_ALL);
	for (u32 i = first; i < threads->count; i++) {
		const struct ws_design *design = ws_storage_design(storage, i);

		if (design && threads->places[i].node == threads->places[first].node)
			ws_layout_add(&layout, &storage->set.queues[i], design,
				      i < threads->nr_workers);
	}
	return ALIGN(layout.size, WS_ALIGN);
}

int ws_storage_build_queues(struct ws_storage *storage)
{
	for (u32 i = 0; i < storage->set.nr_queues + storage->set.nr_inboxes; i++) {
		struct ws_worker *worker = &storage->threads->at[i]->worker;
		struct ws_queue *queue = &storage->set.queues[i];

		if (!queue->field[0] && !queue->sealed) {
			storage->blocks[i].bytes = ws_storage_lay_out(storage, i, NULL);
			storage->blocks[i].memory = ws_storage_alloc(storage, i,
								     storage->blocks[i].bytes);
			if (!storage->blocks[i].memory)
				return -ENOMEM;
			ws_storage_lay_out(storage, i, storage->blocks[i].memory);
		}
		queue->mask = (worker->queue ? storage->config->size : WS_INBOX_SLOTS) - 1;
		queue->words = storage->words;
		queue->index = i;
		queue->set = &storage->set;
		queue->overflow = &worker->overflow;
		queue->counters = &worker->counters;
		if (!ws_storage_ring_bytes(storage, i))
			ws_storage_design(storage, i)->init(queue, 0);
	}
	return 0;
}

int ws_storage_build_rings(struct ws_storage *storage)
{
	const size_t timeline = storage->config->timeline * sizeof(struct ws_timeline_entry);

	for (u32 i = 0; i < storage->threads->count; i++) {
		struct ws_run_thread *thread = storage->threads->at[i];
		const size_t ring = ws_storage_ring_bytes(storage, i);
		struct ws_queue *queue = &storage->set.queues[i];

		queue->owner = thread->handle;
		if (ring)
			queue->slots = ws_storage_alloc(storage, i, ring);
		if (queue->slots)
			ws_storage_design(storage, i)->init(queue, 0);
		if (timeline)
			thread->worker.accounting.timeline = ws_storage_alloc(storage, i, timeline);
		WRITE_ONCE(storage->ring_addresses[i], (unsigned long)queue->slots);
		if (ws_limits_poll(storage->limits))
			return -EINTR;
	}
	return 0;
}

/*
 * A design without a ring keeps all its tasks in segments, so each thread needs a chunk. One
 * without an overflow list is a FIFO, in which a whole level of a tree may wait at once.
 */
static u64 ws_storage_chunks_wanted(const struct ws_storage *storage, const struct ws_job *job)
{
	const struct ws_queue_set *set = &storage->set;
	const u64 per_segment = ws_is_workqueue(set) ?
					sizeof(struct ws_segment) / WS_ITEM_BYTES - 1 :
					storage->pool.capacity;
	const u64 per_chunk = per_segment * WS_CHUNK_SEGMENTS;
	const bool has_ring = set->design->traits & WS_HAS_RING;
	u64 tasks = job->backlog;

	if (has_ring && tasks <= storage->config->size && !ws_has_unowned(set))
		return 0;
	if (!(set->design->traits & WS_HAS_OVERFLOW) && job->expected_tasks != WS_UNKNOWN)
		tasks = max_t(u64, tasks * 2, job->expected_tasks);
	return tasks / per_chunk + storage->threads->count;
}

void ws_storage_reserve_segments(struct ws_storage *storage, const struct ws_job *job)
{
	const struct ws_threads *threads = storage->threads;
	const u64 most = storage->limits->limit_bytes / WS_RESERVE_SHARE / WS_CHUNK_BYTES;
	const u64 chunks = min_t(u64, ws_storage_chunks_wanted(storage, job), most);

	for (u64 i = 0; i < chunks && !ws_limits_poll(storage->limits); i++) {
		if (!ws_pool_reserve(&storage->pool, threads->places[i % threads->count].node))
			return;
	}
}

void ws_storage_free_tasks(struct ws_storage *storage)
{
	if (storage->set.workqueue)
		storage->set.workqueue_ops->close(storage->set.workqueue);
	storage->set.workqueue = NULL;
	for (u32 i = 0; storage->set.queues && i < storage->threads->count; i++) {
		ws_free(storage->set.queues[i].slots, ws_storage_ring_bytes(storage, i));
		storage->set.queues[i].slots = NULL;
		ws_offer_cpu();
	}
	ws_pool_release(&storage->pool);
}

void ws_storage_free(struct ws_storage *storage)
{
	ws_storage_free_tasks(storage);
	if (!storage->set.queues)
		return;
	for (u32 i = 0; i < storage->threads->count; i++)
		ws_free(storage->blocks[i].memory, storage->blocks[i].bytes);
	ws_free(storage->set.queues, ws_storage_queues_bytes(storage));
}
