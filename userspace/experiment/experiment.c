// SPDX-License-Identifier: GPL-2.0
/*
 * Running a plan. Each pass runs every variant once, in a new order, so that a
 * machine that drifts favours none, and stopping early leaves a fair sample.
 */
#include <stdlib.h>

#include "base/random.h"
#include "stats/losses.h"
#include "experiment/plan.h"
#include "view/progress.h"
#include "util/interrupt.h"
#include "util/json.h"
#include "util/printable.h"
#include "util/words.h"
#include "view/view.h"

struct experiment {
	struct ws_plan *plan;
	struct ws_backend *backend;
	struct ws_result *result;
	struct ws_saver *saver;
	u64 done;
	u64 total;
	u64 planned;	 /* runs, without warm-ups */
	u64 finished;	 /* of those */
	int drop_status; /* the exit status for the first variant that could not be set up */
};

static bool was_interrupted(const struct ws_record *record)
{
	return record->verdict == WS_VERDICT_ABORTED && ws_interrupted();
}

/*
 * A wrong answer is news even in a warm-up. The run that Ctrl-C cut short is
 * not, unless it is all there is to show.
 */
static bool is_kept(const struct experiment *experiment, const struct ws_record *record,
		    bool warmup)
{
	if (record->verdict == WS_VERDICT_FAILED)
		return true;
	if (was_interrupted(record))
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
	if (record->total.preemptions == WS_UNKNOWN && !ws_disturbed(run))
		ws_json_set(run->json, "disturbed", json_null());
	else
		ws_json_set(run->json, "disturbed", json_boolean(ws_disturbed(run)));
	return ws_saver_append(experiment->saver, run);
}

static bool backend_is_gone(const struct ws_backend *backend)
{
	return !strcmp(ws_backend_name(backend), "kernel") && !ws_module_loaded();
}

/*
 * In a sweep, a variant that cannot be set up is dropped and the others go on.
 * Its runs stay planned, so the result is cut short.
 */
static int arm(struct experiment *experiment, struct ws_trial *trial)
{
	struct ws_plan *plan = experiment->plan;
	char *context;
	int status;

	if (plan->count == 1)
		return ws_backend_arm(experiment->backend, &trial->config);

	context = ws_printable(ws_sprintf("skipping %s: ", trial->label));
	ws_note_context(context);
	status = ws_backend_arm(experiment->backend, &trial->config);
	ws_note_context(NULL);
	free(context);
	if (!status) {
		trial->armed = true;
		return WS_EXIT_OK;
	}
	if (ws_interrupted() || backend_is_gone(experiment->backend))
		return status;

	trial->dropped = true;
	experiment->drop_status = experiment->drop_status ?: status;
	if (!trial->armed)
		ws_plan_note_skipped(plan, trial);
	return WS_EXIT_OK;
}

static int run_trial(struct experiment *experiment, size_t index, bool warmup)
{
	struct ws_trial *trial = &experiment->plan->trials[index];
	struct ws_record *record;
	int status;

	status = trial->dropped ? WS_EXIT_OK : arm(experiment, trial);
	if (status || trial->dropped)
		return status;
	status = ws_backend_start(experiment->backend);
	if (status)
		return status;
	ws_backend_wait(experiment->backend, WS_FOREVER);
	status = ws_backend_record(experiment->backend, &record);
	if (status)
		return status;
	if (trial->graph_hash && record->graph_hash && record->graph_hash != trial->graph_hash)
		status = ws_complain(WS_EXIT_USAGE,
				     "--graph: this is not the graph that the saved runs marked");
	else if (is_kept(experiment, record, warmup))
		status = keep(experiment, index, record);
	if (!status && !warmup && !was_interrupted(record))
		experiment->finished++;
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
	if (experiment->total > 1)
		ws_progress_clear();
	return status;
}

static int run_and_save(struct experiment *experiment, const char *path)
{
	int status, closed;
	bool cut_short;

	/* Once FILE.partial exists, Ctrl-C must take the orderly way out. */
	ws_catch_interrupts();
	experiment->planned = experiment->plan->count * experiment->plan->runs;
	ws_json_set(experiment->plan->experiment, "planned_runs",
		    ws_json_count(experiment->planned));
	status = ws_saver_open(&experiment->saver, path, experiment->result);
	if (status)
		return status;
	status = run_passes(experiment);

	cut_short = experiment->finished < experiment->planned;
	ws_json_set(experiment->result->json, "cut_short",
		    json_boolean(cut_short || experiment->plan->lacks_variants));
	if (cut_short && experiment->total > 1)
		ws_note("stopped after %zu of %llu runs", experiment->result->nr_runs,
			experiment->planned);
	if (cut_short && !status)
		status = experiment->drop_status ?: WS_EXIT_FAILED;

	/* Give the module back first, as saving to a pipe may wait for a reader. */
	ws_backend_close(experiment->backend);
	experiment->backend = NULL;
	closed = ws_saver_close(experiment->saver, experiment->result);
	return status ?: closed;
}

static int open_backend(struct experiment *experiment, struct ws_plan *plan, const char *name,
			const struct ws_args *args)
{
	int status = ws_backend_open(&experiment->backend, name);
	u64 memory = 0;

	for (size_t i = 0; i < plan->count; i++)
		memory = max_t(u64, memory, plan->trials[i].config.memory);
	if (!status)
		status = ws_args_graph(args, ws_json_string(plan->experiment, "columns"), memory,
				       experiment->backend);
	return status ?: ws_plan_prune(plan, experiment->backend);
}

int ws_plan_run(struct ws_plan *plan, const struct ws_args *args, const char *backend)
{
	struct experiment experiment = { .plan = plan };
	struct ws_view view = { .out = stdout };
	const struct ws_format *format;
	int status, shown;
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
		status = run_and_save(&experiment, ws_args_get(args, &ws_option_output));
	ws_backend_close(experiment.backend);

	view.result = experiment.result;
	view.baseline = baseline;
	shown = view.result->nr_runs ? format->print(&view) : WS_EXIT_FAILED;
	if (shown == WS_EXIT_USAGE && baseline) {
		/* The experiment stopped before the baseline had run. */
		view.baseline = NULL;
		format->print(&view);
	}
	status = status ?: shown ?: ws_result_status(view.result);
	ws_result_free(experiment.result);
	free(baseline);
	return status;
}
