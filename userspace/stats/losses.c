// SPDX-License-Identifier: GPL-2.0
/*
 * Where a run's lost time went. Each cause has a test that an unknown counter
 * fails, since NaN fails every comparison: no evidence, no claim.
 */
#include "stats/losses.h"
#include "queues/pool.h"
#include "result/caveats.h"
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

/* In a shorter round, the time that threads take to wake is a large share on any machine. */
#define SHORT_ROUND_NS 10e6

#define QUIETEN " Quieten the machine, or choose other cpus."
#define MORE_WORK " Give each round more work."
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

static bool is_sliced(const struct ws_outcome *run)
{
	return strcmp(ws_outcome_get(run, "slice_us") ?: "0", "0") != 0;
}

static bool has_short_rounds(const struct ws_record *record)
{
	return ws_real(record->elapsed_ns) / fmax(ws_real(record->rounds), 1) < SHORT_ROUND_NS;
}

/* The caveats that say what kept the threads off their CPUs. */
static u32 disturbances(const struct ws_outcome *run)
{
	return ws_run_caveats(run) & WS_DISTURBING_CAVEATS;
}

/*
 * At least this long, a worker had something to do and no CPU. Block time counts
 * unless it may have passed between increments or phases.
 */
static double taken_ns(const struct ws_outcome *run, const struct ws_counters *row)
{
	bool whole = !is_sliced(run) && run->record->nr_phases <= 1;

	return busy_beyond_cpu_ns(row) + (whole ? ws_real(row->block_ns) : 0);
}

/* That, as a share of all the workers' time. */
static double taken_share(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	double taken = 0;

	for (u32 i = 0; i < record->nr_workers; i++) {
		double own = taken_ns(run, &record->rows[i].counters);

		taken += own < 0 ? 0 : own;
	}
	return taken / ws_real(record->elapsed_ns) / record->nr_workers;
}

static struct ws_loss find_preempted(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	double worst = fmax(DISTURBED * ws_real(record->elapsed_ns), DISTURBED_NS);
	const struct ws_row *victim = NULL;
	bool only_late;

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
	if (!victim || ws_outcome_shares_cpus(run))
		return no_loss;
	only_late = !victim->counters.preemptions && has_short_rounds(record);
	return loss(worst / ws_real(record->elapsed_ns) / record->nr_workers,
		    "worker %td was preempted or late, and lost CPU %u for %s of the run.%s",
		    victim - record->rows, victim->place.cpu,
		    SHARE(worst / ws_real(record->elapsed_ns)), only_late ? MORE_WORK : QUIETEN);
}

bool ws_disturbed(const struct ws_outcome *run)
{
	return disturbances(run) || find_preempted(run).share > 0;
}

static struct ws_loss find_shared_cpus(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	u32 cpus = ws_outcome_cpus(run);
	double share = taken_share(run);

	if (ws_outcome_shares_cpus(run) && share >= NOTABLE)
		return loss(share,
			    "%u threads shared %u CPU%s; workers waited for one %s of the time.",
			    record->nr_rows, cpus, cpus == 1 ? "" : "s", SHARE(share));
	return no_loss;
}

static struct ws_loss find_hidden(const struct ws_outcome *run)
{
	static const struct ws_suggestion share_the_list = { "overflow", "shared" };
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
	if (longest > 0 && policy && strcmp(policy, share_the_list.value) != 0) {
		struct ws_loss found =
			loss(share, HIDDEN "worker %u held up to %s tasks in its overflow list.",
			     SHARE(share), holder, ws_format_scaled(longest).text);

		/* Thieves take only full segments of a shared list, and need a CPU to run them. */
		if (longest > WS_SEGMENT_WORDS && !ws_outcome_shares_cpus(run))
			found.suggestion = &share_the_list;
		return found;
	}

	/* A thief that waits for a CPU would have gained nothing by an offer. */
	if (ws_outcome_shares_cpus(run))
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

static const char *remedy_for_late(const struct ws_outcome *run)
{
	/* These threads wait for each other, which neither remedy changes. */
	if (ws_outcome_shares_cpus(run) || is_sliced(run))
		return "";
	if (has_short_rounds(run->record))
		return MORE_WORK;
	return ws_real(run->record->total.preemptions) > 0 ? QUIETEN : "";
}

static struct ws_loss find_late(const struct ws_outcome *run)
{
	double share = all_idle(run->record);

	if (share >= STARVED)
		return loss(share, "all workers were idle at once for %s of the run: %s%s",
			    SHARE(share), "threads were slow to start or wake.",
			    remedy_for_late(run));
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
	if (share >= STARVED && !ws_outcome_shares_cpus(run))
		return loss(
			share,
			"too little parallelism: %s idle, with %.2f of %u workers busy on average.",
			SHARE(share), time.running * record->nr_workers, record->nr_workers);
	return no_loss;
}

/* @what is a clause, and @remedy a sentence. */
static struct ws_loss disturbed_by(const struct ws_outcome *run, enum ws_caveat caveat,
				   const char *what, const char *remedy)
{
	double share = taken_share(run);

	if (!(disturbances(run) & BIT(caveat)))
		return no_loss;
	if (share > 0)
		return loss(share, "%s; workers had no CPU for at least %s of their time. %s", what,
			    SHARE(share), remedy);
	return loss(0, "%s. %s", what, remedy);
}

static struct ws_loss find_throttled(const struct ws_outcome *run, const json_t *machine)
{
	double quota = json_number_value(json_object_get(machine, "cpu_quota"));
	char what[80] = "the cgroup's CPU quota throttled the threads";
	char remedy[80] = "Raise or remove the quota (cpu.max).";

	if (quota > 0)
		snprintf(what, sizeof(what), "the cgroup's quota of %g CPU%s throttled the threads",
			 quota, quota == 1 ? "" : "s");
	if (quota >= 1 && quota < ws_outcome_cpus(run))
		snprintf(remedy, sizeof(remedy),
			 "Raise or remove the quota (cpu.max), or use at most %.0f thread%s.",
			 floor(quota), quota < 2 ? "" : "s");
	return disturbed_by(run, WS_CAVEAT_THROTTLED, what, remedy);
}

/*
 * The time that a disturbance took is counted as whatever each worker was doing,
 * and would pass for another cause. A pause may not even show in the counters.
 */
static bool is_masked(const struct ws_outcome *run, enum ws_cause cause)
{
	if (!disturbances(run))
		return false;
	if (cause == WS_CAUSE_PREEMPTED || cause == WS_CAUSE_LATE)
		return true;
	return (disturbances(run) & BIT(WS_CAVEAT_PAUSED)) || taken_share(run) >= NOTABLE;
}

struct ws_loss ws_find_loss(const struct ws_result *result, const struct ws_outcome *run,
			    enum ws_cause cause)
{
	static struct ws_loss (*const finders[WS_NR_CAUSES])(const struct ws_outcome *) = {
		[WS_CAUSE_HIDDEN] = find_hidden,   [WS_CAUSE_CONTENDED] = find_contended,
		[WS_CAUSE_STARVED] = find_starved, [WS_CAUSE_SHARED_CPUS] = find_shared_cpus,
		[WS_CAUSE_LATE] = find_late,	   [WS_CAUSE_PREEMPTED] = find_preempted,
	};

	switch (cause) {
	case WS_CAUSE_THROTTLED:
		return find_throttled(run, result->machine);
	case WS_CAUSE_PAUSED:
		return disturbed_by(run, WS_CAVEAT_PAUSED, "the process was stopped or frozen",
				    "Repeat the run.");
	case WS_CAUSE_MOVED:
		return disturbed_by(run, WS_CAVEAT_MOVED, "a thread was moved off its CPU",
				    "Choose cpus that stay online and in the cpuset.");
	default:
		return is_masked(run, cause) ? no_loss : finders[cause](run);
	}
}

void ws_print_losses(FILE *out, const struct ws_result *result, const struct ws_outcome *run)
{
	bool first = true;

	if (run->record->verdict != WS_VERDICT_OK)
		return;
	for (enum ws_cause cause = 0; cause < WS_NR_CAUSES; cause++) {
		struct ws_loss found = ws_find_loss(result, run, cause);

		if (!found.text[0])
			continue;
		if (first)
			fputc('\n', out);
		first = false;
		if (found.suggestion)
			ws_print_folded(out, 2, "Lost time: %s Try %s=%s.", found.text,
					found.suggestion->name, found.suggestion->value);
		else
			ws_print_folded(out, 2, "Lost time: %s", found.text);
	}
}
