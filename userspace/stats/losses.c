// SPDX-License-Identifier: GPL-2.0
/* The time that a run's workers lost: for want of a CPU, and to the shape of a task graph. */
#include "stats/compare.h"
#include "util/real.h"

/* A run is disturbed if one worker lost both this share of it and this much time. */
#define DISTURBED 0.05
#define DISTURBED_NS 50e3

/* A worker that takes longer than this over a task, beyond its cost, was interrupted. */
#define MOST_HANDLING_NS 500

double ws_busy_beyond_cpu_ns(const struct ws_counters *worker)
{
	return ws_real(worker->exec_ns) + ws_real(worker->search_ns) - ws_real(worker->cpu_ns);
}

/*
 * Work reaches twice as many workers in about 10 us, and the end takes as long to notice. A
 * round should last ten times that for each doubling.
 */
#define ROUND_NS_A_DOUBLING 100e3

double ws_shortest_round_ns(u32 workers)
{
	return ROUND_NS_A_DOUBLING * ceil(log2(workers));
}

bool ws_outcome_is_sliced(const struct ws_outcome *run)
{
	return strcmp(ws_outcome_get(run, "slice_us") ?: "0", "0") != 0;
}

double ws_lock_wait_ns(const struct ws_counters *thread)
{
	return thread->lock_wait_ns == WS_UNKNOWN ? 0 : ws_real(thread->lock_wait_ns);
}

/* Injected pauses and waits for locks count as blocked time, but the host is not to blame. */
static double blocked_ns(const struct ws_counters *worker)
{
	const double injected_ns = worker->pause_ns == WS_UNKNOWN ? 0 : ws_real(worker->pause_ns);

	return ws_real(worker->block_ns) - injected_ns - ws_lock_wait_ns(worker);
}

/*
 * A lower bound on the time for which a worker had something to do but no CPU. Blocked
 * time counts too, unless it may have passed between increments or phases.
 */
static double taken_ns(const struct ws_outcome *run, const struct ws_counters *row)
{
	bool whole = !ws_outcome_is_sliced(run) && run->record->nr_phases <= 1;

	return ws_busy_beyond_cpu_ns(row) + (whole ? blocked_ns(row) : 0);
}

double ws_taken_share(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	double taken = 0;

	for (u32 i = 0; i < record->nr_workers; i++) {
		double own = taken_ns(run, &record->rows[i].counters);

		taken += own < 0 ? 0 : own;
	}
	return taken / ws_real(record->elapsed_ns) / record->nr_workers;
}

double ws_worst_preemption(const struct ws_outcome *run, u32 *worker)
{
	const struct ws_record *record = run->record;
	double worst = fmax(DISTURBED * ws_real(record->elapsed_ns), DISTURBED_NS), share = 0;

	/* Nothing else runs on a simulated machine, so a late worker was not disturbed. */
	if (ws_outcome_shares_cpus(run) || ws_outcome_simulated(run))
		return 0;
	for (u32 i = 0; i < record->nr_workers; i++) {
		const struct ws_counters *row = &record->rows[i].counters;
		const bool held_up = ws_real(row->preemptions) > 0 || blocked_ns(row) > worst;

		if (held_up && taken_ns(run, row) > worst) {
			worst = taken_ns(run, row);
			share = worst / ws_real(record->elapsed_ns);
			*worker = i;
		}
	}
	return share;
}

bool ws_disturbed(const struct ws_outcome *run)
{
	u32 worker;

	return ws_run_caveats(run) & WS_DISTURBING_CAVEATS || ws_worst_preemption(run, &worker) > 0;
}

double ws_host_share(const struct ws_outcome *run)
{
	const double share = ws_taken_share(run);

	return share < 1 && ws_disturbed(run) ? share : 0;
}

static double number_at(const struct ws_outcome *run, const char *key)
{
	const json_t *value = json_object_get(run->json, key);

	return json_is_number(value) ? json_number_value(value) : NAN;
}

/*
 * The span loses what even the best order would. Workers that run tasks for longer than those cost
 * are paying for the grain. So is a schedule that is longer for the cost of stealing, but only as
 * far as the run really was. Times are shares of a round here.
 */
struct ws_task_losses ws_task_losses(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	const double rounds = ws_real(ws_rounds_or_one(record)),
		     work_ns = number_at(run, "work_ns");
	const double round_ns = ws_real(record->elapsed_ns) / rounds, alone = work_ns / round_ns;
	const double tasks = ws_real(run->tasks) / rounds, all_ns = round_ns * record->nr_workers;
	const double if_free = alone / number_at(run, "speedup_if_free");
	const double paid = alone / number_at(run, "speedup_expected"), stealing = paid - if_free;
	const double best = fmin(fmin(alone / number_at(run, "speedup_in_best_order"), 1),
				 fmin(if_free, paid));
	const double extra = (ws_real(record->total.exec_ns) / rounds - work_ns) / all_ns;
	struct ws_task_losses losses = {
		NAN, NAN, NAN, work_ns, number_at(run, "span_ns"), work_ns / tasks
	};

	if (!isfinite(stealing) || !isfinite(extra) || ws_outcome_shares_cpus(run))
		return losses;
	losses.span = best - work_ns / all_ns;

	/* Time without a CPU would pass for either of the others. */
	if (ws_taken_share(run) >= DISTURBED || ws_metric(run, WS_METRIC_paused) > 0 ||
	    ws_outcome_is_sliced(run))
		return losses;
	losses.grain = fmin(fmax(fmin(extra, tasks * MOST_HANDLING_NS / all_ns), stealing),
			    1 - best);
	losses.queue = 1 - best - fmax(losses.grain, extra);
	return losses;
}
