// SPDX-License-Identifier: GPL-2.0
/*
 * How a worker waits once its search has failed, until work appears or the phase
 * ends. Under terminate=spin every idle worker watches the queues. Under master
 * one does, as in today's HotSpot, and wakes the others when it sees work.
 */
#include "engine/state.h"

/* A watcher pauses between looks, twice as long each time; then it yields and starts again. */
#define WS_PAUSES_FIRST 4
#define WS_PAUSES_MOST 128

/* It watches for this long and then sleeps. If it shares its CPU, it barely spins. */
#define WS_WATCH_NS (20 * NSEC_PER_MSEC)
#define WS_CROWDED_WATCH_NS (50 * NSEC_PER_USEC)

/* A sleep lasts this long for each thread on a CPU, up to the second figure. */
#define WS_SLEEP_NS NSEC_PER_MSEC
#define WS_SLEEP_MOST_NS (20 * NSEC_PER_MSEC)

enum ws_sight {
	WS_SAW_NOTHING,
	WS_SAW_WORK,
	WS_SAW_END
};

/* The tasks within reach. If there are none, ask each owner. */
static u64 ws_survey(struct ws_member *member)
{
	const struct ws_run *run = member->run;
	u64 tasks = ws_inboxes_length(run);

	for (u32 i = 0; i < run->nr_workers; i++)
		tasks += ws_reachable(run, &run->set.queues[i]);
	for (u32 i = 0; !tasks && run->design->ask && i < run->nr_workers; i++) {
		if (i != member->worker.index)
			ws_ask(member, &run->set.queues[i]);
	}
	return tasks;
}

/*
 * The clock is read before the terminator. So no idle worker accounts for time
 * after the end of the phase, and the window does not include its waking up.
 */
static enum ws_sight ws_look(struct ws_member *member, bool survey, u64 *tasks)
{
	const u64 now = ws_now_ns();
	bool halt;

	if (ws_terminator_done(&member->run->terminator))
		return WS_SAW_END;
	halt = ws_checkpoint(member, now);
	if (ws_limits_stopped(&member->run->limits))
		return WS_SAW_END;
	*tasks = survey ? ws_survey(member) : 0;
	if (*tasks)
		return WS_SAW_WORK;
	return halt ? WS_SAW_END : WS_SAW_NOTHING;
}

static enum ws_sight ws_watch(struct ws_member *member, u64 *tasks)
{
	const bool crowded = member->crowd > 1;
	const u64 until = member->meter.since_ns + (crowded ? WS_CROWDED_WATCH_NS : WS_WATCH_NS);
	u32 pauses = WS_PAUSES_FIRST;
	enum ws_sight sight;

	while ((sight = ws_look(member, true, tasks)) == WS_SAW_NOTHING &&
	       member->meter.since_ns < until) {
		if (crowded || pauses > WS_PAUSES_MOST) {
			ws_yield();
			pauses = WS_PAUSES_FIRST;
			continue;
		}
		for (u32 i = 0; i < pauses; i++)
			cpu_relax();
		pauses *= 2;
	}
	return sight;
}

/* True if woken, rather than timed out. */
static bool ws_sleep(struct ws_member *member, u32 seen)
{
	struct ws_run *run = member->run;
	const u64 slice_left = run->progress.slice_end_ns - member->meter.since_ns;
	const u64 length = min_t(u64, (u64)WS_SLEEP_NS * member->crowd, WS_SLEEP_MOST_NS);

	ws_signal_wait(&run->terminator.sleepers, seen, min_t(u64, length, slice_left));
	return ws_signal_read(&run->terminator.sleepers) != seen;
}

/* One spell of watching if this worker may, or else one look. */
static enum ws_sight ws_stay_awake(struct ws_member *member, bool woken)
{
	struct ws_terminator *terminator = &member->run->terminator;
	enum ws_sight sight;
	u64 tasks;

	if (member->run->config.terminate == WS_TERMINATE_SPIN)
		return ws_watch(member, &tasks);
	if (!ws_trylock(&terminator->master))
		return ws_look(member, woken, &tasks);

	sight = ws_watch(member, &tasks);
	ws_unlock(&terminator->master);
	/* One task is ours. That leaves a sleeper over, to take our place as master. */
	if (sight == WS_SAW_WORK)
		ws_signal_wake(&terminator->sleepers, min_t(u64, tasks, WS_MAX_WORKERS));
	return sight;
}

/* True if this worker's offer ended the phase. */
static bool ws_offer(struct ws_member *member)
{
	ws_meter_switch(member, WS_TIMELINE_IDLE, ws_now_ns());
	member->idle = true;
	member->ended_phase = ws_terminator_offer(&member->run->terminator);
	member->stalled_ns = member->meter.since_ns;
	return member->ended_phase;
}

bool ws_idle(struct ws_member *member)
{
	struct ws_terminator *terminator = &member->run->terminator;
	struct ws_counters *counters = &member->worker.counters;
	enum ws_sight sight;
	bool woken = false;
	u64 stalled;

	if (!member->idle && ws_offer(member))
		return false;
	for (;;) {
		const u32 seen = ws_signal_read(&terminator->sleepers);

		sight = ws_stay_awake(member, woken);
		if (sight != WS_SAW_NOTHING)
			break;
		woken = ws_sleep(member, seen);
	}
	stalled = member->meter.since_ns - member->stalled_ns;
	ws_trace_idle(member->worker.index, stalled);
	if (sight == WS_SAW_END || !ws_terminator_rejoin(terminator))
		return false;

	member->idle = false;
	ws_meter_switch(member, WS_TIMELINE_SEARCH, member->meter.since_ns);
	ws_count(counters, work_stalls, 1);
	ws_count(counters, work_stall_ns, stalled);
	return true;
}
