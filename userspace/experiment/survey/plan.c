// SPDX-License-Identifier: GPL-2.0
/* The steps of a survey, and which of them suit this machine and the user's request. */
#include <math.h>
#include <sched.h>

#include "backend/module.h"
#include "experiment/survey/survey.h"
#include "experiments.h"
#include "machine/machine.h"
#include "util/exchange.h"

#define PADDING "How much padding?"
#define WORKQUEUES "split,workqueue,workqueue-unbound"

/* In the order in which they run, the most telling first. ws_step_text() fills in each %. */
static const struct ws_step_row rows[] = {
	{ "shape", "How many workers can your %g use?", WS_ANSWER_QUOTED, 2, WS_STEP_GRAPH,
	  "analyze" },
	{ "check", "Is your queue %q sound?", WS_ANSWER_QUOTED, 6, WS_STEP_QUEUE, "check" },
	{ "own-queue", "How fast is your queue %q?", WS_ANSWER_FIRST, 12, WS_STEP_QUEUE,
	  WS_EXPERIMENT_own_queue, "-L deque=%q,split,chase-lev,abp" },
	{ "own-design", "Which design for your %g?", WS_ANSWER_BEST, 20,
	  WS_STEP_GRAPH | WS_STEP_QUEUES, WS_EXPERIMENT_tiny_tasks },
	{ "own-scaling", "How does your %g scale?", WS_ANSWER_SCALING, 15, WS_STEP_GRAPH,
	  WS_EXPERIMENT_scaling, "-L deque=split,chase-lev -L workers=1..%n" },
	{ "design", "Which design?", WS_ANSWER_BEST, 24, 0, WS_EXPERIMENT_tiny_tasks,
	  "-L workload=fib:30,uts:T3,mark:random:512k" },
	{ "scaling", "Does it scale to all CPUs?", WS_ANSWER_SCALING, 12, 0, WS_EXPERIMENT_scaling,
	  "workload=uts:T1 -L workers=1..%n" },
	{ "steal", "Which steal policy?", WS_ANSWER_BEST, 12, 0, WS_EXPERIMENT_victims },
	{ "overflow", "Which overflow policy?", WS_ANSWER_BEST, 5, 0, WS_EXPERIMENT_overflow,
	  "-L overflow=shared,refill,private" },
	{ "size", "Which size?", WS_ANSWER_BEST, 7, 0, WS_EXPERIMENT_sizes },
	{ "padding", PADDING, WS_ANSWER_QUOTED, 6, WS_STEP_REAL, WS_EXPERIMENT_padding },
	{ "paddings", PADDING, WS_ANSWER_BEST, 4, 0, WS_EXPERIMENT_paddings },
	{ "latency", "Which design has the shortest tail latency?", WS_ANSWER_BEST, 10, 0,
	  WS_EXPERIMENT_serve_tail, "-L deque=all" },
	{ "module", "Is the module as fast as user threads?", WS_ANSWER_FIRST, 7,
	  WS_STEP_REAL | WS_STEP_MODULE, WS_EXPERIMENT_module, "-L backend=kernel,user" },
	{ "workqueues", "Would the kernel's workqueues do?", WS_ANSWER_FIRST, 6,
	  WS_STEP_REAL | WS_STEP_MODULE, WS_EXPERIMENT_short_tasks,
	  "--backend kernel workload=fib:20 -L work=0,1k,10k -L deque=" WORKQUEUES },
	{ "short-tasks", "Which design for short tasks?", WS_ANSWER_BEST, 4,
	  WS_STEP_REAL | WS_STEP_MODELLED, WS_EXPERIMENT_short_tasks,
	  "-L work=0,200 -L workers=1,%c" },
	{ "simulator", "How close is the simulator to real runs?", WS_ANSWER_ERROR, 10,
	  WS_STEP_REAL, WS_EXPERIMENT_simulator },
};

u64 ws_step_share(const struct ws_survey *survey, const struct ws_step *step, u64 left_ns)
{
	u64 weights = step->row->weight;

	for (const struct ws_step *later = step + 1; later < survey->steps + survey->nr_steps;
	     later++)
		weights += ws_step_is_possible(later) ? later->row->weight : 0;
	return left_ns / weights * step->row->weight;
}

/* Why this machine cannot run @row, or NULL. */
static const char *find_obstacle(const struct ws_step_row *row)
{
	struct ws_error error;
	const char *path;

	if (row->traits & WS_STEP_MODULE &&
	    (ws_module_loaded() ? ws_module_check_access(&error) :
				  ws_module_check_load(&path, &error)))
		return ws_phrase("the module cannot be used (%.*s)",
				 (int)strcspn(ws_strip_folders(error.text), ":"), error.text);
	if ((row->answer == WS_ANSWER_ERROR || row->traits & WS_STEP_MODELLED) &&
	    (ws_hosted() || ws_machine_emulated()))
		return "a hosted or emulated machine cannot be calibrated";
	return NULL;
}

static void add_step(struct ws_survey *survey, struct ws_step step)
{
	const struct ws_step_row *row = step.row;
	const char *obstacle = find_obstacle(row);

	step.json = ws_need(json_pack("{ssssss}", "name",
				      step.queue ? ws_phrase("%s-%s", row->name, step.design) :
						   row->name,
				      "question", ws_step_text(survey, &step, row->question),
				      "answer", ws_answer_kinds[row->answer]));
	if (obstacle)
		ws_json_set(step.json, "note", ws_json_text(obstacle));
	ws_json_append(json_object_get(survey->result->json, "survey"), step.json);
	ws_grow(survey->steps, survey->nr_steps);
	survey->steps[survey->nr_steps++] = step;
}

/* Count the CPUs of @config and their cores. Unless they were @given, keep to a cgroup's quota. */
static void choose_cpus(struct ws_survey *survey, const struct ws_topology *topology,
			struct ws_config *config, bool given)
{
	const double quota =
		json_number_value(json_object_get(survey->result->machine, "cpu_quota"));
	const u32 most = quota > 0 && !given ? fmax(quota, 2) : U32_MAX;
	const struct ws_cpu_set all = config->cpus;

	config->cpus = (struct ws_cpu_set){};
	for (const struct ws_cpu *cpu = topology->cpus; cpu < topology->cpus + topology->nr_cpus;
	     cpu++) {
		bool first = true;

		if (!ws_cpu_set_has(&all, cpu->cpu) || survey->cpus == most)
			continue;
		for (const struct ws_cpu *other = topology->cpus; other < cpu; other++)
			first &= !ws_cpu_set_has(&all, other->cpu) ||
				 ws_distance(other, cpu) != WS_SAME_CORE;
		ws_cpu_set_add(&config->cpus, cpu->cpu);
		survey->cpus++;
		survey->cores += first;
	}
	survey->cores = max_t(u32, survey->cores, 2);
	if (given || survey->cpus < ws_cpu_set_count(&all))
		survey->cpu_list = ws_keep(ws_param_text(&ws_params[WS_PARAM_cpus], config));
}

static int measure_machine(struct ws_survey *survey, struct ws_config config)
{
	const struct ws_backend_request request = { .name = survey->backend.machine ? NULL : "user",
						    .machine = survey->backend.machine,
						    .barrier = survey->backend.barrier };
	const bool given = ws_param_given(&ws_params[WS_PARAM_cpus], &config);
	struct ws_backend *backend;
	int status = ws_backend_open(&backend, &request);

	/* The steps have workloads of their own, so this one must not be what is refused. */
	status = status ?: ws_set_parameter(&config, "workload=fib:1");
	status = status ?: ws_backend_prepare(backend, &config);
	if (!status) {
		ws_result_set_model(survey->result, backend->model);
		choose_cpus(survey, &backend->topology, &config, given);
	}
	ws_backend_close(backend);
	if (!status && survey->cpus < 2)
		return ws_complain(WS_EXIT_UNABLE, "nothing is stolen on one CPU; %s",
				   "to survey a simulated machine, add --machine large");

	/* calibrate takes no cpus=, but keeps to the CPUs that it inherits. */
	if (!status && survey->cpu_list && !survey->backend.machine)
		sched_setaffinity(0, sizeof(config.cpus), (const cpu_set_t *)&config.cpus);
	return status;
}

static bool applies(const struct ws_survey *survey, const struct ws_step_row *row)
{
	return !(row->traits & WS_STEP_GRAPH && !survey->backend.graph.path) &&
	       !(row->traits & WS_STEP_QUEUE && !survey->queues.count) &&
	       !(row->traits & WS_STEP_REAL && survey->backend.machine);
}

static bool is_chosen(const struct ws_survey *survey, const struct ws_step_row *row)
{
	for (int i = 0; i < survey->chosen.count; i++)
		if (!strcmp(survey->chosen.words[i], row->name) ||
		    (row->traits & WS_STEP_MODELLED &&
		     !strcmp(survey->chosen.words[i], row[1].name)))
			return true;
	return !survey->chosen.count;
}

static int check_chosen(const struct ws_survey *survey, const char *name)
{
	char *names __free(free) = NULL;

	for (const struct ws_step_row *row = rows; row < rows + ARRAY_SIZE(rows); row++) {
		if (!applies(survey, row))
			continue;
		if (!strcmp(name, row->name))
			return WS_EXIT_OK;
		ws_append(&names, ", ", "%s", row->name);
	}
	return ws_complain(WS_EXIT_USAGE, "--step %s: must be one of %s", name, names);
}

int ws_survey_plan(struct ws_survey *survey, const struct ws_config *config)
{
	int status;

	survey->result = ws_result_new();
	ws_json_set(survey->result->json, "survey", json_array());
	status = measure_machine(survey, *config);
	for (int i = 0; !status && i < survey->chosen.count; i++)
		status = check_chosen(survey, survey->chosen.words[i]);
	for (const struct ws_step_row *row = rows; !status && row < rows + ARRAY_SIZE(rows);
	     row++) {
		struct ws_span rest = ws_span_of(survey->designs ?: ""), design;

		if (!applies(survey, row) || !is_chosen(survey, row))
			continue;
		if (!(row->traits & WS_STEP_QUEUE)) {
			add_step(survey, (struct ws_step){ row });
			continue;
		}
		for (int i = 0; i < survey->queues.count && ws_span_next(&rest, ',', &design); i++)
			add_step(survey, (struct ws_step){ row, survey->queues.words[i],
							   ws_phrase("%.*s", (int)design.length,
								     design.at) });
	}
	return status;
}

void ws_survey_free(struct ws_survey *survey)
{
	ws_words_free(&survey->queues);
	ws_words_free(&survey->chosen);
	ws_words_free(&survey->parameters);
	ws_result_free(survey->result);
	free(survey->steps);
}
