/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every figure of a run other than its counters. Result files, CSV, gobench, the summaries
 * and compare --metric all walk this table.
 *
 *   WS_MEASURED(name, family, unit, meaning, the u64 that holds it, the rest of its row)
 *   WS_DERIVED(name, family, unit, meaning, its formula, the rest of its row)
 *
 * A place or a formula may use @run, its @record and that record's @total. A formula gives
 * NaN for a figure that is unknown. metrics.h describes the families, the units and the rest
 * of a row. The includer defines both macros, so there is no include guard.
 */

/* clang-format off */
WS_MEASURED(rounds_done, run, COUNT, "rounds completed", record->rounds,
	    .is_size = true, .better = WS_NEITHER)
WS_MEASURED(elapsed, run, NS, "the time of all rounds", record->elapsed_ns,
	    .is_size = true, .better = WS_NEITHER)
WS_MEASURED(tasks, run, COUNT, "tasks run", run->tasks, .is_size = true, .better = WS_NEITHER)

/* No run takes no time: a 0 comes from too coarse a clock, or from an editor. */
WS_DERIVED(time, summary, NS_PER_ROUND, "the time of one round",
	   record->elapsed_ns ? per_round(record, record->elapsed_ns) : NAN, .stands_apart = true)
WS_DERIVED(throughput, summary, PER_S, "tasks a second",
	   ws_quotient(ws_per_second(run->tasks, record->elapsed_ns)),
	   .better = WS_HIGHER, .stands_apart = true)
WS_DERIVED(stolen, summary, SHARE, "tasks that thieves took, over the tasks run",
	   ws_quotient(ws_stolen_share(total)), .better = WS_NEITHER)
WS_DERIVED(imbalance, summary, COUNT, "the busiest worker's tasks, over the mean",
	   ws_quotient(ws_imbalance(record, run->tasks)), .notable = 2)
WS_DERIVED(cpu, summary, NS_PER_ROUND, "CPU time of all threads, in one round",
	   per_round(record, total->cpu_ns))
WS_DERIVED(idle, summary, SHARE, "the workers' time spent searching or waiting",
	   ws_worker_time(record).waiting)
WS_DERIVED(hidden, summary, SHARE, "the same, while work was out of reach",
	   ws_worker_time(record).hidden, .notable = 0.01)
WS_DERIVED(peak, summary, BYTES, "the most memory held",
	   ws_real(total->peak_bytes), .title = "memory")
WS_DERIVED(transfers, summary, PER_TASK, "cache lines that moved between CPUs, for each task",
	   ws_ratio(total->line_transfers, run->tasks),
	   .title = "transfers/task", .group = WS_GROUP_SIMULATION)

/* ws_latency_metric() relies on the order of these rows. */
#define WS_PERCENTILES(of)                                                                        \
WS_MEASURED(of##_samples, of, COUNT, "how many were timed", record->of.samples,                   \
	    .is_size = true, .better = WS_NEITHER)                                                \
WS_MEASURED(of##_p50, of, NS, "their median", record->of.p50_ns, .title = #of " p50")             \
WS_MEASURED(of##_p99, of, NS, "their 99th percentile", record->of.p99_ns, .title = #of " p99",    \
	    .why_unknown = "fewer than 100 samples")                                              \
WS_MEASURED(of##_p999, of, NS, "their 99.9th", record->of.p999_ns, .title = #of " p99.9",         \
	    .why_unknown = "fewer than 1000 samples")                                             \
WS_MEASURED(of##_max, of, NS, "the longest", record->of.max_ns, .title = #of " max")

WS_PERCENTILES(wait)
WS_PERCENTILES(finish)
WS_PERCENTILES(spawn_wait)
WS_PERCENTILES(late)
WS_PERCENTILES(overshoot)
#undef WS_PERCENTILES

WS_MEASURED(offered, load, PER_S, "requests due in a second", record->load.offered,
	    .title = "offered/s", .better = WS_NEITHER, .why_unknown = "no round was completed")
WS_MEASURED(achieved, load, PER_S, "requests served in a second", record->load.achieved,
	    .title = "achieved/s", .better = WS_HIGHER, .why_unknown = "no round was completed")
WS_DERIVED(wakeups, load, PER_ROUND, "times that a worker woke, in one round",
	   per_round(record, total->wakeups), .title = "wake-ups")
WS_DERIVED(idle_cpu, load, NS_PER_ROUND, "CPU time used without a task, in one round",
	   per_round(record, total->idle_cpu_ns), .title = "idle cpu")

WS_DERIVED(paused, pauses, SHARE, "the workers' time that injected pauses took",
	   ws_ratio(total->pause_ns, record->elapsed_ns) / record->nr_workers, .better = WS_NEITHER)
WS_DERIVED(stranded, pauses, NS_PER_ROUND, "time for which paused workers hid tasks, in one round",
	   per_round(record, total->stranded_ns))
WS_DERIVED(stranded_of_paused, pauses, SHARE, "that time, over the time paused",
	   ws_ratio(total->stranded_ns, total->pause_ns), .title = "of paused")

/* G1 leaves these two rates out under the same conditions. */
WS_DERIVED(refined, refinement, PER_MS, "cards that workers refined in a millisecond of refining",
	   ws_refinement_rate(record),
	   .title = "refined/ms", .better = WS_HIGHER, .why_unknown = "nothing was refined")
WS_DERIVED(dirtied, refinement, PER_MS, "cards dirtied in a millisecond of the run",
	   record->elapsed_ns > NSEC_PER_MSEC ?
		NSEC_PER_MSEC * ws_ratio(total->cards_dirtied, record->elapsed_ns) : NAN,
	   .title = "dirtied/ms", .better = WS_NEITHER, .why_unknown = "the run took 1 ms or less")

WS_DERIVED(deduplicated, deduplication, SHARE, "the new strings' bytes that were saved",
	   ws_ratio(total->dedup_deduped_bytes, total->dedup_new_bytes), .better = WS_HIGHER)
/* clang-format on */
