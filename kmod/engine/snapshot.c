// SPDX-License-Identifier: GPL-2.0
/* Turns a run, live or done, into its record and its layout. Nothing here stops a worker. */
#include "engine/state.h"
#include "queues/layout.h"

u32 ws_run_groups(const struct ws_run *run)
{
	u32 groups = BIT(WS_GROUP_CORE) | run->design->groups | run->job.workload->groups;

	if (run->nr_threads > run->nr_workers)
		groups |= BIT(WS_GROUP_PUSH);
	if (run->config.slice_us)
		groups |= BIT(WS_GROUP_STALL);
	if (groups & (BIT(WS_GROUP_REFINE) | BIT(WS_GROUP_DEDUP) | BIT(WS_GROUP_COLLECT)))
		groups |= BIT(WS_GROUP_STALL);
	return groups;
}

/* Fill in the counters of member @index that follow from its others. */
static void ws_snapshot_derive(const struct ws_run *run, u32 index, struct ws_counters *row)
{
	row->stall_ns = row->work_stall_ns + row->complete_stall_ns + row->sync_stall_ns;
	if (index < run->nr_workers && run->job.workload->groups & BIT(WS_GROUP_REFINE))
		row->refine_ns = row->exec_ns;

	/* Without a choice of place, each push is one local attempt that succeeds. */
	if (!(run->design->groups & BIT(WS_GROUP_PUSH))) {
		row->push_attempt = row->push;
		row->push_local = row->push;
		row->push_success = row->push;
		row->push_local_success = row->push;
	}
	if (!run->set.counting)
		ws_counters_void(row);
}

/* All of a row but stolen_from, which the thieves count. */
static void ws_snapshot_row(const struct ws_run *run, u32 index, struct ws_row *row)
{
	const struct ws_run_thread *thread = run->threads[index];

	memset(row, 0, sizeof(*row));
	row->place = run->places[index];
	row->tid = thread->tid;
	row->role = index < run->nr_workers ? WS_ROLE_WORKER : WS_ROLE_PRODUCER;
	ws_counters_read(&row->counters, &thread->worker.counters);
	ws_snapshot_derive(run, index, &row->counters);
	if (ws_run_state(run) == WS_STATE_DONE)
		memcpy(row->events, thread->accounting.readings, sizeof(row->events));
}

void ws_run_row(const struct ws_run *run, u32 index, struct ws_row *row)
{
	ws_snapshot_row(run, index, row);
	if (!run->set.counting || index >= run->nr_workers)
		return;
	for (u32 thief = 0; thief < run->nr_workers; thief++)
		row->counters.stolen_from += READ_ONCE(run->threads[thief]->took[index]);
}

/* Going thief by thief reads memory in order, which matters with a thousand workers. */
static void ws_snapshot_victims(const struct ws_run *run, struct ws_record *record)
{
	for (u32 thief = 0; run->set.counting && thief < run->nr_workers; thief++) {
		for (u32 victim = 0; victim < run->nr_workers; victim++) {
			const u64 taken = READ_ONCE(run->threads[thief]->took[victim]);

			if (!taken)
				continue;
			record->rows[victim].counters.stolen_from += taken;
			record->total.stolen_from += taken;
		}
		if (ws_should_yield())
			ws_yield();
	}
}

/* An event is counted for the run only if it was counted for every thread. */
static void ws_snapshot_add_events(struct ws_reading *total, const struct ws_reading *row)
{
	for (u32 i = 0; i < WS_MAX_EVENTS; i++) {
		total[i].value += row[i].value;
		total[i].enabled_ns += row[i].enabled_ns;
		total[i].running_ns += row[i].running_ns;
		total[i].user_only |= row[i].user_only;
		if (!total[i].error)
			total[i].error = row[i].error;
	}
}

static void ws_snapshot_name(char name[WS_NAME_SIZE], const char *text)
{
	snprintf(name, WS_NAME_SIZE, "%s", text);
}

static void ws_snapshot_answers(const struct ws_run *run, struct ws_record *record)
{
	const struct ws_answer_rule *rules = run->job.workload->answers;
	const bool ready = ws_run_ready(run);

	for (u32 i = 0; i < WS_MAX_ANSWERS && rules[i].name; i++) {
		struct ws_answer *answer = &record->answers[record->nr_answers++];

		ws_snapshot_name(answer->name, rules[i].name);
		answer->value = READ_ONCE(run->progress.answers[i]);
		answer->expected = ready ? run->job.expected[i] : WS_UNKNOWN;
	}
}

/* Add one member's share of a stretch of the run. What thieves took is known only in sum. */
static void ws_snapshot_add_share(const struct ws_run *run, u32 index, struct ws_counters *total,
				  struct ws_counters *share)
{
	share->stolen_from = share->steal + share->steal_moved;
	ws_snapshot_derive(run, index, share);
	ws_counters_add_thread(total, share);
}

/* The last round and the phases. @scratch is a row of counters that it may overwrite. */
static void ws_snapshot_stretches(const struct ws_run *run, struct ws_record *record,
				  struct ws_counters *scratch)
{
	record->nr_phases = run->job.nr_phases;
	for (u32 p = 0; p < record->nr_phases; p++) {
		struct ws_phase *phase = &record->phases[p];

		ws_snapshot_name(phase->name, run->job.phases[p]);
		phase->elapsed_ns = run->progress.phase_ns[p];
		ws_counters_clear(&phase->counters);
		for (u32 i = 0; i < run->nr_threads; i++) {
			*scratch = run->threads[i]->phases[p];
			ws_snapshot_add_share(run, i, &phase->counters, scratch);
		}
		phase->counters.cpu_ns = WS_UNKNOWN;
		phase->counters.preemptions = WS_UNKNOWN;
	}

	ws_counters_clear(&record->last_round);
	for (u32 i = 0; i < run->nr_threads; i++) {
		*scratch = run->threads[i]->worker.counters;
		ws_counters_subtract(scratch, &run->threads[i]->round_start);
		ws_snapshot_add_share(run, i, &record->last_round, scratch);
	}
}

static void ws_snapshot_detail(const struct ws_run *run, struct ws_record *record)
{
	struct ws_timeline_entry *mark = ws_record_timeline(record);
	u64 *cell = ws_record_matrix(record);

	for (u32 i = 0; i < run->nr_threads; i++) {
		const struct ws_run_thread *thread = run->threads[i];

		for (u32 victim = 0; i < record->matrix_side && victim < record->matrix_side;
		     victim++)
			*cell++ = READ_ONCE(thread->took[victim]);
		if (record->nr_entries && thread->accounting.nr_entries) {
			memcpy(mark, thread->accounting.marks, thread->accounting.nr_entries * sizeof(*mark));
			mark += thread->accounting.nr_entries;
		}
		if (ws_should_yield())
			ws_yield();
	}
}

static u64 ws_snapshot_elapsed(const struct ws_run *run)
{
	const u64 origin = READ_ONCE(run->progress.origin_ns);

	return origin ? ws_now_ns() - origin : READ_ONCE(run->progress.elapsed_ns);
}

struct ws_record *ws_run_record(const struct ws_run *run, bool detail)
{
	const enum ws_state state = ws_run_state(run);
	const u32 side = detail && run->set.counting ? run->nr_workers : 0;
	struct ws_record *record;
	u32 nr_entries = 0;

	for (u32 i = 0; detail && state == WS_STATE_DONE && i < run->nr_threads; i++)
		nr_entries += run->threads[i]->accounting.nr_entries;
	record = ws_record_alloc(run->nr_workers, run->nr_threads, side, nr_entries);
	if (!record)
		return NULL;

	record->state = state;
	record->flags = run->set.fenced ? WS_RECORD_FENCED : 0;
	record->groups = ws_run_groups(run);
	record->config = run->config;
	record->graph_hash = run->graph_hash;
	record->rounds = READ_ONCE(run->progress.rounds);
	record->elapsed_ns = ws_snapshot_elapsed(run);
	ws_snapshot_answers(run, record);
	ws_snapshot_detail(run, record);

	if (state == WS_STATE_DONE) {
		record->verdict = ws_run_verdict(run, &record->reason);
		ws_snapshot_stretches(run, record, &record->total);
		ws_histogram_percentiles(&run->waits, &record->wait);
		ws_histogram_percentiles(&run->progress.overshoots, &record->overshoot);
	} else {
		ws_counters_void(&record->last_round);
		record->wait = (struct ws_percentiles){ 0, WS_UNKNOWN, WS_UNKNOWN, WS_UNKNOWN };
		record->overshoot = record->wait;
	}

	ws_counters_clear(&record->total);
	for (u32 i = 0; i < run->nr_threads; i++) {
		ws_snapshot_row(run, i, &record->rows[i]);
		if (READ_ONCE(run->threads[i]->accounting.moved))
			record->flags |= WS_RECORD_MOVED;
		ws_counters_add_thread(&record->total, &record->rows[i].counters);
		ws_snapshot_add_events(record->events, record->rows[i].events);
		if (ws_should_yield())
			ws_yield();
	}
	ws_snapshot_victims(run, record);
	return record;
}

struct ws_layout_visitor {
	void (*visit)(void *context, const struct ws_region *place);
	void *context;
	int queue;
};

static void ws_visit_region(const struct ws_layout_visitor *visitor, u64 address, size_t size, const char *name,
			 const char *writer)
{
	if (address)
		visitor->visit(visitor->context,
			    &(struct ws_region){ address, size, visitor->queue, name, writer });
}

static void ws_visit_field(const struct ws_layout_visitor *visitor, const u64 *at, const struct ws_field *field)
{
	ws_visit_region(visitor, (unsigned long)at, field->words * sizeof(u64), field->name,
		     field->writer);
}

#define ws_visit_object(visitor, object, name, writer) \
	ws_visit_region(visitor, (unsigned long)&(object), sizeof(object), name, writer)

void ws_run_layout(const struct ws_run *run, void (*visit)(void *, const struct ws_region *),
		   void *context)
{
	struct ws_layout_visitor visitor = { .visit = visit, .context = context };

	for (u32 i = 0; i < run->nr_threads; i++) {
		const struct ws_design *design;
		const struct ws_queue *queue = ws_run_queue(run, i, &design);

		visitor.queue = i;
		for (u32 f = 0; queue && f < design->nr_fields; f++)
			ws_visit_field(&visitor, queue->field[f], &design->fields[f]);
		if (queue)
			ws_visit_field(&visitor, queue->sealed, &ws_sealed_field);
		ws_visit_region(&visitor, READ_ONCE(run->slots[i]), ws_run_ring_bytes(run, i), "slots",
			     "owner");
		ws_visit_object(&visitor, run->threads[i]->worker.counters, "counters", "owner");
		ws_visit_object(&visitor, run->threads[i]->worker.overflow, "overflow_open", "owner");
	}
	visitor.queue = -1;
	ws_visit_object(&visitor, run->limits.stop, "stop", "anyone");
	ws_visit_object(&visitor, run->pool.free, "free_segments", "anyone");
	ws_visit_object(&visitor, run->terminator.active, "active", "anyone");
	ws_visit_object(&visitor, run->terminator.master, "master", "anyone");
	ws_visit_object(&visitor, run->pause.arrived, "barrier", "anyone");
}
