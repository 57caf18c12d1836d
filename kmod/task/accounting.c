// SPDX-License-Identifier: GPL-2.0
/* Measures one thread: where its time goes, its CPU time and events, and its timeline. */
#include "task/accounting.h"

#include "queues/survey.h"

#define WS_DEPTH_SAMPLE_NS (100 * NSEC_PER_USEC)

void ws_accounting_open(struct ws_accounting *accounting)
{
	for (u32 i = 0; i < accounting->events->count; i++) {
		accounting->readings[i].error = ws_pmu_open(&accounting->pmu[i],
							    &accounting->events->event[i],
							    accounting->cpu);
		if (accounting->readings[i].error)
			accounting->pmu[i] = NULL;
	}
}

void ws_accounting_close(struct ws_accounting *accounting)
{
	for (u32 i = 0; i < accounting->events->count; i++) {
		if (!accounting->pmu[i])
			continue;
		ws_pmu_read(accounting->pmu[i], &accounting->readings[i]);
		ws_pmu_close(accounting->pmu[i]);
	}
	if (accounting->nr_entries)
		ws_accounting_log(accounting, WS_TIMELINE_END, 0, 0);
}

/* A run that is stopping moves its threads on purpose, so that does not count. */
static void ws_accounting_check_cpu(struct ws_accounting *accounting)
{
	if (unlikely(ws_current_cpu() != accounting->cpu) && accounting->running &&
	    !ws_limits_stopped(accounting->limits))
		WRITE_ONCE(accounting->moved, true);
}

/* Reading the usage takes time and may reschedule, so it is done before the gate. */
void ws_accounting_prepare(struct ws_accounting *accounting)
{
	ws_thread_usage(&accounting->cpu_ns, &accounting->preemptions);
	accounting->prepared_ns = ws_now_ns();
}

void ws_accounting_start(struct ws_accounting *accounting, u64 start_ns, u64 origin_ns, u64 spin_ns)
{
	const u64 waited_ns = start_ns - accounting->prepared_ns;

	for (u32 i = 0; i < accounting->events->count; i++) {
		if (accounting->pmu[i])
			ws_pmu_enable(accounting->pmu[i]);
	}
	/*
	 * The CPU time spent at the gate is not the window's. A thread that slept there has
	 * just paid for a wake-up, beside which another reading of its usage costs little.
	 */
	if (waited_ns < spin_ns)
		accounting->cpu_ns += waited_ns;
	else
		ws_thread_usage(&accounting->cpu_ns, &(u64){ 0 });
	accounting->running = true;
	accounting->origin_ns = origin_ns;
	accounting->start_ns = start_ns;
	accounting->since_ns = start_ns;
	/* What is left of the last round's pauses fell outside its window. */
	accounting->charged = accounting->paused;
	/* If the thread gets its CPU late, it was blocked until then, and not short of work. */
	accounting->activity = WS_TIMELINE_BLOCK;
	ws_accounting_log(accounting, WS_TIMELINE_BLOCK, 0, 0);
}

void ws_accounting_stop(struct ws_accounting *accounting)
{
	const u64 accounted_ns = accounting->since_ns - accounting->start_ns;
	u64 cpu_ns, preemptions;

	if (!accounting->running)
		return;
	ws_accounting_check_cpu(accounting);
	accounting->running = false;
	ws_note_window_closed();
	for (u32 i = 0; i < accounting->events->count; i++) {
		if (accounting->pmu[i])
			ws_pmu_disable(accounting->pmu[i]);
	}
	ws_thread_usage(&cpu_ns, &preemptions);
	/* The two readings lie a little outside the window, which shows in very short rounds. */
	cpu_ns = max_t(s64, cpu_ns - accounting->cpu_ns, 0);
	ws_count(accounting->counters, cpu_ns, min_t(u64, cpu_ns, accounted_ns));
	ws_count(accounting->counters, preemptions, preemptions - accounting->preemptions);
}

void ws_accounting_log(struct ws_accounting *accounting, enum ws_timeline_kind kind, u64 value,
		       u32 peer)
{
	if (!accounting->timeline || accounting->nr_entries == accounting->max_entries)
		return;
	if (accounting->nr_entries == accounting->max_entries - 1)
		kind = WS_TIMELINE_END;
	accounting->timeline[accounting->nr_entries++] = (struct ws_timeline_entry){
		.at_ns = accounting->since_ns - accounting->origin_ns,
		.value = value,
		.thread = accounting->index,
		.peer = peer,
		.kind = kind,
	};
}

static void ws_accounting_sample_depth(struct ws_accounting *accounting, bool forced)
{
	if (!accounting->queue ||
	    (!forced && accounting->since_ns - accounting->depth_at_ns < WS_DEPTH_SAMPLE_NS))
		return;
	accounting->depth_at_ns = accounting->since_ns;
	ws_accounting_log(accounting, WS_TIMELINE_DEPTH, ws_queue_backlog(accounting->queue), 0);
}

static bool ws_lacks_work(enum ws_timeline_kind activity)
{
	return activity == WS_TIMELINE_SEARCH || activity == WS_TIMELINE_IDLE;
}

/* Of the last @lacking_ns, which passed without work, count the part in which work was hidden. */
static void ws_accounting_charge_hidden(struct ws_accounting *accounting, u64 lacking_ns)
{
	const u64 reading = ws_hidden_clock_read(accounting->hidden, accounting->since_ns);

	ws_count(accounting->counters, hidden_idle_ns,
		 min_t(u64, max_t(s64, reading - accounting->hidden_ns, 0), lacking_ns));
	accounting->hidden_ns = reading;
}

static void ws_accounting_charge(struct ws_accounting *accounting, enum ws_timeline_kind activity,
				 u64 now)
{
	struct ws_counters *counters = accounting->counters;
	/* The clocks of two CPUs may disagree a little, but time must not run backwards here. */
	const u64 spent = max_t(s64, now - accounting->since_ns, 0);
	const enum ws_timeline_kind ended = accounting->activity;

	accounting->since_ns += spent;
	accounting->activity = activity;
	if (ended == WS_TIMELINE_EXEC) {
		ws_count(counters, exec_ns, spent);
		if (accounting->timeline)
			ws_accounting_sample_depth(accounting, activity == WS_TIMELINE_SEARCH);
	} else if (ended == WS_TIMELINE_BLOCK) {
		ws_count(counters, block_ns, spent);
	} else {
		ws_counter_add(ended == WS_TIMELINE_IDLE ? &counters->idle_ns :
							   &counters->search_ns,
			       spent);
	}
	if (accounting->hidden && (ws_lacks_work(ended) || ws_lacks_work(activity)))
		ws_accounting_charge_hidden(accounting, ws_lacks_work(ended) ? spent : 0);
	if (activity == ended) {
		ws_accounting_check_cpu(accounting);
		return;
	}

	ws_count(counters, exec_count, activity == WS_TIMELINE_EXEC);
	ws_count(counters, idle_count, activity == WS_TIMELINE_IDLE);
	ws_count(counters, block_count, activity == WS_TIMELINE_BLOCK);
	ws_accounting_log(accounting, activity, 0, 0);
}

void ws_accounting_note_pause(struct ws_accounting *accounting, u64 length_ns, u64 stranded_ns,
			      u64 now)
{
	WRITE_ONCE(accounting->resumed_ns, now);
	ws_counter_add(&accounting->paused.count, 1);
	ws_counter_add(&accounting->paused.length_ns, length_ns);
	ws_counter_add(&accounting->paused.stranded_ns, stranded_ns);
}

/* Of the time up to @end, account for the last @share_ns as a wait for locks, as far as it fits. */
static void ws_accounting_charge_locks(struct ws_accounting *accounting, u64 share_ns, u64 end)
{
	const u64 waited_ns = min_t(u64, share_ns, max_t(s64, end - accounting->since_ns, 0));

	if (!waited_ns)
		return;
	ws_accounting_charge(accounting, WS_TIMELINE_BLOCK, end - waited_ns);
	accounting->lock_wait_ns += waited_ns;
}

/*
 * Account for the pauses since the last call as one blocked stretch, which ends where the latest
 * of them did. Any part of that one which lies after @now is left for the next call.
 */
static void ws_accounting_charge_pauses(struct ws_accounting *accounting, u64 now)
{
	const struct ws_pause_totals *paused = &accounting->paused;
	struct ws_pause_totals *charged = &accounting->charged;
	const enum ws_timeline_kind activity = accounting->activity;
	const u64 count = READ_ONCE(paused->count) - charged->count;
	const u64 pending_ns = READ_ONCE(paused->length_ns) - charged->length_ns;
	const u64 resumed_ns = READ_ONCE(accounting->resumed_ns);
	const u64 end = min_t(u64, resumed_ns, now);
	const u64 waited_ns = accounting->counters->lock_wait_ns - accounting->lock_wait_ns;
	u64 length_ns, stranded_ns;

	if (end <= accounting->since_ns || pending_ns <= resumed_ns - end)
		return;
	length_ns = min_t(u64, pending_ns - (resumed_ns - end), end - accounting->since_ns);
	stranded_ns = min_t(u64, READ_ONCE(paused->stranded_ns) - charged->stranded_ns, length_ns);
	charged->count += count;
	charged->length_ns += pending_ns - (resumed_ns - end);
	charged->stranded_ns += stranded_ns;

	/* Nothing says when the waits for locks were, so take them to be evenly spread. */
	if (waited_ns) {
		const u64 percent = min_t(u64, waited_ns * 100 / (now - accounting->since_ns), 100);

		ws_accounting_charge_locks(accounting,
					   (end - length_ns - accounting->since_ns) * percent / 100,
					   end - length_ns);
		WRITE_ONCE(accounting->counters->lock_wait_ns,
			   accounting->lock_wait_ns + (now - end) * percent / 100);
	}
	ws_accounting_charge(accounting, WS_TIMELINE_BLOCK, end - length_ns);
	ws_accounting_charge(accounting, activity, end);
	ws_count(accounting->counters, pauses, count);
	ws_count(accounting->counters, pause_ns, length_ns);
	ws_count(accounting->counters, stranded_ns, stranded_ns);
}

void ws_accounting_switch(struct ws_accounting *accounting, enum ws_timeline_kind activity, u64 now)
{
	u64 *waited_ns = &accounting->counters->lock_wait_ns;

	if (unlikely(READ_ONCE(accounting->paused.length_ns) != accounting->charged.length_ns))
		ws_accounting_charge_pauses(accounting, now);
	if (unlikely(*waited_ns != accounting->lock_wait_ns)) {
		ws_accounting_charge_locks(accounting, *waited_ns - accounting->lock_wait_ns, now);
		WRITE_ONCE(*waited_ns, accounting->lock_wait_ns);
	}
	ws_accounting_charge(accounting, activity, now);
}
