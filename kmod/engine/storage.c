// SPDX-License-Identifier: GPL-2.0
/* The memory of a run: its members, its queues laid out by node, and their rings. */
#include "engine/state.h"
#include "queues/inbox.h"
#include "queues/layout.h"

struct ws_queue *ws_run_queue(const struct ws_run *run, u32 index, const struct ws_design **design)
{
	if (index < run->nr_workers) {
		*design = run->design;
		return &run->set.queues[index];
	}
	*design = &ws_inbox_design;
	return run->inboxes ? &run->inboxes[index - run->nr_workers] : NULL;
}

size_t ws_run_ring_bytes(const struct ws_run *run, u32 index)
{
	const size_t task = run->job.workload->words * sizeof(u64);

	if (index >= run->nr_workers)
		return run->inboxes ? WS_INBOX_SLOTS * task : 0;
	return run->design->traits & WS_HAS_RING ? run->config.size * task : 0;
}

static size_t ws_storage_queues_bytes(const struct ws_run *run)
{
	return run->nr_threads * sizeof(struct ws_queue);
}

static size_t ws_storage_marks_bytes(const struct ws_run *run)
{
	return run->config.timeline * sizeof(struct ws_timeline_entry);
}

/* Memory on the node of member @index, and counted in its row. */
static void *ws_storage_alloc(struct ws_run *run, u32 index, size_t bytes)
{
	void *memory = ws_limits_alloc(&run->limits, bytes, run->places[index].node);

	if (memory)
		ws_count(&run->threads[index]->worker.counters, peak_bytes, bytes);
	return memory;
}

static int ws_storage_add_thread(struct ws_run *run, u32 index)
{
	const struct ws_config *config = &run->config;
	const int node = run->places[index].node;
	struct ws_run_thread *thread = ws_limits_alloc(&run->limits, ws_run_thread_bytes(run), node);
	u64 random = ws_mix(config->seed) + index;
	struct ws_worker *worker;

	if (!thread)
		return -ENOMEM;
	run->threads[index] = thread;
	thread->run = run;
	thread->threads_on_cpu = DIV_ROUND_UP(run->nr_threads - index % run->nr_cpus, run->nr_cpus);

	worker = &thread->worker;
	ws_counters_clear(&worker->counters);
	worker->counters.peak_bytes = ws_run_thread_bytes(run);
	worker->job = &run->job;
	worker->index = index;
	worker->work = config->work;
	worker->random = ws_random(&random);
	worker->counting = config->counters == WS_COUNTERS_ON;
	worker->summing = worker->counting && config->check == WS_CHECK_FULL;
	thread->round_start = worker->counters;
	for (u32 phase = 0; phase < WS_MAX_PHASES; phase++)
		ws_counters_clear(&thread->phases[phase]);

	thread->worker.overflow.cache = (struct ws_segment_cache){ .pool = &run->pool,
							   .counters = &worker->counters,
							   .node = node };
	if (index < run->nr_workers) {
		worker->queue = &run->set.queues[index];
		ws_victims_init(&thread->victims, config->victim, index, run->places,
				run->nr_workers, ws_random(&random));
	} else {
		thread->outsider = (struct ws_producer){
			.home = &run->set.queues[index % run->nr_workers],
			.counters = &worker->counters,
			.cache = &thread->worker.overflow.cache,
			.random = ws_random(&random),
		};
	}
	return 0;
}

/* Lay out, from @base, the queues on the node of member @first. Gives their size. */
static size_t ws_storage_lay_out(struct ws_run *run, u32 first, void *base)
{
	struct ws_layout layout;

	ws_layout_init(&layout, base, run->config.pad, run->config.pad_scope == WS_PAD_ALL);
	for (u32 i = first; i < run->nr_threads; i++) {
		const struct ws_design *design;
		struct ws_queue *queue = ws_run_queue(run, i, &design);

		if (queue && run->places[i].node == run->places[first].node)
			ws_layout_add(&layout, queue, design, i < run->nr_workers);
	}
	return ALIGN(layout.size, WS_ALIGN);
}

static int ws_storage_add_queue(struct ws_run *run, u32 index)
{
	struct ws_run_thread *thread = run->threads[index];
	struct ws_block *block = &run->blocks[index];
	const struct ws_design *design;
	struct ws_queue *queue = ws_run_queue(run, index, &design);

	if (!queue)
		return 0;
	if (!queue->field[0]) {
		block->bytes = ws_storage_lay_out(run, index, NULL);
		block->memory = ws_storage_alloc(run, index, block->bytes);
		if (!block->memory)
			return -ENOMEM;
		ws_storage_lay_out(run, index, block->memory);
	}
	queue->mask = (index < run->nr_workers ? run->config.size : WS_INBOX_SLOTS) - 1;
	queue->words = run->job.workload->words;
	queue->index = index;
	queue->set = &run->set;
	queue->overflow = &thread->worker.overflow;
	queue->counters = &thread->worker.counters;
	design->init(queue, 0);
	return 0;
}

int ws_storage_build(struct ws_run *run)
{
	u64 shared;
	int err;

	err = ws_pool_init(&run->pool, &run->limits, run->job.workload->words);
	if (err)
		return err;
	run->set.queues = ws_limits_alloc(&run->limits, ws_storage_queues_bytes(run), WS_ANY_NODE);
	if (!run->set.queues)
		return -ENOMEM;
	if (run->nr_threads > run->nr_workers && !run->design->submit)
		run->inboxes = run->set.queues + run->nr_workers;
	shared = run->limits.used_bytes;

	for (u32 i = 0; !err && i < run->nr_threads; i++)
		err = ws_limits_poll(&run->limits) ? -EINTR : ws_storage_add_thread(run, i);
	for (u32 i = 0; !err && i < run->nr_threads; i++)
		err = ws_storage_add_queue(run, i);
	if (!err)
		run->threads[0]->worker.counters.peak_bytes += shared;
	return err;
}

int ws_storage_fill(struct ws_run *run)
{
	for (u32 i = 0; i < run->nr_threads; i++) {
		const size_t ring = ws_run_ring_bytes(run, i), marks = ws_storage_marks_bytes(run);
		struct ws_accounting *accounting = &run->threads[i]->accounting;
		struct ws_queue *queue = &run->set.queues[i];

		queue->owner = run->threads[i]->handle;
		if (ring)
			queue->slots = ws_storage_alloc(run, i, ring);
		if (marks)
			accounting->marks = ws_storage_alloc(run, i, marks);
		WRITE_ONCE(run->slots[i], (unsigned long)queue->slots);
		if (ws_limits_poll(&run->limits))
			return -EINTR;
	}
	return 0;
}

void ws_storage_drain(struct ws_run *run)
{
	for (u32 i = 0; run->set.queues && i < run->nr_threads; i++) {
		ws_free(run->set.queues[i].slots, ws_run_ring_bytes(run, i));
		run->set.queues[i].slots = NULL;
		if (ws_should_yield())
			ws_yield();
	}
	ws_job_release(&run->job);
	ws_pool_release(&run->pool);
}

void ws_storage_destroy(struct ws_run *run)
{
	ws_storage_drain(run);
	for (u32 i = 0; i < run->nr_threads && run->threads[i]; i++) {
		ws_free(run->blocks[i].memory, run->blocks[i].bytes);
		ws_free(run->threads[i]->accounting.marks, ws_storage_marks_bytes(run));
		ws_free(run->threads[i], ws_run_thread_bytes(run));
		if (ws_should_yield())
			ws_yield();
	}
	ws_free(run->set.queues, ws_storage_queues_bytes(run));
}
