// SPDX-License-Identifier: GPL-2.0
/* Turns a run, live or done, into its record. Nothing here stops a worker. */
#include "engine/state.h"

u32 ws_run_groups(const struct ws_run *run)
{
	u32 groups = BIT(WS_GROUP_CORE) | run->storage.set.design->groups |
		     run->job.workload->groups;

	if (run->threads.count > run->threads.nr_workers && !ws_is_workqueue(&run->storage.set))
		groups |= BIT(WS_GROUP_PUSH);
	if (run->config.slice_us)
		groups |= BIT(WS_GROUP_STALL);
	if (run->config.restraint == WS_RESTRAINT_ON)
		groups |= BIT(WS_GROUP_RESTRAINT);
	if (run->config.pause_us)
		groups |= BIT(WS_GROUP_PAUSE);
	return groups;
}

/* The kernel does not say where its workers' time went, and they neither steal nor overflow. */
static void ws_snapshot_void_for_workqueue(struct ws_counters *row)
{
	const u64 push = row->push, ext_push = row->ext_push, pop = row->pop, left = row->left;
	const u64 peak_bytes = row->peak_bytes;

	ws_counters_void(row);
	row->push = push;
	row->ext_push = ext_push;
	row->pop = pop;
	row->left = left;
	row->peak_bytes = peak_bytes;
}

/* Whether thieves count what they take from each victim. */
static bool ws_run_counts_steals(const struct ws_run *run)
{
	return run->storage.set.counting && !ws_is_workqueue(&run->storage.set);
}

/* Fill in the counters of thread @index that follow from its others. */
static void ws_snapshot_derive(const struct ws_run *run, u32 index, struct ws_counters *row)
{
	row->stall_ns = row->work_stall_ns + row->complete_stall_ns + row->sync_stall_ns;
	if (index < run->threads.nr_workers && run->job.workload->derive)
		run->job.workload->derive(row, ws_run_state(run) == WS_STATE_DONE);

	/* Without a choice of place, each push is one local attempt that succeeds. */
	if (!(run->storage.set.design->groups & BIT(WS_GROUP_PUSH))) {
		row->push_attempt = row->push;
		row->push_local = row->push;
		row->push_success = row->push;
		row->push_local_success = row->push;
	}
	if (!ws_search_sampled_hidden(&run->search))
		row->hidden_idle_ns = WS_UNKNOWN;
	if (ws_is_workqueue(&run->storage.set))
		ws_snapshot_void_for_workqueue(row);
	if (!run->storage.set.counting)
		ws_counters_void(row);
}

/* All of a row but stolen_from, which the thieves count. */
static void ws_snapshot_row(const struct ws_run *run, u32 index, struct ws_row *row)
{
	const struct ws_run_thread *thread = run->threads.at[index];
	const bool events_are_mixed = run->host.counts_by_cpu && thread->worker.threads_on_cpu > 1;

	memset(row, 0, sizeof(*row));
	row->place = run->threads.places[index];
	row->tid = thread->tid;
	row->role = index < run->threads.nr_workers ? WS_ROLE_WORKER : WS_ROLE_PRODUCER;
	ws_counters_read(&row->counters, &thread->worker.counters);
	ws_snapshot_derive(run, index, &row->counters);
	if (ws_run_state(run) == WS_STATE_DONE)
		memcpy(row->events, thread->worker.accounting.readings, sizeof(row->events));
	for (u32 i = 0; events_are_mixed && i < run->config.events.count; i++)
		row->events[i] = (struct ws_reading){ .error = -EUSERS };
}

void ws_run_row(const struct ws_run *run, u32 index, struct ws_row *row)
{
	ws_snapshot_row(run, index, row);
	if (!ws_run_counts_steals(run) || index >= run->threads.nr_workers)
		return;
	for (u32 thief = 0; thief < run->threads.nr_workers; thief++)
		row->counters.stolen_from += READ_ONCE(run->threads.at[thief]->taken_from[index]);
}

/* Going thief by thief reads memory in order, which matters with a thousand workers. */
static void ws_snapshot_victims(const struct ws_run *run, struct ws_record *record)
{
	for (u32 thief = 0; ws_run_counts_steals(run) && thief < run->threads.nr_workers; thief++) {
		for (u32 victim = 0; victim < run->threads.nr_workers; victim++) {
			const u64 taken = READ_ONCE(run->threads.at[thief]->taken_from[victim]);

			if (!taken)
				continue;
			record->rows[victim].counters.stolen_from += taken;
			record->total.stolen_from += taken;
		}
		ws_offer_cpu();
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

static void ws_snapshot_answers(const struct ws_run *run, struct ws_record *record)
{
	const struct ws_answer_rule *rules = run->job.workload->answers;
	const bool ready = ws_run_ready(run);

	for (u32 i = 0; i < WS_MAX_ANSWERS && rules[i].name; i++) {
		struct ws_answer *answer = &record->answers[record->nr_answers++];

		snprintf(answer->name, WS_NAME_SIZE, "%s", rules[i].name);
		answer->value = READ_ONCE(run->verifier.answers[i]);
		answer->expected = ready ? run->job.expected[i] : WS_UNKNOWN;
	}
}

/* Add one thread's share of a stretch of the run. What thieves took is known only in sum. */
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

		snprintf(phase->name, WS_NAME_SIZE, "%s", run->job.phases[p]);
		phase->elapsed_ns = run->rounds.progress.phase_ns[p];
		ws_counters_clear(&phase->counters);
		for (u32 i = 0; i < run->threads.count; i++) {
			*scratch = run->threads.at[i]->phases[p];
			ws_snapshot_add_share(run, i, &phase->counters, scratch);
		}
		phase->counters.cpu_ns = WS_UNKNOWN;
		phase->counters.idle_cpu_ns = WS_UNKNOWN;
		phase->counters.preemptions = WS_UNKNOWN;
	}

	ws_counters_clear(&record->last_round);
	for (u32 i = 0; i < run->threads.count; i++) {
		*scratch = run->threads.at[i]->worker.counters;
		ws_counters_subtract(scratch, &run->threads.at[i]->round_start);
		ws_snapshot_add_share(run, i, &record->last_round, scratch);
	}
}

static void ws_snapshot_detail(const struct ws_run *run, struct ws_record *record)
{
	struct ws_timeline_entry *entry = ws_record_timeline(record);
	u64 *cell = ws_record_matrix(record);

	for (u32 i = 0; i < run->threads.count; i++) {
		const struct ws_run_thread *thread = run->threads.at[i];

		for (u32 victim = 0; i < record->matrix_side && victim < record->matrix_side;
		     victim++)
			*cell++ = READ_ONCE(thread->taken_from[victim]);
		if (record->nr_entries && thread->worker.accounting.nr_entries) {
			memcpy(entry, thread->worker.accounting.timeline,
			       thread->worker.accounting.nr_entries * sizeof(*entry));
			entry += thread->worker.accounting.nr_entries;
		}
		ws_offer_cpu();
	}
}

static void ws_snapshot_latencies(const struct ws_latencies *latencies, struct ws_record *record)
{
	ws_for_each_latency(kind)
		record->latency[kind] = latencies->percentiles[kind];
	record->load = latencies->load;
	if (latencies->unsustained)
		record->flags |= WS_RECORD_UNSUSTAINED;
}

u64 ws_run_elapsed_ns(const struct ws_run *run)
{
	const u64 origin = READ_ONCE(run->rounds.progress.origin_ns);

	return origin ? ws_now_ns() - origin : READ_ONCE(run->rounds.progress.elapsed_ns);
}

u64 ws_run_sleeps_and_rescues(const struct ws_run *run)
{
	u64 most = 0;

	for (u32 i = 0; i < run->threads.count; i++) {
		const struct ws_counters *row = &run->threads.at[i]->worker.counters;

		most = max_t(u64, most, READ_ONCE(row->wakeups) + READ_ONCE(row->rescue));
	}
	return most;
}

struct ws_record *ws_run_record(const struct ws_run *run, bool detail)
{
	const enum ws_state state = ws_run_state(run);
	const u32 side = detail && ws_run_counts_steals(run) ? run->threads.nr_workers : 0;
	struct ws_record *record;
	u32 nr_entries = 0;

	for (u32 i = 0; detail && state == WS_STATE_DONE && i < run->threads.count; i++)
		nr_entries += run->threads.at[i]->worker.accounting.nr_entries;
	record = ws_record_alloc(run->threads.nr_workers, run->threads.count, side, nr_entries);
	if (!record)
		return NULL;

	record->state = state;
	record->flags = run->storage.set.fenced ? WS_RECORD_FENCED : 0;
	if (run->job.workload->traits & WS_HAS_COSTS)
		record->flags |= WS_RECORD_SYNTHETIC;
	record->groups = ws_run_groups(run);
	record->config = run->config;
	record->config.affinity_scope = READ_ONCE(run->scope) ?: run->config.affinity_scope;
	record->graph_hash = run->graph_hash;
	record->rounds = READ_ONCE(run->rounds.progress.rounds);
	record->elapsed_ns = ws_run_elapsed_ns(run);
	ws_snapshot_answers(run, record);
	ws_snapshot_detail(run, record);

	if (state == WS_STATE_DONE) {
		record->verdict = ws_run_verdict(run, &record->reason);
		ws_snapshot_stretches(run, record, &record->total);
		ws_snapshot_latencies(&run->job.latencies, record);
		ws_histogram_percentiles(&run->rounds.progress.overshoots, &record->overshoot);
	} else {
		ws_counters_void(&record->last_round);
		ws_for_each_latency(kind)
			record->latency[kind] = WS_NO_PERCENTILES;
		record->load = WS_NO_LOAD;
		record->overshoot = WS_NO_PERCENTILES;
	}

	ws_counters_clear(&record->total);
	for (u32 i = 0; i < run->threads.count; i++) {
		ws_snapshot_row(run, i, &record->rows[i]);
		if (READ_ONCE(run->threads.at[i]->worker.accounting.moved))
			record->flags |= WS_RECORD_MOVED;
		ws_counters_add_thread(&record->total, &record->rows[i].counters);
		ws_snapshot_add_events(record->events, record->rows[i].events);
		ws_offer_cpu();
	}
	ws_snapshot_victims(run, record);
	return record;
}
