// SPDX-License-Identifier: GPL-2.0
/* Lists the memory that a run's threads share, by address, name and writer. */
#include "engine/state.h"

struct ws_layout_visitor {
	void (*visit)(void *context, const struct ws_region *region);
	void *context;
	int queue;
};

static void ws_visit_region(const struct ws_layout_visitor *visitor, u64 address, size_t size,
			    const char *name, const char *writer)
{
	if (address)
		visitor->visit(visitor->context,
			       &(struct ws_region){ address, size, visitor->queue, name, writer });
}

static void ws_visit_field(const struct ws_layout_visitor *visitor, const u64 *at,
			   const struct ws_field *field)
{
	ws_visit_region(visitor, (unsigned long)at, field->words * sizeof(u64), field->name,
			field->writer);
}

/* A user's struct is one field to the layout, but its members have names if the tool built it. */
static void ws_visit_fields(const struct ws_layout_visitor *visitor, const struct ws_queue *queue,
			    const struct ws_design *design)
{
	const struct ws_custom_member *member = ws_custom_members(design);

	for (u32 f = 0; !(member && member->name) && f < design->nr_fields; f++)
		ws_visit_field(visitor, queue->field[f], &design->fields[f]);
	for (; member && member->name; member++)
		ws_visit_region(visitor, (unsigned long)queue->field[0] + member->offset,
				member->size, member->name, design->fields[0].writer);
	ws_visit_field(visitor, queue->sealed, &ws_sealed_field);
}

#define ws_visit_object(visitor, object, name, writer) \
	ws_visit_region(visitor, (unsigned long)&(object), sizeof(object), name, writer)

static void ws_visit_shared_word(void *visitor, const u64 *word, const char *name)
{
	ws_visit_object(visitor, *word, name, "anyone");
}

void ws_run_layout(const struct ws_run *run, void (*visit)(void *, const struct ws_region *),
		   void *context)
{
	struct ws_layout_visitor visitor = { .visit = visit, .context = context };
	const struct ws_storage *storage = &run->storage;

	for (u32 i = 0; i < run->threads.count; i++) {
		const struct ws_worker *worker = &run->threads.at[i]->worker;
		const struct ws_design *design = ws_storage_design(storage, i);

		visitor.queue = i;
		if (design)
			ws_visit_fields(&visitor, &storage->set.queues[i], design);
		ws_visit_region(&visitor, READ_ONCE(storage->ring_addresses[i]),
				ws_storage_ring_bytes(storage, i), "slots", "owner");
		ws_visit_object(&visitor, worker->counters, "counters", "owner");
		ws_visit_object(&visitor, worker->overflow, "overflow_open", "owner");
	}
	visitor.queue = -1;
	ws_visit_object(&visitor, run->limits.stop, "stop", "anyone");
	for (u32 i = 0; i < storage->pool.nr_nodes; i++)
		ws_visit_object(&visitor, storage->pool.nodes[i].free, "free_segments", "anyone");
	if (storage->set.global)
		ws_visit_object(&visitor, storage->global, "global_queue", "holder");
	ws_search_layout(&run->search, ws_visit_shared_word, &visitor);
	ws_visit_object(&visitor, run->rounds.pause.arrived, "barrier", "anyone");
}

static void ws_name_queue_region(void *context, const struct ws_region *region)
{
	const void *address = (const void *)(unsigned long)region->address;

	if (region->queue >= 0)
		ws_name_field(address, region->size, region->name, region->queue);
}

void ws_run_name_memory(const struct ws_run *run)
{
	const struct ws_storage *storage = &run->storage;
	const struct ws_rounds *rounds = &run->rounds;

	ws_run_layout(run, ws_name_queue_region, NULL);
	for (u32 i = 0; i < run->threads.count; i++) {
		const struct ws_run_thread *thread = run->threads.at[i];

		ws_name_block(thread, sizeof(*thread) + run->threads.nr_workers * sizeof(u64),
			      "thread state", i);
		ws_name_block(thread->worker.accounting.timeline,
			      run->config.timeline * sizeof(struct ws_timeline_entry), "timeline",
			      i);
	}
	ws_name_block(run, sizeof(*run), "run: settings", -1);
	ws_name_block(storage->set.queues, run->threads.count * sizeof(struct ws_queue),
		      "run: queue descriptions", -1);
	ws_name_block(storage->pool.chunks, storage->pool.max_chunks * sizeof(struct ws_chunk),
		      "pool: chunk table", -1);

	for (u32 i = 0; i < storage->pool.nr_nodes; i++) {
		ws_name_member(storage->pool.nodes[i].free, "pool: free_segments", -1);
		ws_name_member(storage->pool.nodes[i].reserve, "pool: reserve", -1);
	}
	ws_name_member(storage->pool.nr_chunks, "pool: nr_chunks", -1);
	ws_name_member(run->limits.stop, "limits: stop", -1);
	ws_name_member(run->limits.deadline_ns, "limits: deadline", -1);
	ws_name_member(run->limits.used_bytes, "limits: used_bytes", -1);
	ws_name_member(storage->rescued_ns, "run: last rescue", -1);
	ws_name_member(storage->global, "global queue: lock and ends", -1);
	ws_search_name_memory(&run->search);
	ws_name_member(rounds->gate.arrived, "start barrier: arrived", -1);
	ws_name_member(rounds->gate.opened, "start barrier: opened", -1);
	ws_name_member(rounds->pause.arrived, "barrier: arrived", -1);
	ws_name_member(rounds->pause.opened, "barrier: opened", -1);
	ws_name_member(rounds->producing, "run: producing", -1);
	ws_name_member(rounds->progress, "run: progress", -1);
}
