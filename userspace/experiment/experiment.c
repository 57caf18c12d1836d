// SPDX-License-Identifier: GPL-2.0
/*
 * Running a plan. Each pass runs every variant once, in a new order, so that a
 * machine that drifts favours none, and stopping early leaves a fair sample.
 */
#include "backend/ops.h"
#include "custom/queue.h"
#include "report/derived.h"
#include "stats/analysis.h"
#include "stats/compare.h"
#include "stats/tasks.h"
#include "experiment/experiment.h"
#include "util/process.h"
#include "util/json.h"

struct experiment {
	const struct ws_experiment_request *request;
	struct ws_plan *plan;
	struct ws_backend *backend; /* the first variant's, which read the graph */
	struct ws_backend *other;   /* NULL unless some variant has another */
	struct ws_result *result;
	struct ws_saver saver;
	struct ws_depths depths; /* of the graph, from @root */
	u64 root;
	u64 done;
	u64 total;
	u64 planned;	 /* runs, not counting warm-ups */
	u64 finished;	 /* how many of the planned runs have ended */
	int drop_status; /* the exit status for the first variant that could not be set up */
};

static bool was_interrupted(const struct ws_record *record)
{
	return record->verdict == WS_VERDICT_ABORTED && ws_interrupted();
}

/*
 * Whether the run belongs in the result. A failed run always does, even a warm-up. A run
 * that Ctrl-C cut short does only if it is the experiment's only run.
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

/* Add what the shape of the marked graph allows. It is measured once for each root. */
static int add_bound(struct experiment *experiment, const struct ws_record *record, json_t *run)
{
	const struct ws_graph *graph = experiment->backend->graph;
	struct ws_depths *depths = &experiment->depths;

	if (!graph || !record->graph_hash)
		return WS_EXIT_OK;
	if (experiment->backend->graph_is_partial && record->config.root == WS_UNKNOWN) {
		/* A bound on a part of the heap would pass for a bound on the heap. */
		ws_json_set(run, ws_caveats[WS_CAVEAT_UNACCOUNTED].name, json_true());
		return WS_EXIT_OK;
	}
	if (!depths->firsts || experiment->root != record->config.root) {
		ws_depths_free(depths);
		experiment->root = record->config.root;
		if (ws_depths_measure(depths, graph, experiment->root))
			return WS_EXIT_USAGE;
		ws_depths_forget_paths(depths);
	}
	ws_json_set(run, "graph_depth", ws_json_count(depths->depth));
	ws_json_set(run, "speedup_bound", json_real(ws_speed_up_bound(depths, record->nr_workers)));
	return WS_EXIT_OK;
}

/* Add what the tasks' dependences allow. It is worked out once for each variant. */
static void add_task_bounds(struct ws_planned_variant *variant, const struct ws_record *record,
			    json_t *run)
{
	if (!variant->task_bounds)
		variant->task_bounds = ws_describe_task_run(&record->config,
							    variant->backend->graph);
	json_object_update(run, variant->task_bounds);
}

static int keep(struct experiment *experiment, size_t index, const struct ws_record *record,
		json_t *description)
{
	struct ws_planned_variant *variant = &experiment->plan->variants[index];
	int status = WS_EXIT_OK;
	struct ws_outcome *run;
	bool known;

	/* The run is kept even if there is no memory to measure its graph. */
	if (record->flags & WS_RECORD_SYNTHETIC)
		add_task_bounds(variant, record, description);
	else
		status = add_bound(experiment, record, description);
	run = ws_result_add_with(experiment->result, ws_backend_name(variant->backend), record,
				 json_incref(description));
	ws_outcome_add_key(run, "variant", json_integer(index));
	if (variant->copy)
		ws_outcome_add_key(run, "copy", json_integer(variant->copy));
	known = record->total.preemptions != WS_UNKNOWN || ws_disturbed(run);
	ws_outcome_add_key(run, "disturbed", known ? json_boolean(ws_disturbed(run)) : json_null());
	return ws_saver_append(&experiment->saver, run) ?: status;
}

/* In a sweep, drop a variant that cannot run, and go on with the others. */
static int drop(struct experiment *experiment, struct ws_planned_variant *variant, int status)
{
	const bool unloaded = ws_backend_is_module(variant->backend) && !ws_module_loaded();

	if (experiment->plan->count == 1 || ws_interrupted() || unloaded)
		return status;

	/* Its runs still count as planned, so the result is marked cut short. */
	variant->dropped = true;
	experiment->drop_status = experiment->drop_status ?: status;
	if (!variant->armed)
		ws_plan_note_skipped(experiment->plan, variant);
	return WS_EXIT_OK;
}

/*
 * Make one run of @variant. If that is dropped, *@record stays NULL. Where any design is a user's
 * own, every run is made in a child process, so that all designs are treated alike.
 */
static int make_run(struct experiment *experiment, struct ws_planned_variant *variant,
		    struct ws_record **record, json_t **description)
{
	struct ws_backend *backend = variant->backend;
	const bool isolated = ws_custom_has_files() && !ws_backend_is_module(backend);
	char *context __free(free) = ws_printable(ws_sprintf("skipping %s: ", variant->label));
	int status;

	ws_note_context(experiment->plan->count > 1 ? context : NULL);
	status = isolated ?
			 ws_backend_run_isolated(backend, &variant->config, record, description) :
			 ws_backend_arm(backend, &variant->config);
	ws_note_context(NULL);
	if (status)
		return drop(experiment, variant, status);
	variant->armed = true;
	if (isolated)
		return WS_EXIT_OK;

	status = ws_backend_finish(backend, record);
	if (!status)
		*description = ws_backend_describe_run(backend);
	return status;
}

static int refuse_graph(const struct ws_graph *graph)
{
	if (graph->has_costs)
		return ws_complain(WS_EXIT_USAGE, "--tasks: these are not the saved runs' tasks");
	return ws_complain(WS_EXIT_USAGE,
			   "--graph: this is not the graph that the saved runs marked%s",
			   graph->nr_roots ?
				   "; another release may have read the dump differently" :
				   "");
}

static int run_variant(struct experiment *experiment, size_t index, bool warmup)
{
	struct ws_planned_variant *variant = &experiment->plan->variants[index];
	struct ws_record *record = NULL;
	json_auto_t *description = NULL;
	int status;

	status = variant->dropped ? WS_EXIT_OK :
				    make_run(experiment, variant, &record, &description);
	if (status || !record)
		return status;
	if (variant->graph_hash && record->graph_hash && record->graph_hash != variant->graph_hash)
		status = refuse_graph(experiment->backend->graph);
	else if (is_kept(experiment, record, warmup))
		status = keep(experiment, index, record, description);
	if (!status && !warmup && !was_interrupted(record))
		experiment->finished++;
	ws_record_free(record);
	return status;
}

static int run_passes(struct experiment *experiment)
{
	const struct ws_plan *plan = experiment->plan;
	size_t *order __free(free) = ws_need(calloc(plan->count, sizeof(*order)));
	u64 seed = plan->variants[0].config.seed, began = ws_now_ns();
	int status = WS_EXIT_OK;

	experiment->total = plan->count * (plan->warmup + plan->runs);
	for (; experiment->done < experiment->total && !status && !ws_interrupted();
	     experiment->done++) {
		const u64 pass = experiment->done / plan->count;
		const bool warmup = pass < plan->warmup;
		const size_t turn = experiment->done % plan->count;

		if (!turn)
			ws_shuffle(order, plan->count, &seed);
		experiment->request->progress(experiment->done, experiment->total,
					      ws_now_ns() - began,
					      warmup ? "warming up" :
						       plan->variants[order[turn]].label);
		experiment->backend->repeat = warmup ? 0 : pass - plan->warmup;
		status = run_variant(experiment, order[turn], warmup);
	}
	experiment->request->progress(experiment->done, experiment->total, ws_now_ns() - began,
				      NULL);
	return status;
}

static void close_backends(struct experiment *experiment)
{
	ws_backend_close(experiment->other);
	ws_backend_close(experiment->backend);
	experiment->other = NULL;
	experiment->backend = NULL;
}

static int run_and_save(struct experiment *experiment)
{
	int status, closed;
	bool cut_short;

	/* Catch Ctrl-C before FILE.partial exists, so that an interrupt always saves the result. */
	ws_catch_interrupts();
	experiment->planned = experiment->plan->count * experiment->plan->runs;
	ws_json_set(experiment->plan->experiment, "planned_runs",
		    ws_json_count(experiment->planned));
	status = ws_saver_open(&experiment->saver, experiment->request->output, experiment->result);
	if (status)
		return ws_saver_close(&experiment->saver, experiment->result) ?: status;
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
	close_backends(experiment);
	closed = ws_saver_close(&experiment->saver, experiment->result);
	return status ?: closed;
}

static int open_first_backend(struct experiment *experiment)
{
	struct ws_backend_request request = experiment->request->backend;
	struct ws_graph_request *graph = &request.graph;
	struct ws_plan *plan = experiment->plan;

	/* A replay reads its graph from the same columns as the saved experiment did. */
	graph->columns = graph->columns ?: ws_json_string(plan->experiment, "columns");
	graph->memory = 0;
	for (size_t i = 0; i < plan->count; i++)
		graph->memory = max_t(u64, graph->memory, plan->variants[i].config.memory);
	request.name = plan->variants[0].backend_name ?: request.name;
	return ws_backend_open(&experiment->backend, &request);
}

/* The graph is copied, because its file may be a pipe. */
static int open_other_backend(struct experiment *experiment, const char *name)
{
	const struct ws_graph *graph = experiment->backend->graph;
	int status;

	if (experiment->other || experiment->backend->model || !strcasecmp(name, "sim"))
		return ws_complain(WS_EXIT_USAGE,
				   "only kernel and user can share an experiment; add --backend");
	status = ws_backend_open(&experiment->other, &(struct ws_backend_request){ name });
	if (status || !graph)
		return status;
	return ws_backend_set_graph(experiment->other,
				    memcpy(ws_need(malloc(graph->bytes)), graph, graph->bytes),
				    experiment->backend->graph_is_partial);
}

/*
 * Under taskset the two backends have different CPUs by default. Give both those of user threads.
 */
static void share_cpus(struct experiment *experiment, struct ws_config *config)
{
	const struct ws_param *cpus = &ws_params[WS_PARAM_cpus];
	const struct ws_backend *user = ws_backend_is_module(experiment->backend) ?
						experiment->other :
						experiment->backend;

	if (!ws_param_given(cpus, config))
		ws_add_default_cpus(&config->cpus, &user->topology);
	config->given |= ws_param_bit(cpus);
}

static bool is_called(const struct ws_backend *backend, const char *name)
{
	return backend && (!name || !strcasecmp(name, ws_backend_name(backend)));
}

static int open_backends(struct experiment *experiment)
{
	struct ws_plan *plan = experiment->plan;
	int status = open_first_backend(experiment);

	for (size_t i = 0; !status && i < plan->count; i++) {
		const char *name = plan->variants[i].backend_name;
		const bool on_first = is_called(experiment->backend, name);

		if (!on_first && !is_called(experiment->other, name))
			status = open_other_backend(experiment, name);
		plan->variants[i].backend = on_first ? experiment->backend : experiment->other;
	}
	for (size_t i = 0; !status && experiment->other && i < plan->count; i++)
		share_cpus(experiment, &plan->variants[i].config);
	return status;
}

/* A simulated machine starts every run in the same state, so it needs no warm-up. */
static void note_model(struct experiment *experiment)
{
	json_t *model = experiment->backend->model;

	if (!model)
		return;
	ws_result_set_model(experiment->result, model);
	if (experiment->request->warmup == WS_UNKNOWN) {
		experiment->plan->warmup = 0;
		ws_json_set(experiment->plan->experiment, "warmup", json_integer(0));
	}
}

int ws_plan_run(struct ws_plan *plan, const struct ws_experiment_request *request,
		struct ws_result **result)
{
	struct experiment experiment = { .request = request, .plan = plan };
	int status;

	experiment.result = ws_result_new();
	ws_json_set(experiment.result->json, "experiment", json_incref(plan->experiment));

	status = open_backends(&experiment) ?: ws_plan_prune(plan);
	for (size_t i = 0; !status && i < plan->count; i++) {
		struct ws_config resolved = plan->variants[i].config;

		status = ws_backend_prepare(plan->variants[i].backend, &resolved);
	}
	if (!status && request->baseline)
		status = ws_plan_check_baseline(plan, request->baseline);
	if (!status) {
		note_model(&experiment);
		status = run_and_save(&experiment);
	}
	close_backends(&experiment);
	ws_depths_free(&experiment.depths);
	*result = experiment.result;
	return status;
}
