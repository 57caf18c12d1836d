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
	return run->nr_members * sizeof(struct ws_queue);
}

static size_t ws_storage_marks_bytes(const struct ws_run *run)
{
	return run->config.timeline * sizeof(struct ws_mark);
}

/* Memory on the node of member @index, and counted in its row. */
static void *ws_storage_alloc(struct ws_run *run, u32 index, size_t bytes)
{
	void *memory = ws_guard_alloc(&run->guard, bytes, run->places[index].node);

	if (memory)
		ws_count(&run->members[index]->worker.counters, peak_bytes, bytes);
	return memory;
}

static int ws_storage_add_member(struct ws_run *run, u32 index)
{
	const struct ws_config *config = &run->config;
	const int node = run->places[index].node;
	struct ws_member *member = ws_guard_alloc(&run->guard, ws_member_bytes(run), node);
	u64 random = ws_mix(config->seed) + index;
	struct ws_worker *worker;

	if (!member)
		return -ENOMEM;
	run->members[index] = member;
	member->run = run;
	member->crowd = DIV_ROUND_UP(run->nr_members - index % run->nr_cpus, run->nr_cpus);

	worker = &member->worker;
	ws_counters_clear(&worker->counters);
	worker->counters.peak_bytes = ws_member_bytes(run);
	worker->job = &run->job;
	worker->index = index;
	worker->work = config->work;
	worker->random = ws_random(&random);
	worker->counting = config->counters == WS_COUNTERS_ON;
	worker->summing = worker->counting && config->check == WS_CHECK_FULL;
	member->round_start = worker->counters;
	for (u32 phase = 0; phase < WS_MAX_PHASES; phase++)
		ws_counters_clear(&member->phases[phase]);

	member->worker.overflow.stock = (struct ws_stock){ .pool = &run->pool,
							   .counters = &worker->counters,
							   .node = node };
	if (index < run->nr_workers) {
		worker->queue = &run->set.queues[index];
		ws_victims_init(&member->victims, config->victim, index, run->places,
				run->nr_workers, ws_random(&random));
	} else {
		member->outsider = (struct ws_outsider){
			.home = &run->set.queues[index % run->nr_workers],
			.counters = &worker->counters,
			.stock = &member->worker.overflow.stock,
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
	for (u32 i = first; i < run->nr_members; i++) {
		const struct ws_design *design;
		struct ws_queue *queue = ws_run_queue(run, i, &design);

		if (queue && run->places[i].node == run->places[first].node)
			ws_layout_add(&layout, queue, design, i < run->nr_workers);
	}
	return ALIGN(layout.size, WS_ALIGN);
}

static int ws_storage_add_queue(struct ws_run *run, u32 index)
{
	struct ws_member *member = run->members[index];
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
	queue->overflow = &member->worker.overflow;
	queue->counters = &member->worker.counters;
	design->init(queue, 0);
	return 0;
}

int ws_storage_build(struct ws_run *run)
{
	u64 shared;
	int err;

	err = ws_pool_init(&run->pool, &run->guard, run->job.workload->words);
	if (err)
		return err;
	run->set.queues = ws_guard_alloc(&run->guard, ws_storage_queues_bytes(run), WS_ANY_NODE);
	if (!run->set.queues)
		return -ENOMEM;
	if (run->nr_members > run->nr_workers && !run->design->submit)
		run->inboxes = run->set.queues + run->nr_workers;
	shared = run->guard.used_bytes;

	for (u32 i = 0; !err && i < run->nr_members; i++)
		err = ws_guard_poll(&run->guard) ? -EINTR : ws_storage_add_member(run, i);
	for (u32 i = 0; !err && i < run->nr_members; i++)
		err = ws_storage_add_queue(run, i);
	if (!err)
		run->members[0]->worker.counters.peak_bytes += shared;
	return err;
}

int ws_storage_fill(struct ws_run *run)
{
	for (u32 i = 0; i < run->nr_members; i++) {
		const size_t ring = ws_run_ring_bytes(run, i), marks = ws_storage_marks_bytes(run);
		struct ws_meter *meter = &run->members[i]->meter;
		struct ws_queue *queue = &run->set.queues[i];

		queue->owner = run->members[i]->thread;
		if (ring)
			queue->slots = ws_storage_alloc(run, i, ring);
		if (marks)
			meter->marks = ws_storage_alloc(run, i, marks);
		WRITE_ONCE(run->slots[i], (unsigned long)queue->slots);
		if (ws_guard_poll(&run->guard))
			return -EINTR;
	}
	return 0;
}

void ws_storage_drain(struct ws_run *run)
{
	for (u32 i = 0; run->set.queues && i < run->nr_members; i++) {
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
	for (u32 i = 0; i < run->nr_members && run->members[i]; i++) {
		ws_free(run->blocks[i].memory, run->blocks[i].bytes);
		ws_free(run->members[i]->meter.marks, ws_storage_marks_bytes(run));
		ws_free(run->members[i], ws_member_bytes(run));
		if (ws_should_yield())
			ws_yield();
	}
	ws_free(run->set.queues, ws_storage_queues_bytes(run));
}
