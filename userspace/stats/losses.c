// SPDX-License-Identifier: GPL-2.0
/*
 * Finding where a run's lost time went. An unknown counter becomes NaN, which fails every
 * comparison, so a cause is reported only if the counters give evidence for it.
 */
#include "stats/losses.h"
#include "queues/pool.h"
#include "report/latency.h"
#include "result/caveats.h"
#include "result/lines.h"
#include "result/simulated.h"
#include "task/workload.h"
#include "util/real.h"

/* A loss is reported only if it is at least this share of the workers' time. */
#define NOTABLE 0.10

/* Every run waits a little as it starts and ends, so plain waiting must reach this larger share. */
#define STARVED 0.25

/* A run is disturbed if one worker lost both this share of it and this much time. */
#define DISTURBED 0.05
#define DISTURBED_NS 50e3

/* In a shorter round, the time that threads take to wake is a large share on any machine. */
#define SHORT_ROUND_NS 10e6

/*
 * Work reaches twice as many workers in about 10 us, and the end takes as long to notice. A
 * round should last ten times that for each doubling.
 */
#define ROUND_NS_A_DOUBLING 100e3

/* An array of fewer chunks than this is no chain to speak of. */
#define CHAIN_CHUNKS 16

/* A frontier of this many tasks no longer fits in a core's cache. */
#define LARGE_FRONTIER 32768

/* The simulator's names for a workload's own data start with this. */
#define WORKLOAD_PREFIX "workload: "

static const struct ws_loss no_loss;

/*
 * How much longer the worker was busy than it had a CPU. This is negative if it spun while
 * idle for longer than it was preempted.
 */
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
	return ws_quotient(ws_per_round(record, record->elapsed_ns)) < SHORT_ROUND_NS;
}

/* The caveats that say what kept the threads off their CPUs. */
static u32 disturbances(const struct ws_outcome *run)
{
	return ws_run_caveats(run) & WS_DISTURBING_CAVEATS;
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
	bool whole = !is_sliced(run) && run->record->nr_phases <= 1;

	return busy_beyond_cpu_ns(row) + (whole ? blocked_ns(row) : 0);
}

/* The sum of taken_ns() over the workers, as a share of all their time. */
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
	const struct ws_row *preempted = NULL;
	bool only_late;

	for (const struct ws_row *row = record->rows; row < record->rows + record->nr_workers;
	     row++) {
		double lost = taken_ns(run, &row->counters);
		bool held_up = ws_real(row->counters.preemptions) > 0 ||
			       blocked_ns(&row->counters) > worst;

		if (held_up && lost > worst) {
			worst = lost;
			preempted = row;
		}
	}
	/* Nothing else runs on a simulated machine, so a late worker was not disturbed. */
	if (!preempted || ws_outcome_shares_cpus(run) || ws_outcome_simulated(run))
		return no_loss;
	only_late = !preempted->counters.preemptions && has_short_rounds(record);
	return (struct ws_loss){
		.found = true,
		.share = worst / ws_real(record->elapsed_ns) / record->nr_workers,
		.remedy = only_late ? WS_REMEDY_MORE_WORK : WS_REMEDY_QUIETEN,
		.worker = preempted - record->rows,
		.off_cpu = worst / ws_real(record->elapsed_ns),
	};
}

bool ws_disturbed(const struct ws_outcome *run)
{
	return disturbances(run) || find_preempted(run).share > 0;
}

double ws_host_share(const struct ws_outcome *run)
{
	const double share = taken_share(run);

	return share < 1 && ws_disturbed(run) ? share : 0;
}

static struct ws_loss find_shared_cpus(const struct ws_outcome *run)
{
	double share = taken_share(run);

	if (ws_outcome_shares_cpus(run) && share >= NOTABLE)
		return (struct ws_loss){ .found = true, .share = share };
	return no_loss;
}

static struct ws_loss find_too_short(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	const double round_ns = ws_quotient(ws_per_round(record, record->elapsed_ns));
	const double enough_ns = ROUND_NS_A_DOUBLING * ceil(log2(record->nr_workers));

	if (round_ns < enough_ns)
		return (struct ws_loss){
			.found = true,
			.round_ns = round_ns,
			.enough_ns = enough_ns,
		};
	return no_loss;
}

/* Workers waited, and the graph's depth alone would have kept as many of them waiting. */
static struct ws_loss find_deep_graph(const struct ws_outcome *run)
{
	const double bound = json_number_value(json_object_get(run->json, "speedup_bound"));
	const double share = ws_worker_time(run->record).waiting;

	if (bound > 0 && share >= STARVED && 1 - bound / run->record->nr_workers >= STARVED)
		return (struct ws_loss){
			.found = true,
			.share = share,
			.depth = json_number_value(json_object_get(run->json, "graph_depth")),
			.bound = bound,
		};
	return no_loss;
}

/* Workers waited, while most tasks came from fewer arrays than there are workers. */
static struct ws_loss find_chunk_chain(const struct ws_outcome *run)
{
	static const struct ws_suggestion fan_out = { "chunking", "fanout" };
	const struct ws_record *record = run->record;
	const struct ws_counters *total = &record->total;
	const double chunks = ws_ratio(total->array_chunks, total->arrays_chunked);
	const double share = ws_worker_time(record).waiting;
	u64 chunk;

	if (ws_parse_count(ws_span_of(ws_outcome_get(run, "chunk") ?: ""), &chunk) &&
	    strcmp(ws_outcome_get(run, fan_out.name) ?: "", fan_out.value) != 0 &&
	    share >= STARVED && chunks >= CHAIN_CHUNKS && !ws_outcome_shares_cpus(run) &&
	    ws_quotient(ws_per_round(record, total->arrays_chunked)) < record->nr_workers &&
	    2 * ws_real(chunk) * ws_real(total->array_chunks) >= ws_real(ws_counters_tasks(total)))
		return (struct ws_loss){
			.found = true,
			.share = share,
			.chunks = chunks,
			.suggestion = &fan_out,
		};
	return no_loss;
}

static bool is_flat(const struct ws_outcome *run)
{
	const struct ws_workload *workload = ws_outcome_workload(run);

	return workload && workload->flat;
}

/* If nearly all tasks waited at once, a LIFO would have held them too. */
static struct ws_loss find_frontier(const struct ws_outcome *run)
{
	static const struct ws_suggestion depth_first = { "deque", "split" };
	const struct ws_counters *total = &run->record->total;
	const double frontier = ws_real(total->global_max);

	if (frontier >= LARGE_FRONTIER && !is_flat(run) &&
	    frontier < (1 - NOTABLE) * ws_real(total->push) / (run->record->rounds ?: 1))
		return (struct ws_loss){
			.found = true,
			.frontier = frontier,
			.suggestion = &depth_first,
		};
	return no_loss;
}

/* A producer that keeps waiting for the global queue holds everyone up, in little of the time. */
static struct ws_loss find_lock(const struct ws_outcome *run)
{
	const struct ws_counters *total = &run->record->total;
	const double share = ws_lock_wait_ns(total) / ws_real(ws_accounted_ns(total));
	const double waited = ws_ratio(total->global_contended, total->global_lock);

	if (share >= NOTABLE ||
	    (waited >= STARVED &&
	     ws_ratio(total->global_contended, ws_counters_tasks(total)) >= NOTABLE))
		return (struct ws_loss){ .found = true,
					 .share = share,
					 .races_lost = fmax(waited, 0) };
	return no_loss;
}

static double restrained_share(const struct ws_record *record)
{
	return fmax(ws_ratio(record->total.restrained_ns, record->elapsed_ns), 0) /
	       record->nr_workers;
}

static struct ws_loss find_restrained(const struct ws_outcome *run)
{
	const struct ws_counters *total = &run->record->total;
	const double share = restrained_share(run->record);

	if (share >= NOTABLE)
		return (struct ws_loss){
			.found = true,
			.share = share,
			.serial = ws_ratio(total->restraints_serial, total->restraints) > 0.5,
		};
	return no_loss;
}

/*
 * A lower bound on how long threads waited for @lines while they had tasks to run. A thread
 * without work polls the scheduler's lines, and loses nothing by waiting for them.
 */
static double delay_ns(const struct ws_counters *total, const struct ws_saved_line *lines)
{
	if (!strncmp(lines->name, WORKLOAD_PREFIX, strlen(WORKLOAD_PREFIX)))
		return ws_real(lines->wait_ns);
	return ws_real(lines->wait_ns) - ws_real(total->search_ns) - ws_real(total->idle_ns);
}

/* Lines that are seldom written have no sharing. Each CPU only fetches its own copy of those. */
static struct ws_loss find_busy_lines(const struct ws_outcome *run)
{
	const struct ws_counters *total = &run->record->total;
	struct ws_loss loss = { .share = STARVED };
	struct ws_saved_lines groups;
	double all_ns = 0;

	ws_outcome_lines(run, "line_groups", &groups);
	for (const struct ws_saved_line *at = groups.at; at < groups.at + groups.count; at++) {
		const double share = delay_ns(total, at) / ws_real(ws_accounted_ns(total));

		if (!at->sharing || at->wait_ns == WS_UNKNOWN)
			continue;
		all_ns += ws_real(at->wait_ns);
		if (isfinite(share) && share >= loss.share) {
			loss.found = true;
			loss.share = share;
			loss.lines_ns = ws_real(at->wait_ns);
			snprintf(loss.lines, sizeof(loss.lines), "%s", at->name);
		}
	}
	ws_saved_lines_free(&groups);
	loss.other_lines_ns = all_ns - loss.lines_ns;
	return loss.found ? loss : no_loss;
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
		struct ws_loss found = {
			.found = true,
			.share = share,
			.worker = holder,
			.longest_list = longest,
		};

		/* Thieves take only full segments of a shared list, and need a CPU to run them. */
		if (longest > WS_SEGMENT_WORDS && !ws_outcome_shares_cpus(run))
			found.suggestion = &share_the_list;
		return found;
	}

	/* A thief that was held back, or waited for a CPU, would not have run the tasks anyway. */
	share -= restrained_share(record);
	if (share < NOTABLE || ws_outcome_shares_cpus(run))
		return no_loss;
	return (struct ws_loss){ .found = true, .share = share };
}

/*
 * Whether most tasks were stolen singly, and against competition. Thieves that lose such a race
 * go on to find other queues empty, however many tasks still wait in the first.
 */
static bool thieves_crowd(const struct ws_counters *total)
{
	return ws_ratio(total->steal, ws_counters_tasks(total)) >= 0.5 &&
	       ws_ratio(total->steal_contended, total->steal) >= STARVED;
}

static struct ws_loss find_contended(const struct ws_outcome *run)
{
	const struct ws_counters *total = &run->record->total;
	const double contended = ws_real(total->steal_contended);
	const double share = ws_worker_time(run->record).searching;

	if (share >= NOTABLE &&
	    (contended / ws_real(total->steal_attempt) >= 2 * NOTABLE || thieves_crowd(total)))
		return (struct ws_loss){
			.found = true,
			.share = share,
			.races_lost = contended / (contended + ws_real(total->steal)),
		};
	return no_loss;
}

/*
 * A lower bound on the share of the run in which every worker was idle at once. Without
 * producers, a lack of work cannot explain that: some thread had yet to start or to wake.
 */
static double all_idle(const struct ws_record *record)
{
	struct ws_worker_time time = ws_worker_time(record);
	double awake = record->nr_workers * (1 - time.waiting + time.searching);

	return record->nr_rows == record->nr_workers && awake < 1 ? 1 - awake : 0;
}

static enum ws_remedy remedy_for_late(const struct ws_outcome *run)
{
	/* These threads wait for each other, which neither remedy changes. */
	if (ws_outcome_shares_cpus(run) || is_sliced(run))
		return WS_REMEDY_NONE;
	if (has_short_rounds(run->record))
		return WS_REMEDY_MORE_WORK;
	if (ws_outcome_simulated(run))
		return WS_REMEDY_NONE;
	return ws_real(run->record->total.preemptions) > 0 ? WS_REMEDY_QUIETEN : WS_REMEDY_NONE;
}

static struct ws_loss find_late(const struct ws_outcome *run)
{
	double share = all_idle(run->record);

	if (share >= STARVED)
		return (struct ws_loss){
			.found = true,
			.share = share,
			.remedy = remedy_for_late(run),
		};
	return no_loss;
}

/* Time spent searching counts as a lack of work only as far as the steals found empty queues. */
static struct ws_loss find_starved(const struct ws_outcome *run)
{
	const struct ws_record *record = run->record;
	struct ws_worker_time time = ws_worker_time(record);
	double empty = ws_ratio(record->total.steal_empty, record->total.steal_attempt);
	double share = time.waiting - fmax(time.hidden, restrained_share(record)) -
		       time.searching * (1 - empty);

	/* While one worker was preempted, all the others may have been waiting for it. */
	share -= find_preempted(run).share * (record->nr_workers - 1);
	share -= all_idle(record);
	if (share >= STARVED && !ws_outcome_shares_cpus(run))
		return (struct ws_loss){
			.found = true,
			.share = share,
			.busy_workers = time.running * record->nr_workers,
		};
	return no_loss;
}

static struct ws_loss disturbed_by(const struct ws_outcome *run, enum ws_caveat caveat)
{
	if (!(disturbances(run) & BIT(caveat)))
		return no_loss;
	return (struct ws_loss){ .found = true, .share = fmax(taken_share(run), 0) };
}

/*
 * The time that a disturbance took is counted as whatever each worker was doing,
 * and would pass for another cause. A pause may not even show in the counters.
 */
static bool is_masked(const struct ws_outcome *run, enum ws_cause cause)
{
	/* A server is meant to be idle between its requests. */
	if (cause == WS_CAUSE_STARVED && ws_record_serves(run->record))
		return true;
	/* The others may have been waiting for a paused worker, or for a lock. */
	if (cause == WS_CAUSE_STARVED &&
	    (ws_metric(run, WS_METRIC_paused) > 0 || find_lock(run).found))
		return true;
	if (cause == WS_CAUSE_STARVED && find_contended(run).found &&
	    thieves_crowd(&run->record->total))
		return true;
	/* A chain of chunks explains the same waiting, and has a remedy. */
	if ((cause == WS_CAUSE_HIDDEN || cause == WS_CAUSE_STARVED) && find_chunk_chain(run).found)
		return true;
	if (cause == WS_CAUSE_STARVED && find_deep_graph(run).found)
		return true;
	/* The work that was lacking may lie in the part of the heap that was left out. */
	if (cause == WS_CAUSE_STARVED && (ws_run_caveats(run) & BIT(WS_CAVEAT_UNACCOUNTED)))
		return true;
	/* The lock's own line is the busy one. */
	if (cause == WS_CAUSE_BUSY_LINES && find_lock(run).found)
		return true;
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
		[WS_CAUSE_DEEP_GRAPH] = find_deep_graph,
		[WS_CAUSE_TOO_SHORT] = find_too_short,
		[WS_CAUSE_CHUNK_CHAIN] = find_chunk_chain,
		[WS_CAUSE_HIDDEN] = find_hidden,
		[WS_CAUSE_CONTENDED] = find_contended,
		[WS_CAUSE_STARVED] = find_starved,
		[WS_CAUSE_SHARED_CPUS] = find_shared_cpus,
		[WS_CAUSE_LATE] = find_late,
		[WS_CAUSE_PREEMPTED] = find_preempted,
		[WS_CAUSE_FRONTIER] = find_frontier,
		[WS_CAUSE_LOCK] = find_lock,
		[WS_CAUSE_RESTRAINED] = find_restrained,
		[WS_CAUSE_BUSY_LINES] = find_busy_lines,
	};
	struct ws_loss loss;

	switch (cause) {
	case WS_CAUSE_THROTTLED:
		loss = disturbed_by(run, WS_CAVEAT_THROTTLED);
		loss.quota = json_number_value(json_object_get(result->machine, "cpu_quota"));
		break;
	case WS_CAUSE_PAUSED:
		loss = disturbed_by(run, WS_CAVEAT_PAUSED);
		break;
	case WS_CAUSE_MOVED:
		loss = disturbed_by(run, WS_CAVEAT_MOVED);
		break;
	default:
		loss = is_masked(run, cause) ? no_loss : finders[cause](run);
	}
	loss.cause = cause;
	return loss;
}
