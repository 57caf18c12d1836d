// SPDX-License-Identifier: GPL-2.0
/*
 * Where a run's lost time went. Each cause has a test that an unknown counter
 * fails, since NaN fails every comparison: no evidence, no claim.
 */
#include "evidence/losses.h"
#include "view/number.h"
#include "view/table.h"
#include "view/view.h"

/* The least share of the workers' time that is worth a line. */
#define NOTABLE 0.10

/* Every run waits a little as it starts and ends, so plain waiting needs more. */
#define STARVED 0.25

/* A worker that lost this share of the run, and this long, moved the result. */
#define DISTURBED 0.05
#define DISTURBED_NS 50e3

#define HIDDEN "workers were idle for %s of their time while work was hidden: "
#define SHARE(fraction) ws_format_share(fraction).text

__printf(2, 3) static struct ws_loss loss(double share, const char *format, ...)
{
	struct ws_loss found = { .share = share };
	va_list args;

	va_start(args, format);
	vsnprintf(found.text, sizeof(found.text), format, args);
	va_end(args);
	return found;
}

static const struct ws_loss no_loss;

struct ws_worker_time ws_worker_time(const struct ws_record *record)
{
	double exec = 0, search = 0, idle = 0, block = 0, hidden = 0, all;

	for (u32 i = 0; i < record->nr_workers; i++) {
		const struct ws_counters *row = &record->rows[i].counters;

		exec += ws_real(row->exec_ns);
		search += ws_real(row->search_ns);
		idle += ws_real(row->idle_ns);
		block += ws_real(row->block_ns);
		hidden += ws_real(row->hidden_idle_ns);
	}
	all = exec + search + idle + block;
	return (struct ws_worker_time){ exec / all, search / all, (search + idle) / all,
					hidden / all };
}

/* Negative if the worker spun while idle for longer than it was preempted. */
static double busy_beyond_cpu_ns(const struct ws_counters *worker)
{
	return ws_real(worker->exec_ns) + ws_real(worker->search_ns) - ws_real(worker->cpu_ns);
}

double ws_preempted_ns(const struct ws_counters *worker)
{
	double lost = busy_beyond_cpu_ns(worker);

	return lost < 0 ? 0 : lost;
}

/*
 * At least this long, a worker had something to do and no CPU. Block time counts
 * unless it may have passed between increments or phases.
 */
static double taken_ns(const struct ws_outcome *run, const struct ws_counters *row)
{
	const char *slice = ws_outcome_get(run, "slice_us") ?: "0";
	bool whole = !strcmp(slice, "0") && run->record->nr_phases <= 1;

	return busy_beyond_cpu_ns(row) + (whole ? ws_real(row->block_ns) : 0);
}

static struct ws_loss find_preempted(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	double worst = fmax(DISTURBED * ws_real(record->elapsed_ns), DISTURBED_NS);
	const struct ws_row *victim = NULL;

	for (const struct ws_row *row = record->rows; row < record->rows + record->nr_workers;
	     row++) {
		double lost = taken_ns(run, &row->counters);
		bool held_up = ws_real(row->counters.preemptions) > 0 ||
			       ws_real(row->counters.block_ns) > worst;

		if (held_up && lost > worst) {
			worst = lost;
			victim = row;
		}
	}
	if (!victim || ws_outcome_crowded(run))
		return no_loss;
	return loss(worst / ws_real(record->elapsed_ns) / record->nr_workers,
		    "worker %td was preempted or late, and lost CPU %u for %s of the run. %s",
		    victim - record->rows, victim->place.cpu,
		    SHARE(worst / ws_real(record->elapsed_ns)),
		    "Quieten the machine, or choose other cpus.");
}

bool ws_disturbed(const struct ws_outcome *run)
{
	return find_preempted(run).share > 0;
}

static struct ws_loss find_crowded(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	u32 cpus = ws_outcome_cpus(run);
	double share = 0;

	for (u32 i = 0; i < record->nr_workers; i++) {
		const struct ws_counters *row = &record->rows[i].counters;

		share += fmax(taken_ns(run, row), 0) / ws_real(record->elapsed_ns) /
			 record->nr_workers;
	}
	if (ws_outcome_crowded(run) && share >= NOTABLE)
		return loss(share,
			    "%u threads shared %u CPU%s; workers waited for one %s of the time.",
			    record->nr_rows, cpus, cpus == 1 ? "" : "s", SHARE(share));
	return no_loss;
}

static struct ws_loss find_hidden(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	const char *policy = ws_outcome_get(run, "overflow");
	double share = ws_worker_time(record).hidden, longest = 0;
	u32 holder = 0;

	if (isnan(share) || share < NOTABLE)
		return no_loss;
	for (u32 i = 0; i < record->nr_workers; i++) {
		if (ws_real(record->rows[i].counters.overflow_max) > longest) {
			longest = ws_real(record->rows[i].counters.overflow_max);
			holder = i;
		}
	}
	if (longest > 0 && policy && strcmp(policy, "shared") != 0)
		return loss(share, HIDDEN "worker %u held up to %s tasks in its overflow list. %s",
			    SHARE(share), holder, ws_format_scaled(longest).text,
			    "Try overflow=shared.");

	/* A thief that waits for a CPU would have gained nothing by an offer. */
	if (ws_outcome_crowded(run))
		return no_loss;
	return loss(share, HIDDEN "an owner had not yet offered its tasks to thieves.",
		    SHARE(share));
}

static struct ws_loss find_contended(const struct ws_outcome *run)
{
	const struct ws_counters *total = &run->record->total;
	double lost = ws_ratio(total->steal_contended, total->steal_attempt);
	double share = ws_worker_time(run->record).searching;

	if (share >= NOTABLE && lost >= 2 * NOTABLE)
		return loss(share,
			    "contended steals: %s lost a race, and searching took %s of the time.",
			    SHARE(lost), SHARE(share));
	return no_loss;
}

/*
 * For at least this share of the run, every worker was idle at once. Without
 * producers, that is no want of work: a thread had yet to start, or to wake.
 */
static double all_idle(const struct ws_record *record)
{
	struct ws_worker_time time = ws_worker_time(record);
	double awake = record->nr_workers * (1 - time.waiting + time.searching);

	return record->nr_rows == record->nr_workers && awake < 1 ? 1 - awake : 0;
}

static struct ws_loss find_late(const struct ws_outcome *run)
{
	double share = all_idle(run->record);

	if (share >= STARVED)
		return loss(
			share, "all workers were idle at once for %s of the run: %s", SHARE(share),
			"threads were slow to start or wake. Run longer, or quieten the machine.");
	return no_loss;
}

/* Searching shows a want of work only as far as it found nothing. */
static struct ws_loss find_starved(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	struct ws_worker_time time = ws_worker_time(record);
	double empty = ws_ratio(record->total.steal_empty, record->total.steal_attempt);
	double share = time.waiting - time.hidden - time.searching * (1 - empty);

	/* While one worker was preempted, all the others may have been waiting for it. */
	share -= find_preempted(run).share * (record->nr_workers - 1);
	share -= all_idle(record);
	if (share >= STARVED && !ws_outcome_crowded(run))
		return loss(
			share,
			"too little parallelism: %s idle, with %.2f of %u workers busy on average.",
			SHARE(share), time.running * record->nr_workers, record->nr_workers);
	return no_loss;
}

struct ws_loss ws_find_loss(const struct ws_outcome *run, enum ws_cause cause)
{
	static struct ws_loss (*const finders[WS_NR_CAUSES])(const struct ws_outcome *) = {
		[WS_CAUSE_HIDDEN] = find_hidden,   [WS_CAUSE_CONTENDED] = find_contended,
		[WS_CAUSE_STARVED] = find_starved, [WS_CAUSE_CROWDED] = find_crowded,
		[WS_CAUSE_LATE] = find_late,	   [WS_CAUSE_PREEMPTED] = find_preempted,
	};

	return finders[cause](run);
}

void ws_print_losses(FILE *out, const struct ws_outcome *run)
{
	bool first = true;

	if (run->record->verdict != WS_VERDICT_OK)
		return;
	for (enum ws_cause cause = 0; cause < WS_NR_CAUSES; cause++) {
		struct ws_loss found = ws_find_loss(run, cause);

		if (!found.share)
			continue;
		if (first)
			fputc('\n', out);
		first = false;
		ws_print_folded(out, 2, "Lost time: %s", found.text);
	}
}
