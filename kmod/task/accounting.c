// SPDX-License-Identifier: GPL-2.0
/* Measures one thread: where its time goes, its CPU time and events, and its timeline. */
#include "engine/state.h"

/*
 * Looking for hidden work reads every owner's hot lines, so a thief looks once in
 * this much search and idle time for each queue. All that time counts as it finds.
 */
#define WS_HIDDEN_SAMPLE_NS (50 * NSEC_PER_USEC)

#define WS_DEPTH_SAMPLE_NS (100 * NSEC_PER_USEC)

static u32 ws_meter_nr_events(const struct ws_member *member)
{
	return member->run->config.events.count;
}

void ws_meter_open(struct ws_member *member)
{
	const struct ws_run *run = member->run;
	struct ws_meter *meter = &member->meter;

	for (u32 i = 0; i < ws_meter_nr_events(member); i++) {
		meter->readings[i].error = ws_pmu_open(&meter->pmu[i], &run->config.events.event[i],
						       run->places[member->worker.index].cpu);
		if (meter->readings[i].error)
			meter->pmu[i] = NULL;
	}
}

void ws_meter_close(struct ws_member *member)
{
	struct ws_meter *meter = &member->meter;

	for (u32 i = 0; i < ws_meter_nr_events(member); i++) {
		if (!meter->pmu[i])
			continue;
		ws_pmu_read(meter->pmu[i], &meter->readings[i]);
		ws_pmu_close(meter->pmu[i]);
	}
	if (meter->nr_entries)
		ws_meter_mark(member, WS_TIMELINE_END, 0, 0);
}

/* A run that is stopping moves its threads on purpose. */
static void ws_meter_check_cpu(struct ws_member *member)
{
	const struct ws_run *run = member->run;

	if (unlikely(ws_current_cpu() != run->places[member->worker.index].cpu) &&
	    member->meter.running && !ws_limits_stopped(&run->limits))
		WRITE_ONCE(member->meter.moved, true);
}

/* Reading the usage takes time and may reschedule, so it is done before the gate. */
void ws_meter_prepare(struct ws_member *member)
{
	ws_thread_usage(&member->meter.cpu_ns, &member->meter.preemptions);
	member->meter.prepared_ns = ws_now_ns();
}

void ws_meter_start(struct ws_member *member)
{
	const struct ws_run *run = member->run;
	struct ws_meter *meter = &member->meter;

	for (u32 i = 0; i < ws_meter_nr_events(member); i++) {
		if (meter->pmu[i])
			ws_pmu_enable(meter->pmu[i]);
	}
	/*
	 * The CPU time spent at the gate is not the window's. A thread that slept there has
	 * just paid for a wake-up, beside which another reading of its usage costs little.
	 */
	if (run->progress.start_ns - meter->prepared_ns < ws_member_spin_ns(member))
		meter->cpu_ns += run->progress.start_ns - meter->prepared_ns;
	else
		ws_thread_usage(&meter->cpu_ns, &(u64){ 0 });
	meter->running = true;
	meter->origin_ns = READ_ONCE(run->progress.origin_ns);
	meter->since_ns = run->progress.start_ns;
	/* A thread that gets its CPU late was kept from it, not short of work. */
	meter->activity = WS_TIMELINE_BLOCK;
	ws_meter_mark(member, WS_TIMELINE_BLOCK, 0, 0);
}

void ws_meter_stop(struct ws_member *member)
{
	struct ws_meter *meter = &member->meter;
	u64 cpu_ns, preemptions, accounted_ns;

	if (!meter->running)
		return;
	ws_meter_check_cpu(member);
	meter->running = false;
	for (u32 i = 0; i < ws_meter_nr_events(member); i++) {
		if (meter->pmu[i])
			ws_pmu_disable(meter->pmu[i]);
	}
	ws_thread_usage(&cpu_ns, &preemptions);
	/* The two readings lie a little outside the window, which shows in very short rounds. */
	accounted_ns = meter->since_ns - member->run->progress.start_ns;
	cpu_ns = max_t(s64, cpu_ns - meter->cpu_ns, 0);
	ws_count(&member->worker.counters, cpu_ns, min_t(u64, cpu_ns, accounted_ns));
	ws_count(&member->worker.counters, preemptions, preemptions - meter->preemptions);
}

void ws_meter_mark(struct ws_member *member, enum ws_timeline_kind kind, u64 value, u32 peer)
{
	const u64 room = member->run->config.timeline;
	struct ws_meter *meter = &member->meter;

	if (!meter->marks || meter->nr_entries == room)
		return;
	if (meter->nr_entries == room - 1)
		kind = WS_TIMELINE_END;
	meter->marks[meter->nr_entries++] = (struct ws_timeline_entry){
		.at_ns = meter->since_ns - meter->origin_ns,
		.value = value,
		.thread = member->worker.index,
		.peer = peer,
		.kind = kind,
	};
}

static void ws_meter_sample_depth(struct ws_member *member, bool forced)
{
	const struct ws_queue *queue = member->worker.queue;
	struct ws_meter *meter = &member->meter;

	if (!queue || (!forced && meter->since_ns - meter->depth_at_ns < WS_DEPTH_SAMPLE_NS))
		return;
	meter->depth_at_ns = meter->since_ns;
	ws_meter_mark(member, WS_TIMELINE_DEPTH, ws_backlog(member->run, queue), 0);
}

static void ws_meter_sample_hidden(struct ws_member *member, u64 spent)
{
	struct ws_meter *meter = &member->meter;

	if (!member->worker.queue || !member->worker.counting || !meter->running)
		return;
	meter->unsampled_ns += spent;
	if (meter->unsampled_ns < (u64)WS_HIDDEN_SAMPLE_NS * member->run->nr_workers)
		return;
	if (ws_work_is_hidden(member->run, member->worker.index))
		ws_count(&member->worker.counters, hidden_idle_ns, meter->unsampled_ns);
	meter->unsampled_ns = 0;
}

void ws_meter_switch(struct ws_member *member, enum ws_timeline_kind activity, u64 now)
{
	struct ws_counters *counters = &member->worker.counters;
	struct ws_meter *meter = &member->meter;
	/* Clocks on two CPUs may disagree a little. Time never runs backwards here. */
	const u64 spent = max_t(s64, now - meter->since_ns, 0);
	const enum ws_timeline_kind ended = meter->activity;

	meter->since_ns += spent;
	meter->activity = activity;
	if (ended == WS_TIMELINE_EXEC) {
		ws_count(counters, exec_ns, spent);
		if (meter->marks)
			ws_meter_sample_depth(member, activity == WS_TIMELINE_SEARCH);
	} else if (ended == WS_TIMELINE_BLOCK) {
		ws_count(counters, block_ns, spent);
	} else {
		ws_counter_add(ended == WS_TIMELINE_IDLE ? &counters->idle_ns : &counters->search_ns,
			       spent);
		ws_meter_sample_hidden(member, spent);
	}
	if (activity == ended) {
		ws_meter_check_cpu(member);
		return;
	}

	ws_count(counters, exec_count, activity == WS_TIMELINE_EXEC);
	ws_count(counters, idle_count, activity == WS_TIMELINE_IDLE);
	ws_count(counters, block_count, activity == WS_TIMELINE_BLOCK);
	ws_meter_mark(member, activity, 0, 0);
}
