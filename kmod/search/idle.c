// SPDX-License-Identifier: GPL-2.0
/* Polling, spinning and sleeping, for a worker whose search has failed. */
#include "search/internal.h"

/* A spinner pauses between polls, twice as long each time. Then it yields and starts again. */
#define WS_PAUSES_FIRST 4
#define WS_PAUSES_MOST 128

/* A worker spins for this long before it sleeps, or for the shorter time if it shares its CPU. */
#define WS_SPIN_NS (20 * NSEC_PER_MSEC)
#define WS_SHARED_CPU_SPIN_NS (50 * NSEC_PER_USEC)

/* A nap lasts this long for each thread on the CPU, up to the second figure. */
#define WS_NAP_NS NSEC_PER_MSEC
#define WS_NAP_MOST_NS (20 * NSEC_PER_MSEC)

/*
 * The clock is read before the terminator. So no idle worker accounts for time
 * after the end of the phase, and the window does not include its waking up.
 */
enum ws_idle_outcome ws_idle_poll(struct ws_searcher *searcher,
				  bool (*look)(struct ws_searcher *searcher))
{
	const u64 now = ws_now_ns();
	bool must_pause;

	if (ws_terminator_done(&searcher->search->terminator))
		return WS_SAW_END;
	must_pause = ws_worker_must_pause(searcher->worker, now);
	if (ws_limits_stopped(searcher->worker->job->limits))
		return WS_SAW_END;
	if (look) {
		ws_sample_hidden(searcher);
		if (look(searcher))
			return WS_SAW_WORK;
	}
	return must_pause ? WS_SAW_END : WS_SAW_NOTHING;
}

enum ws_idle_outcome ws_idle_spin(struct ws_searcher *searcher,
				  bool (*look)(struct ws_searcher *searcher))
{
	const struct ws_accounting *accounting = &searcher->worker->accounting;
	const bool shares_cpu = searcher->worker->threads_on_cpu > 1;
	const u64 until = accounting->since_ns + (shares_cpu ? WS_SHARED_CPU_SPIN_NS : WS_SPIN_NS);
	u32 pauses = WS_PAUSES_FIRST;
	enum ws_idle_outcome outcome;

	while ((outcome = ws_idle_poll(searcher, look)) == WS_SAW_NOTHING &&
	       accounting->since_ns < until) {
		if (shares_cpu || pauses > WS_PAUSES_MOST) {
			ws_yield();
			pauses = WS_PAUSES_FIRST;
			continue;
		}
		for (u32 i = 0; i < pauses; i++)
			cpu_relax();
		pauses *= 2;
	}
	return outcome;
}

void ws_idle_sleep(struct ws_searcher *searcher, struct ws_signal *signal, u32 seen, u64 length_ns)
{
	if (ws_signal_read(signal) != seen)
		return;
	ws_signal_wait(signal, seen, length_ns);
	ws_count(&searcher->worker->counters, wakeups, 1);
}

u64 ws_idle_sleep_ns(const struct ws_searcher *searcher, u64 length_ns)
{
	const struct ws_worker *worker = searcher->worker;

	return min_t(u64, length_ns, worker->slice_end_ns - worker->accounting.since_ns);
}

u64 ws_idle_nap_ns(const struct ws_searcher *searcher)
{
	const u64 length = (u64)WS_NAP_NS * searcher->worker->threads_on_cpu;

	return ws_idle_sleep_ns(searcher, min_t(u64, length, WS_NAP_MOST_NS));
}
