// SPDX-License-Identifier: GPL-2.0
/* The runs of the padding experiment. They are ordinary runs of the engine, two workers each. */
#include "base/random.h"
#include "experiment/pad/pad.h"
#include "util/real.h"

/*
 * chase-lev stores bottom on every push and pop, and its thieves write top.
 * Packed, both words of both queues lie on one line.
 */
const struct ws_case ws_cases[WS_NR_CASES] = {
	/* Worker 1 never has a task of its own. Under this policy it steals all the time. */
	[WS_BUSY_THIEF] = { "busy thief", "workload=pushpop:64k terminate=master" },
	/*
	 * Each worker keeps to its own queue, so any line that they share is shared
	 * falsely. With no padding within a queue, the two bottoms are pad apart.
	 */
	[WS_NEIGHBOURS] = { "neighbours", "workload=fib:24 pad_scope=queues" },
};

/* The runs are short, so that the machine's speed changes little within a round. */
#define COMMON_WORDS "deque=chase-lev workers=2 check=answer duration_ms=15 timeout_ms=2000"

/* If the two CPUs share a last-level cache, only the first of these events shows sharing. */
#define CACHE_EVENTS "events=L1-dcache-load-misses,cache-misses"

/*
 * Switching counters on takes time, so events are counted in separate rounds. There is one
 * such round for this many timed rounds.
 */
#define TIMED_PER_COUNTED 10

struct measurement {
	struct ws_cpu_pair *pair;
	struct ws_backend *backend;
	char *const *words;
	u64 deadline_ns;
	u64 random;
	bool counting; /* this round is for events, and its times are not used */
};

int ws_pad_configure(struct ws_config *config, size_t which, char *const *words)
{
	struct ws_error error;
	int failed;

	ws_config_init(config);
	failed = ws_config_apply(config, COMMON_WORDS " " CACHE_EVENTS, &error) ?:
			 ws_config_apply(config, ws_cases[which].words, &error);
	for (; *words && !failed; words++)
		failed = ws_config_apply(config, *words, &error);
	return failed ? ws_complain(WS_EXIT_USAGE, "%s", error.text) : 0;
}

static int configure(const struct measurement *measurement, size_t which, enum ws_arm arm,
		     struct ws_config *config)
{
	const u32 *cpus = measurement->pair->cpus;
	int status = ws_pad_configure(config, which, measurement->words);
	struct ws_error error;
	const char *own = ws_phrase("pad=%u cpus=%u,%u%s", ws_arm_pads[arm], cpus[0], cpus[1],
				    measurement->counting ? "" : " events=none");

	if (!status && ws_config_apply(config, own, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	return status;
}

static void add_events(struct ws_cpu_pair *pair, struct ws_event_sums *sums,
		       const struct ws_record *record)
{
	pair->events = record->config.events;
	sums->tasks += ws_real(ws_counters_tasks(&record->total));
	for (u32 i = 0; i < pair->events.count; i++) {
		const struct ws_reading *reading = &record->events[i];

		sums->events[i] += ws_real(ws_scaled_event(record, i));
		pair->event_problems[i] = ws_reading_problem(reading) ?: pair->event_problems[i];
		pair->multiplexed[i] |= ws_reading_multiplexed(reading);
	}
}

/* Run one arm, and record its time or its events in the current round. */
static int time_arm(struct measurement *measurement, size_t which, enum ws_arm arm)
{
	struct ws_cpu_pair *pair = measurement->pair;
	struct ws_trial *trial = &pair->trials[which];
	struct ws_record *record = NULL;
	struct ws_config config;
	double ns;
	int status;

	status = configure(measurement, which, arm, &config) ?:
			 ws_backend_run(measurement->backend, &config, &record);
	if (status)
		return status;
	ns = ws_ratio(record->elapsed_ns, ws_counters_tasks(&record->total));
	if (record->verdict != WS_VERDICT_OK) {
		status = ws_complain(WS_EXIT_FAILED, "%s, pad=%u: %s: %s", ws_cases[which].name,
				     ws_arm_pads[arm], ws_verdict_name(record->verdict),
				     record->reason.text);
	} else if (!(ns > 0)) {
		status = ws_complain(WS_EXIT_USAGE, "no task was counted, so none has a time");
	} else if (measurement->counting) {
		add_events(pair, &pair->sums[which][arm], record);
	} else {
		trial->ns[arm][trial->rounds] = ns;
		pair->caveats |= ws_record_caveats(record);
	}
	ws_record_free(record);
	return status;
}

/* A round that the deadline cuts short does not count. */
static int run_round(struct measurement *measurement, size_t which, bool counting)
{
	size_t order[WS_NR_ARMS] = {};
	int status;

	measurement->counting = counting;
	ws_shuffle(order, WS_NR_ARMS, &measurement->random);
	for (size_t i = 0; i < WS_NR_ARMS; i++) {
		if (ws_now_ns() > measurement->deadline_ns)
			return 0;
		status = time_arm(measurement, which, order[i]);
		if (status)
			return status;
	}
	measurement->pair->trials[which].rounds += !counting;
	return 0;
}

int ws_cpu_pair_measure(struct ws_cpu_pair *pair, struct ws_backend *backend, char *const *words,
			u64 budget_ns)
{
	struct measurement measurement = {
		.pair = pair,
		.backend = backend,
		.words = words,
		.deadline_ns = ws_now_ns() + budget_ns,
		.random = ws_mix(1),
	};
	size_t round, which;
	int status = 0;

	for (round = 0; round < WS_MAX_TRIAL_ROUNDS; round++) {
		for (which = 0; which < ws_cpu_pair_cases(pair) && !status; which++) {
			if (round % TIMED_PER_COUNTED == 0)
				status = run_round(&measurement, which, true);
			status = status ?: run_round(&measurement, which, false);
		}
	}
	for (which = 0; which < ws_cpu_pair_cases(pair) && !status; which++)
		ws_trial_analyze(&pair->trials[which], &pair->findings[which]);
	return status;
}

enum ws_arm ws_cpu_pair_recommend(const struct ws_cpu_pair *pair)
{
	if (pair->caveats & ~WS_HARMLESS_CAVEATS)
		return WS_NR_ARMS;
	return ws_recommend(pair->findings, ws_cpu_pair_cases(pair));
}
