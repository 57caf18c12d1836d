// SPDX-License-Identifier: GPL-2.0
/* When a worker is paused, and what it does meanwhile: it samples whether it strands work. */
#include "engine/threads.h"

/* 2^32 over the golden ratio. Its multiples spread any number of neighbouring CPUs evenly. */
#define WS_OFFSET_STRIDE 0x9e3779b9U

/* Samples lie this far apart for each thread on the CPU, plus an eighth of the pause so far. */
#define WS_PAUSE_STEP_NS (20 * NSEC_PER_USEC)

/* If a pause overruns by more than this, the host is to blame for the rest. */
#define WS_PAUSE_SLACK_NS (200 * NSEC_PER_USEC)

void ws_pauser_init(struct ws_pauser *pauser, const struct ws_searcher *searcher,
		    const struct ws_config *config, u32 cpu_index)
{
	const u32 fraction = ws_mix(config->seed) + (u64)cpu_index * WS_OFFSET_STRIDE;
	struct ws_worker *worker = searcher->worker;

	if (!config->pause_us)
		return;
	pauser->searcher = searcher;
	pauser->length_ns = config->pause_us * NSEC_PER_USEC;
	pauser->period_ns = config->pause_period_us * NSEC_PER_USEC;
	pauser->offset_ns = (config->pause_period_us * fraction >> 32) * NSEC_PER_USEC;
	pauser->sampling = worker->counting &&
			   !(searcher->search->set->design->traits & WS_HIDES_UNSEEN);
	if (!pauser->sampling)
		worker->counters.stranded_ns = WS_UNKNOWN;
}

/* Choose the first pause that ends after @after_ns, and return when it begins. */
static u64 ws_pauser_plan(struct ws_pauser *pauser, u64 after_ns)
{
	if (pauser->end_ns <= after_ns)
		pauser->end_ns += ((after_ns - pauser->end_ns) / pauser->period_ns + 1) *
				  pauser->period_ns;
	pauser->begin_ns = pauser->end_ns - pauser->length_ns;
	return pauser->begin_ns;
}

/* Once the window has closed, a pause would only delay the next round. */
static bool ws_pauser_must_end(const struct ws_pauser *pauser)
{
	const struct ws_searcher *searcher = pauser->searcher;

	return ws_limits_stopped(searcher->worker->job->limits) ||
	       (READ_ONCE(pauser->last_phase) && ws_search_done(searcher->search));
}

/*
 * Wait out a pause that began at @began_ns, and return when it ended. If a sample finds stranded
 * work, all the time since the last sample is added to @stranded_ns.
 */
static u64 ws_pauser_wait(const struct ws_pauser *pauser, u64 began_ns, u64 *stranded_ns)
{
	const u32 sharing = pauser->searcher->worker->threads_on_cpu;
	const u64 step_ns = min_t(u64, WS_PAUSE_STEP_NS * sharing, NSEC_PER_MSEC);
	u64 now = began_ns;

	do {
		const u64 before = now;

		ws_timer_wait(min_t(u64, now + step_ns + (now - began_ns) / 8, pauser->end_ns));
		now = ws_now_ns();
		if (pauser->sampling && ws_strands_work(pauser->searcher))
			*stranded_ns += now - before;
	} while (now < pauser->end_ns && !ws_pauser_must_end(pauser));
	return now;
}

/*
 * The timer's handler. On a shared CPU it may have to wait for other threads at either end of the
 * pause, so there the planned times count and not the clock's.
 */
static u64 ws_pause(void *argument)
{
	struct ws_pauser *pauser = argument;
	struct ws_worker *worker = pauser->searcher->worker;
	const bool shares_cpu = worker->threads_on_cpu > 1;
	u64 began_ns, ended_ns, now, stranded_ns = 0;

	if (ws_pauser_must_end(pauser))
		return WS_FOREVER;
	began_ns = shares_cpu ? pauser->begin_ns : ws_now_ns();
	now = ws_pauser_wait(pauser, began_ns, &stranded_ns);
	ended_ns = min_t(u64, now, pauser->end_ns + (shares_cpu ? 0 : WS_PAUSE_SLACK_NS));
	if (ended_ns > began_ns)
		ws_accounting_note_pause(&worker->accounting, ended_ns - began_ns,
					 min_t(u64, stranded_ns, ended_ns - began_ns), ended_ns);
	return ws_pauser_plan(pauser, max_t(u64, now, pauser->end_ns));
}

void ws_pauser_open(struct ws_pauser *pauser)
{
	int err;

	if (!pauser->length_ns)
		return;
	err = ws_timer_open(&pauser->timer, ws_pause, pauser);
	if (err)
		ws_limits_stop(pauser->searcher->worker->job->limits,
			       "pause_us: a worker cannot have a timer; %s",
			       err == -EAGAIN ? "use fewer workers, or raise ulimit -i" :
						"memory is short, or a sandbox forbids it");
}

void ws_pauser_close(struct ws_pauser *pauser)
{
	if (pauser->timer)
		ws_timer_close(pauser->timer);
}

/* If the last round ended during a pause, this one begins with the rest of it. */
void ws_pauser_start(struct ws_pauser *pauser)
{
	u64 now;

	if (!pauser->timer)
		return;
	now = ws_now_ns();
	pauser->started = true;
	pauser->last_phase = false;
	pauser->end_ns = pauser->searcher->worker->accounting.origin_ns + pauser->offset_ns;
	ws_pauser_plan(pauser, now);
	pauser->begin_ns = pauser->end_ns - min_t(u64, pauser->length_ns, pauser->end_ns - now);
	ws_timer_start(pauser->timer, pauser->begin_ns);
}

void ws_pauser_stop(struct ws_pauser *pauser)
{
	if (!pauser->started)
		return;
	pauser->started = false;
	ws_accounting_discount(&pauser->searcher->worker->accounting, ws_timer_stop(pauser->timer));
}

void ws_pauser_begin_phase(struct ws_pauser *pauser, u32 phase)
{
	if (pauser->started)
		WRITE_ONCE(pauser->last_phase,
			   phase == pauser->searcher->worker->job->nr_phases - 1);
}
