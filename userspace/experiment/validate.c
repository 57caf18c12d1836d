// SPDX-License-Identifier: GPL-2.0
/* Runs the same cases on user threads and on a simulated machine. */
#include "experiment/validate.h"

#include <stdlib.h>

#include "backend/backend.h"
#include "queues/designs.h"
#include "stats/statistics.h"
#include "util/interrupt.h"

#define REAL_RUNS 7
#define MOST_COUNTS 4

/*
 * Each takes a few milliseconds on one worker, and its data fits in the caches, whose size
 * the model leaves out. Repeated rounds keep the start of the threads from dominating.
 */
static const struct {
	const char *workload;
	const char *more;
} cases[] = {
	{ "pushpop:128k", "rounds=4" },
	{ "fib:25", "rounds=3" },
	{ "uts:T6", "rounds=2" },
	{ "queens:10", "rounds=5" },
	{ "wide:32k", "rounds=8" },
	{ "list:128k", "rounds=4" },
	{ "stall:1000", "rounds=2" },
	{ "array:64k", "rounds=4" },
	{ "mark:random:16k", "rounds=6" },
	{ "stream:32k", "rounds=3" },
	{ "refine:32k:heap=1M", "rounds=3" },
	{ "dedup:8k", "rounds=6" },
	{ "collect:16k", "rounds=6" },
};

struct validator {
	struct ws_backend *real;
	struct ws_backend *simulated;
};

static int time_run(struct ws_backend *backend, const struct ws_config *config, double *ns)
{
	struct ws_record *record;
	int status = ws_backend_run(backend, config, &record);

	if (status)
		return status;
	*ns = (double)record->elapsed_ns;
	if (record->verdict != WS_VERDICT_OK)
		status = ws_complain(WS_EXIT_FAILED, "%s", record->reason.text);
	ws_record_free(record);
	return status;
}

/* Real runs of the designs take turns, so that a change of the machine's speed favours none. */
static int run_designs(const struct validator *validator, size_t index, u32 workers,
		       struct ws_validation_case results[WS_NR_DESIGNS])
{
	struct ws_config *configs = ws_need(calloc(WS_NR_DESIGNS, sizeof(*configs)));
	double times[WS_NR_DESIGNS][REAL_RUNS];
	int status = WS_EXIT_OK;

	for (u32 d = 0; !status && d < WS_NR_DESIGNS; d++) {
		char *words = ws_sprintf("workload=%s %s deque=%s workers=%u check=answer",
					 cases[index].workload, cases[index].more,
					 ws_designs[d]->name, workers);
		struct ws_error error;

		results[d] = (struct ws_validation_case){ cases[index].workload,
							  ws_designs[d]->name, workers };
		ws_config_init(&configs[d]);
		if (ws_config_apply(&configs[d], words, &error))
			status = ws_complain(WS_EXIT_FAILED, "%s", error.text);
		free(words);
	}
	for (u32 run = 0; !status && run < REAL_RUNS * WS_NR_DESIGNS; run++)
		status = time_run(validator->real, &configs[run % WS_NR_DESIGNS],
				  &times[run % WS_NR_DESIGNS][run / WS_NR_DESIGNS]);
	for (u32 d = 0; !status && d < WS_NR_DESIGNS; d++) {
		results[d].real_ns = ws_median(ws_sample_sort(times[d], REAL_RUNS));
		status = time_run(validator->simulated, &configs[d], &results[d].simulated_ns);
	}
	free(configs);
	return status;
}

/* One worker, two, all, and a count half-way between on a logarithmic scale. */
static u32 choose_counts(u32 counts[MOST_COUNTS], u32 cpus)
{
	const u32 wanted[MOST_COUNTS] = { 1, 2, 1U << fls64(cpus) / 2, cpus };
	u32 count = 0;

	for (u32 i = 0; i < MOST_COUNTS; i++) {
		if (wanted[i] <= cpus && (!count || wanted[i] > counts[count - 1]))
			counts[count++] = wanted[i];
	}
	return count;
}

int ws_validate(struct ws_validation *validation, json_t *model, u64 budget_ns,
		void (*progress)(u64 done, u64 total, u64 spent_ns, const char *doing))
{
	const struct ws_backend_request real = { .name = "user" };
	const struct ws_backend_request simulated = { .name = "sim", .model = model };
	struct validator validator = {};
	const u64 began = ws_now_ns();
	u32 counts[MOST_COUNTS], nr_counts = 0;
	size_t done = 0, total;
	int status;

	status = ws_backend_open(&validator.real, &real) ?:
			 ws_backend_open(&validator.simulated, &simulated);
	if (!status)
		nr_counts = choose_counts(counts,
					  ws_backend_topology(validator.simulated)->nr_cpus);
	total = ARRAY_SIZE(cases) * nr_counts;
	validation->cases = ws_need(calloc(total * WS_NR_DESIGNS + 1, sizeof(*validation->cases)));
	for (; !status && done < total && (!done || ws_now_ns() - began < budget_ns); done++) {
		if (progress)
			progress(done, total, ws_now_ns() - began,
				 cases[done / nr_counts].workload);
		status = run_designs(&validator, done / nr_counts, counts[done % nr_counts],
				     validation->cases + done * WS_NR_DESIGNS);
	}
	if (progress)
		progress(done, total, 0, NULL);
	validation->count = done * WS_NR_DESIGNS;
	validation->left_out = (total - done) * WS_NR_DESIGNS;
	ws_backend_close(validator.simulated);
	ws_backend_close(validator.real);
	return status;
}
