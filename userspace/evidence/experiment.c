// SPDX-License-Identifier: GPL-2.0
/*
 * Running a plan. Each pass runs every variant once, in a new order, so that a
 * machine that drifts favours none, and stopping early leaves a fair sample.
 */
#include <stdlib.h>

#include "engine/random.h"
#include "evidence/losses.h"
#include "evidence/plan.h"
#include "evidence/progress.h"
#include "util/interrupt.h"
#include "util/json.h"
#include "util/words.h"
#include "view/view.h"

struct experiment {
	const struct ws_plan *plan;
	struct ws_backend *backend;
	struct ws_result *result;
	struct ws_saver *saver;
	u64 done;
	u64 total;
};

/*
 * A wrong answer is news even in a warm-up. The run that Ctrl-C cut short is
 * not, unless it is all there is to show.
 */
static bool is_kept(const struct experiment *experiment, const struct ws_record *record,
		    bool warmup)
{
	if (record->verdict == WS_VERDICT_FAILED)
		return true;
	if (record->verdict == WS_VERDICT_ABORTED && ws_interrupted())
		return experiment->total == 1;
	return !warmup;
}

static int keep(struct experiment *experiment, size_t index, const struct ws_record *record)
{
	u64 copy = experiment->plan->trials[index].copy;
	struct ws_outcome *run;

	run = ws_result_add(experiment->result, ws_backend_name(experiment->backend), record);
	ws_json_set(run->json, "variant", json_integer(index));
	if (copy)
		ws_json_set(run->json, "copy", json_integer(copy));
	ws_json_set(run->json, "disturbed",
		    record->total.preemptions == WS_UNKNOWN ? json_null() :
							      json_boolean(ws_disturbed(run)));
	return ws_saver_append(experiment->saver, run);
}

static int run_trial(struct experiment *experiment, size_t index, bool warmup)
{
	const struct ws_trial *trial = &experiment->plan->trials[index];
	struct ws_record *record;
	int status;

	status = ws_backend_run(experiment->backend, &trial->config, &record);
	if (status)
		return status;
	if (trial->graph_hash && record->graph_hash && record->graph_hash != trial->graph_hash)
		status = ws_complain(WS_EXIT_USAGE,
				     "--graph: this is not the graph that the saved runs marked");
	else if (is_kept(experiment, record, warmup))
		status = keep(experiment, index, record);
	ws_record_free(record);
	return status;
}

static void shuffle(size_t *order, size_t count, u64 *seed)
{
	for (size_t i = 0; i < count; i++) {
		size_t other = ws_random_below(seed, i + 1);

		order[i] = order[other];
		order[other] = i;
	}
}

static int run_passes(struct experiment *experiment)
{
	const struct ws_plan *plan = experiment->plan;
	size_t *order = ws_need(calloc(plan->count, sizeof(*order)));
	u64 seed = plan->trials[0].config.seed, began = ws_now_ns();
	int status = WS_EXIT_OK;

	experiment->total = plan->count * (plan->warmup + plan->runs);
	for (; experiment->done < experiment->total && !status && !ws_interrupted();
	     experiment->done++) {
		bool warmup = experiment->done < plan->count * plan->warmup;
		size_t place = experiment->done % plan->count;

		if (!place)
			shuffle(order, plan->count, &seed);
		ws_progress_show(experiment->done, experiment->total, ws_now_ns() - began,
				 warmup ? "warming up" : plan->trials[order[place]].label);
		status = run_trial(experiment, order[place], warmup);
	}
	free(order);
	if (experiment->total == 1)
		return status;

	ws_progress_clear();
	if (!status && !ws_interrupted())
		return WS_EXIT_OK;
	ws_note("stopped after %zu of %llu runs", experiment->result->nr_runs,
		plan->count * plan->runs);
	return status ?: WS_EXIT_FAILED;
}

static int open_backend(struct experiment *experiment, struct ws_plan *plan, const char *name,
			const struct ws_args *args)
{
	int status = ws_backend_open(&experiment->backend, name);
	u64 memory = 0;

	for (size_t i = 0; i < plan->count; i++)
		memory = max_t(u64, memory, plan->trials[i].config.memory);
	if (!status)
		status = ws_args_graph(args, memory, experiment->backend);
	return status ?: ws_plan_prune(plan, experiment->backend);
}

int ws_plan_run(struct ws_plan *plan, const struct ws_args *args, const char *backend)
{
	struct experiment experiment = { .plan = plan };
	struct ws_view view = { .out = stdout };
	const struct ws_format *format;
	int status, closed, shown;
	char *baseline;

	status = ws_args_format(args, &format);
	if (status)
		return status;
	experiment.result = ws_result_new();
	baseline = ws_args_baseline(args);
	ws_json_set(experiment.result->json, "experiment", json_incref(plan->experiment));

	status = open_backend(&experiment, plan, backend, args);
	if (!status && baseline)
		status = ws_plan_check_baseline(plan, experiment.backend, baseline);
	if (!status)
		status = ws_saver_open(&experiment.saver, ws_args_get(args, &ws_option_output),
				       experiment.result);
	if (!status)
		status = run_passes(&experiment);
	ws_backend_close(experiment.backend);
	closed = ws_saver_close(experiment.saver, experiment.result);

	view.result = experiment.result;
	view.baseline = baseline;
	shown = view.result->nr_runs ? format->print(&view) : WS_EXIT_FAILED;
	if (shown == WS_EXIT_USAGE && baseline) {
		/* The experiment stopped before the baseline had run. */
		view.baseline = NULL;
		format->print(&view);
	}
	status = status ?: closed ?: shown ?: ws_result_status(view.result);
	ws_result_free(experiment.result);
	free(baseline);
	return status;
}
