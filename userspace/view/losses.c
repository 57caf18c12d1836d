// SPDX-License-Identifier: GPL-2.0
/*
 * The causes of lost time. Each has one function, with its rule and its sentence. An unknown
 * counter becomes NaN, which fails every comparison, so a cause is reported only if the counters
 * give evidence for it.
 */
#include "view/view.h"
#include "queues/designs.h"
#include "queues/pool.h"
#include "stats/compare.h"
#include "task/workload.h"

/* A loss is reported only if it is at least this share of the workers' time. */
#define NOTABLE 0.10

/* Every run waits a little as it starts and ends, so plain waiting must reach this larger share. */
#define STARVED 0.25

/* In a shorter round, the time that threads take to wake is a large share on any machine. */
#define SHORT_ROUND_NS 10e6

/* An array of fewer chunks than this is no chain to speak of. */
#define CHAIN_CHUNKS 16

/* A frontier of this many tasks no longer fits in a core's cache. */
#define LARGE_FRONTIER 32768

/* The simulator's names for a workload's own data start with this. */
#define WORKLOAD_PREFIX "workload: "

#define IDLE "workers were idle for %s of their time"
#define QUIETEN " Quieten the machine, or choose other cpus."
#define MORE_WORK " Give each round more work."

/* A run, and the figures that many rules need. */
struct ws_evidence {
	const struct ws_result *result;
	const struct ws_outcome *run;
	const struct ws_counters *total;
	u32 workers;
	u32 caveats;
	bool shares_cpus;
	double round_ns;
	double restrained; /* the share of the workers' time that restraint held them back */
	struct ws_worker_time time;
	struct ws_task_losses tasks;
};

static const struct ws_loss no_loss;

#define lost(share, suggestion, ...) \
	((struct ws_loss){ ws_phrase(__VA_ARGS__), share, 0, suggestion })

static struct ws_loss find_too_short(const struct ws_evidence *of)
{
	const double enough_ns = ws_shortest_round_ns(of->workers);

	if (of->round_ns < enough_ns)
		return lost(0, NULL,
			    "a round of %s is too short for %u workers: %s for at least %s.",
			    ws_format_time(of->round_ns), of->workers,
			    "it mostly times their start and end. Give each round work",
			    ws_format_time(enough_ns));
	return no_loss;
}

/* Workers waited, and the graph's depth alone would have kept as many of them waiting. */
static struct ws_loss find_deep_graph(const struct ws_evidence *of)
{
	const double bound = json_number_value(json_object_get(of->run->json, "speedup_bound"));
	const double depth = json_number_value(json_object_get(of->run->json, "graph_depth"));
	const double share = of->time.waiting;

	if (depth > 0 && bound > 0 && share >= STARVED && 1 - bound / of->workers >= STARVED)
		return lost(share, NULL,
			    IDLE ": a chain %s objects deep caps the speed-up at %.1fx on %u. %s",
			    ws_format_share(share),
			    ws_format_count((u64)fmin(fmax(depth, 0), U32_MAX)), bound, of->workers,
			    "wsbench analyze says whose it is.");
	return no_loss;
}

static struct ws_loss find_long_span(const struct ws_evidence *of)
{
	const struct ws_task_losses *tasks = &of->tasks;
	char *text;

	if (!(tasks->span >= NOTABLE))
		return no_loss;
	text = ws_sprintf("the span: in any order, the tasks leave about %s of the time idle.",
			  ws_format_share(tasks->span));
	if (tasks->work_ns / tasks->span_ns < of->workers)
		ws_append(&text, " ", "With %s of work and a span of %s, no queue can pass %.1fx.",
			  ws_format_time(tasks->work_ns), ws_format_time(tasks->span_ns),
			  tasks->work_ns / tasks->span_ns);
	if (strcmp(ws_outcome_get(of->run, "grain_ns") ?: "0", "0") != 0)
		ws_append(&text, " ", "That is after merging, so try a smaller grain_ns.");
	else if (of->run->record->graph_hash)
		ws_append(&text, " ",
			  "wsbench analyze --tasks names the code on the critical path.");
	return (struct ws_loss){ ws_keep(text), tasks->span };
}

static struct ws_loss find_fine_grain(const struct ws_evidence *of)
{
	if (of->tasks.grain >= NOTABLE && !find_too_short(of).text)
		return lost(
			of->tasks.grain, NULL,
			"too fine a grain: queueing, joining and stealing took %s of the time. %s",
			ws_format_share(of->tasks.grain),
			ws_phrase("Tasks cost %s on average; a sweep of grain_ns may help.",
				  ws_format_time(of->tasks.mean_ns)));
	return no_loss;
}

static struct ws_loss find_slow_queue(const struct ws_evidence *of)
{
	if (of->tasks.queue >= NOTABLE && !find_too_short(of).text)
		return lost(of->tasks.queue, NULL,
			    "the queue: workers lacked tasks for %s of their time, beyond %s. %s",
			    ws_format_share(of->tasks.queue), "what the span and the grain explain",
			    "It shared them slowly, or ran them in a poor order. Sweep deque.");
	return no_loss;
}

/* Workers waited, while most tasks came from fewer arrays than there are workers. */
static struct ws_loss find_chunk_chain(const struct ws_evidence *of)
{
	static const struct ws_setting fan_out = { "chunking", "fanout" };
	const struct ws_counters *total = of->total;
	const double chunks = ws_ratio(total->array_chunks, total->arrays_chunked);
	const double share = of->time.waiting;
	u64 chunk;

	if (ws_parse_count(ws_span_of(ws_outcome_get(of->run, "chunk") ?: ""), &chunk) &&
	    strcmp(ws_outcome_get(of->run, fan_out.name) ?: "", fan_out.value) != 0 &&
	    share >= STARVED && chunks >= CHAIN_CHUNKS && !of->shares_cpus &&
	    ws_quotient(ws_per_round(of->run->record, total->arrays_chunked)) < of->workers &&
	    2 * ws_real(chunk) * ws_real(total->array_chunks) >= ws_real(ws_counters_tasks(total)))
		return lost(share, &fan_out,
			    IDLE ": each array was scanned as a serial chain of about %s chunks.",
			    ws_format_share(share), ws_format_scaled(chunks));
	return no_loss;
}

/* If nearly all tasks waited at once, a LIFO would have held them too. */
static struct ws_loss find_frontier(const struct ws_evidence *of)
{
	static const struct ws_setting depth_first = { "deque", "split" };
	const struct ws_workload *workload = ws_outcome_workload(of->run);
	const double frontier = ws_real(of->total->global_max);
	struct ws_loss loss = {};

	if (frontier >= LARGE_FRONTIER && !(workload && workload->flat) &&
	    frontier < (1 - NOTABLE) * ws_quotient(ws_per_round(of->run->record, of->total->push)))
		loss = lost(0, &depth_first,
			    "%s, so up to %s tasks waited in the global queue at once.",
			    "a FIFO queue runs a tree breadth first", ws_format_scaled(frontier));
	loss.extent = frontier;
	return loss;
}

/* A producer that keeps waiting for the global queue holds everyone up, in little of the time. */
static struct ws_loss find_lock(const struct ws_evidence *of)
{
	const struct ws_counters *total = of->total;
	const double waited = ws_ratio(total->global_contended, total->global_lock);
	const double share = ws_lock_wait_ns(total) / ws_real(ws_accounted_ns(total));
	char *text = NULL;

	if (!(share >= NOTABLE ||
	      (waited >= STARVED &&
	       ws_ratio(total->global_contended, ws_counters_tasks(total)) >= NOTABLE)))
		return no_loss;
	if (waited > 0)
		text = ws_sprintf("%s of the visits to the global queue had to wait for its lock.",
				  ws_format_share(waited));
	if (share > 0)
		ws_append(&text, " ", "%s took %s of the threads' time.",
			  text ? "That" : "waiting for the queues' locks", ws_format_share(share));
	return (struct ws_loss){ ws_keep(text), share, waited };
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
static struct ws_loss find_busy_lines(const struct ws_evidence *of)
{
	const double threads_ns = ws_real(ws_accounted_ns(of->total));
	const struct ws_saved_line *busiest = NULL;
	double all_ns = 0, most = STARVED;
	struct ws_saved_lines groups;
	struct ws_loss loss = {};

	ws_outcome_lines(of->run, "line_groups", &groups);
	for (const struct ws_saved_line *at = groups.at; at < groups.at + groups.count; at++) {
		const double share = delay_ns(of->total, at) / threads_ns;

		if (!at->sharing || at->wait_ns == WS_UNKNOWN)
			continue;
		all_ns += ws_real(at->wait_ns);
		if (isfinite(share) && share >= most) {
			most = share;
			busiest = at;
		}
	}
	/* Beside a lock, its own line is the busy one. The waits overlap, so @most may pass 1. */
	if (busiest && !find_lock(of).text)
		loss = lost(
			most, NULL,
			"contended cache lines (%.127s): in %s of the threads' time, %s %s, %s %s.",
			busiest->name, ws_format_time(threads_ns),
			"their overlapping waits for these came to", ws_format_ns(busiest->wait_ns),
			"and for all other written lines to",
			ws_format_time(all_ns - ws_real(busiest->wait_ns)));
	ws_saved_lines_free(&groups);
	return loss;
}

static struct ws_loss find_restrained(const struct ws_evidence *of)
{
	const bool serial = ws_ratio(of->total->restraints_serial, of->total->restraints) > 0.5;

	if (of->restrained >= NOTABLE)
		return lost(of->restrained, NULL,
			    IDLE ": restraint held thieves back, because %s. %s",
			    ws_format_share(of->restrained),
			    serial ? "the work seemed serial" :
				     "their steals cost more than they brought",
			    "-L restraint=on,off shows what that changed.");
	return no_loss;
}

static const char *describe_hiding(const struct ws_outcome *run)
{
	const char *deque = ws_outcome_get(run, "deque") ?: "";

	for (u32 i = 0; i < WS_NR_DESIGNS; i++) {
		if (ws_designs[i]->hiding && !strcmp(deque, ws_designs[i]->name))
			return ws_designs[i]->hiding;
	}
	return "an owner had not yet offered its tasks to thieves";
}

static struct ws_loss find_hidden(const struct ws_evidence *of)
{
	static const struct ws_setting share_the_list = { "overflow", "shared" };
	const char *policy = ws_outcome_get(of->run, "overflow");
	const struct ws_row *rows = of->run->record->rows;
	double share = of->time.hidden, longest = 0;
	u32 holder = 0;

	/* A chain of chunks explains the same waiting, and has a remedy. */
	if (isnan(share) || share < NOTABLE || find_chunk_chain(of).text)
		return no_loss;
	for (u32 i = 0; i < of->workers; i++) {
		if (ws_real(rows[i].counters.overflow_max) > longest) {
			longest = ws_real(rows[i].counters.overflow_max);
			holder = i;
		}
	}
	/* Thieves take only full segments of a shared list, and need a CPU to run them. */
	if (longest > 0 && policy && strcmp(policy, share_the_list.value) != 0)
		return lost(share,
			    longest > WS_SEGMENT_WORDS && !of->shares_cpus ? &share_the_list : NULL,
			    IDLE " while work was hidden: worker %u held up to %s tasks in %s.",
			    ws_format_share(share), holder, ws_format_scaled(longest),
			    "its overflow list");

	/* A thief that was held back, or waited for a CPU, would not have run the tasks anyway. */
	share -= of->restrained;
	if (share < NOTABLE || of->shares_cpus)
		return no_loss;
	return lost(share, NULL, IDLE " while work was hidden: %s.", ws_format_share(share),
		    describe_hiding(of->run));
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

static struct ws_loss find_contended(const struct ws_evidence *of)
{
	const struct ws_counters *total = of->total;
	const double contended = ws_real(total->steal_contended);
	const double share = of->time.searching;

	if (share >= NOTABLE &&
	    (contended / ws_real(total->steal_attempt) >= 2 * NOTABLE || thieves_crowd(total)))
		return lost(
			share, NULL,
			"contended steals: %s %s lost a race, and searching took %s of the time.",
			ws_format_share(contended / (contended + ws_real(total->steal))),
			"of the tries that saw a task", ws_format_share(share));
	return no_loss;
}

/*
 * A lower bound on the share of the run in which every worker was idle at once. Without
 * producers, a lack of work cannot explain that: some thread had yet to start or to wake.
 */
static double all_idle(const struct ws_evidence *of)
{
	const double awake = of->workers * (1 - of->time.waiting + of->time.searching);

	return of->run->record->nr_rows == of->workers && awake < 1 ? 1 - awake : 0;
}

static bool waiting_is_explained(const struct ws_evidence *of)
{
	/* A server is meant to be idle between its requests. */
	if (ws_record_serves(of->run->record))
		return true;
	if (!isnan(of->tasks.span))
		return true;
	/* The work that was lacking may lie in the part of the heap that was left out. */
	if (of->caveats & BIT(WS_CAVEAT_UNACCOUNTED))
		return true;
	/* The others may have been waiting for a CPU, for a paused worker, or for a lock. */
	if (of->shares_cpus || ws_metric(of->run, WS_METRIC_paused) > 0 || find_lock(of).text)
		return true;
	return (find_contended(of).text && thieves_crowd(of->total)) || find_chunk_chain(of).text ||
	       find_deep_graph(of).text;
}

/* Time spent searching counts as a lack of work only as far as the steals found empty queues. */
static struct ws_loss find_starved(const struct ws_evidence *of)
{
	const double empty = ws_ratio(of->total->steal_empty, of->total->steal_attempt);
	double share = of->time.waiting - fmax(of->time.hidden, of->restrained) -
		       of->time.searching * (1 - empty) - all_idle(of);
	u32 worker;

	/* While one worker was preempted, all the others may have been waiting for it. */
	share -= ws_worst_preemption(of->run, &worker) * (of->workers - 1) / of->workers;
	if (share >= STARVED && !waiting_is_explained(of))
		return lost(
			share, NULL,
			"too little parallelism: %s idle, with %.2f of %u workers busy on average.",
			ws_format_share(share), of->time.running * of->workers, of->workers);
	return no_loss;
}

static struct ws_loss find_shared_cpus(const struct ws_evidence *of)
{
	const double share = ws_taken_share(of->run);
	const u32 cpus = ws_outcome_cpus(of->run);

	if (of->shares_cpus && share >= NOTABLE)
		return lost(share, NULL,
			    "%u threads shared %u CPU%s; workers waited for one %s of the time.",
			    of->run->record->nr_rows, cpus, ws_plural(cpus),
			    ws_format_share(share));
	return no_loss;
}

static const char *remedy_for_late(const struct ws_evidence *of)
{
	/* These threads wait for each other, which neither remedy changes. */
	if (of->shares_cpus || ws_outcome_is_sliced(of->run))
		return "";
	if (of->round_ns < SHORT_ROUND_NS)
		return MORE_WORK;
	return !ws_outcome_simulated(of->run) && ws_real(of->total->preemptions) > 0 ? QUIETEN : "";
}

static struct ws_loss find_late(const struct ws_evidence *of)
{
	const double share = all_idle(of);

	if (share >= STARVED && !(of->caveats & WS_DISTURBING_CAVEATS))
		return lost(share, NULL, "all workers were idle at once for %s of the run: %s%s",
			    ws_format_share(share), "threads were slow to start or wake.",
			    remedy_for_late(of));
	return no_loss;
}

static struct ws_loss find_preempted(const struct ws_evidence *of)
{
	u32 worker = 0;
	const double off_cpu = ws_worst_preemption(of->run, &worker);
	const struct ws_row *row = &of->run->record->rows[worker];
	const bool only_late = !row->counters.preemptions && of->round_ns < SHORT_ROUND_NS;

	if (off_cpu > 0 && !(of->caveats & WS_DISTURBING_CAVEATS))
		return lost(off_cpu / of->workers, NULL,
			    "worker %u was preempted or late, and lost CPU %u for %s of the run.%s",
			    worker, row->place.cpu, ws_format_share(off_cpu),
			    only_late ? MORE_WORK : QUIETEN);
	return no_loss;
}

/* @what is a clause, and @remedy is a sentence. */
static struct ws_loss disturbed_by(const struct ws_evidence *of, enum ws_caveat caveat,
				   const char *what, const char *remedy)
{
	const double share = ws_taken_share(of->run);

	if (!(of->caveats & BIT(caveat)))
		return no_loss;
	if (share > 0)
		return lost(share, NULL, "%s; workers had no CPU for at least %s of their time. %s",
			    what, ws_format_share(share), remedy);
	return lost(0, NULL, "%s. %s", what, remedy);
}

static struct ws_loss find_throttled(const struct ws_evidence *of)
{
	const double quota = json_number_value(json_object_get(of->result->machine, "cpu_quota"));
	const char *what = "the cgroup's CPU quota throttled the threads";
	const char *remedy = "Raise or remove the quota (cpu.max).";

	if (quota > 0)
		what = ws_phrase("the cgroup's quota of %g CPU%s throttled the threads", quota,
				 quota == 1 ? "" : "s");
	if (quota >= 1 && quota < ws_outcome_cpus(of->run))
		remedy = ws_phrase(
			"Raise or remove the quota (cpu.max), or use at most %.0f thread%s.",
			floor(quota), quota < 2 ? "" : "s");
	return disturbed_by(of, WS_CAVEAT_THROTTLED, what, remedy);
}

static struct ws_loss find_paused(const struct ws_evidence *of)
{
	return disturbed_by(of, WS_CAVEAT_PAUSED, "the process was stopped or frozen",
			    "Repeat the run.");
}

static struct ws_loss find_moved(const struct ws_evidence *of)
{
	return disturbed_by(of, WS_CAVEAT_MOVED, "a thread was moved off its CPU",
			    "Choose cpus that stay online and in the cpuset.");
}

const struct ws_cause ws_causes[] = {
	{ find_too_short },
	{ find_deep_graph },
	{ find_long_span },
	{ find_fine_grain },
	{ find_slow_queue },
	{ find_chunk_chain },
	{ find_frontier, .may_abort = true },
	{ find_lock },
	{ find_busy_lines },
	{ find_restrained },
	{ find_hidden },
	{ find_contended },
	{ find_starved },
	{ find_shared_cpus },
	{ find_late },
	{ find_preempted, .is_preemption = true },
	{ find_throttled, .is_caveat = true },
	{ find_paused, .is_caveat = true },
	{ find_moved, .is_caveat = true },
	{},
};

struct ws_loss ws_find_loss(const struct ws_result *result, const struct ws_outcome *run,
			    const struct ws_cause *cause)
{
	const struct ws_record *record = run->record;
	const struct ws_evidence of = {
		.result = result,
		.run = run,
		.total = &record->total,
		.workers = record->nr_workers,
		.caveats = ws_run_caveats(run),
		.shares_cpus = ws_outcome_shares_cpus(run),
		.round_ns = ws_quotient(ws_per_round(record, record->elapsed_ns)),
		.restrained = fmax(ws_ratio(record->total.restrained_ns, record->elapsed_ns), 0) /
			      record->nr_workers,
		.time = ws_worker_time(record),
		.tasks = ws_task_losses(run),
	};

	if (record->verdict != WS_VERDICT_OK && !cause->may_abort)
		return no_loss;
	/*
	 * The time that a disturbance took is counted as whatever each worker was doing,
	 * and would pass for another cause. A pause may not even show in the counters.
	 */
	if (!cause->is_caveat && of.caveats & WS_DISTURBING_CAVEATS &&
	    (of.caveats & BIT(WS_CAVEAT_PAUSED) || ws_taken_share(run) >= NOTABLE))
		return no_loss;
	return cause->find(&of);
}

void ws_print_losses(FILE *out, const struct ws_result *result, const struct ws_outcome *run)
{
	size_t told = 0;

	for (const struct ws_cause *cause = ws_causes; cause->find; cause++) {
		const struct ws_loss loss = ws_find_loss(result, run, cause);
		const struct ws_setting *try = loss.suggestion;

		if (!loss.text)
			continue;
		if (!told++)
			fputc('\n', out);
		ws_print_folded(out, 2, "Lost time: %s%s", loss.text,
				try ? ws_phrase(" Try %s=%s.", try->name, try->value) : "");
	}
}
