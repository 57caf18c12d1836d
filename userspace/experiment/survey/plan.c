// SPDX-License-Identifier: GPL-2.0
/* The steps of a survey: experiments of bench/experiments, fitted to the machine at hand. */
#include <sched.h>

#include "backend/module.h"
#include "experiment/survey/survey.h"
#include "experiments.h"
#include "machine/machine.h"
#include "util/exchange.h"
#include "util/file.h"
#include "util/real.h"

#define PADDING "How much padding?"
#define WORKQUEUES "split,workqueue,workqueue-unbound"

/*
 * In the order in which they run, the most telling first. %q stands for the user's queue, %g for
 * "graph" or "program", %n for the number of CPUs and %c for that of cores.
 */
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
	  WS_STEP_REAL | WS_STEP_MODELLED, WS_EXPERIMENT_short_tasks, "-L workers=1,%c" },
	{ "simulator", "How far can the simulator be trusted here?", WS_ANSWER_ERROR, 10,
	  WS_STEP_REAL, WS_EXPERIMENT_simulator },
};

/* The workloads of bench/experiments suit two real CPUs, and serve's rate suits this many. */
#define USUAL_CPUS 2
#define SERVING_CPUS 64

/* FIFO designs hold a whole level of a tree, so larger ones would outgrow the default memory. */
#define MOST_SCALE 5

/* At the least scale a worker still has thousands of tasks, or hundreds in a simulation. */
#define REAL_SCALES 8
#define SIMULATED_SCALES 12

/* A flat workload is all in memory at once. Fewer items than this would give no percentile. */
#define MOST_FLAT_SCALE 2
#define FEWEST_ITEMS 256

int ws_most_scale(const struct ws_survey *survey, const struct ws_step *step)
{
	if (step->row->traits & (WS_STEP_GRAPH | WS_STEP_MODELLED))
		return 0;
	return min_t(int, fls64(survey->cpus / USUAL_CPUS) - 1, MOST_SCALE);
}

int ws_least_scale(const struct ws_survey *survey, const struct ws_step *step)
{
	const int scales = survey->backend.machine ? SIMULATED_SCALES : REAL_SCALES;

	if (step->row->traits & WS_STEP_GRAPH)
		return 0;
	return min_t(int, fls64(survey->cpus / USUAL_CPUS) - 1 - scales,
		     ws_most_scale(survey, step));
}

/* Add the workload @shape to the *@list, with about 2^@scale times as many tasks. */
static void add_scaled(char **list, const char *shape, int scale, u32 cpus)
{
	const char *number = shape + strcspn(shape, "0123456789"), *rest = strchrnul(number, ':');
	const char *rate = strstr(rest, ":rate="), *unit = " kM";
	const int stem = number - shape;
	u64 count = 0, per_second = 0;

	/* The larger published trees take seconds. Each level of a fixed tree quadruples it. */
	if (!strncmp(shape, "uts:", 4)) {
		if (scale < 0)
			ws_append(list, ",", "uts:fixed:d=%d", 10 + (scale - 1) / 2);
		else
			ws_append(list, ",", "%s", shape);
		return;
	}
	if (!ws_parse_count((struct ws_span){ number, rest - number }, &count))
		ws_need(NULL);
	if (!strncmp(shape, "fib:", stem))
		count = fmax(ws_real(count) + round(scale / log2(1.618)), 8);
	else if (!strncmp(shape, "queens:", stem))
		count = fmax(ws_real(count) + round(scale / log2(5)), 6);
	else
		count = fmax(ldexp(ws_real(count), min_t(int, scale, MOST_FLAT_SCALE)),
			     FEWEST_ITEMS);
	while (unit[1] && count % 1024 == 0) {
		count /= 1024;
		unit++;
	}
	ws_append(list, ",", "%.*s%llu%.*s", stem, shape, count, *unit != ' ', unit);

	/* Keep the load on each worker, as far as one producer can. */
	if (rate) {
		rest = strchrnul(rate + 1, ':');
		rate += strlen(":rate=");
		if (!ws_parse_count((struct ws_span){ rate, rest - rate }, &per_second))
			ws_need(NULL);
		ws_append(list, "", ":rate=%llu",
			  per_second * min_t(u32, cpus, SERVING_CPUS) / SERVING_CPUS);
	}
	ws_append(list, "", "%s", rest);
}

static const char *fill_in(const struct ws_survey *survey, const struct ws_step *step,
			   const char *text)
{
	char *whole = NULL;

	for (const char *at = text; *at; at++) {
		if (*at != '%')
			ws_append(&whole, "", "%c", *at);
		else if (*++at == 'q')
			ws_append(&whole, "", "%s", step->design);
		else if (*at == 'g')
			ws_append(&whole, "",
				  survey->backend.graph.has_tasks ? "program" : "graph");
		else
			ws_append(&whole, "", "%u", *at == 'c' ? survey->cores : survey->cpus);
	}
	return ws_keep(whole) ?: "";
}

/* Put each NAME=VALUE, -L NAME=A,B and --OPTION VALUE of @text in @words, under its name. */
static void read_words(json_t *words, const char *text)
{
	char *copy __free(free) = ws_need(strdup(text)), *rest = copy, *word;

	while ((word = strtok_r(rest, " ", &rest))) {
		const char *value = *word == '-' ? strtok_r(rest, " ", &rest) ?: "" : "";
		const char *name = strcmp(word, "-L") ? word : value;

		ws_json_set(words, ws_phrase("%.*s", (int)strcspn(name, "="), name),
			    json_sprintf("%s %s", word, value));
	}
}

static void scale_workloads(json_t *words, int scale, u32 cpus)
{
	char *copy __free(free) = ws_need(strdup(ws_json_string(words, "workload")));
	char *list __free(free) = NULL, *rest = strchr(copy, '='), *shape;

	*rest++ = '\0';
	while ((shape = strtok_r(rest, ", ", &rest))) {
		/* If only the largest queue could hold all of its tasks, that would win by design. */
		const bool must_overflow = !strncmp(shape, "wide:", 5) &&
					   strchr(ws_json_string(words, "size") ?: "", ',');

		add_scaled(&list, shape, must_overflow ? max_t(int, scale, -1) : scale, cpus);
	}
	ws_json_set(words, "workload", json_sprintf("%s=%s", copy, list));
}

static void add_option(struct ws_words *line, const char *option, const char *value)
{
	if (value) {
		ws_words_add(line, "%s", option);
		ws_words_add(line, "%s", value);
	}
}

static void add_sweep(struct ws_words *line, const struct ws_survey *survey,
		      const struct ws_step *step, const char *machine)
{
	static const char *const replaced[] = { "run",	     "workers",	   "-r",
						"--machine", "--baseline", "--queue" };
	json_auto_t *words = ws_need(json_object());
	const char *name;
	json_t *word;

	read_words(words, step->row->command);
	for (size_t i = 0; i < ARRAY_SIZE(replaced); i++)
		json_object_del(words, replaced[i]);
	read_words(words, fill_in(survey, step, step->row->changes ?: ""));
	if (step->row->traits & WS_STEP_GRAPH)
		json_object_del(words, "workload");
	else
		scale_workloads(words, step->scale, survey->cpus);

	ws_words_add(line, "run");
	add_option(line, "--machine", machine);
	add_option(line, "--barrier", survey->backend.barrier);
	if (!machine && !(step->row->traits & WS_STEP_MODULE))
		ws_words_split(line, "--backend user");
	json_object_foreach(words, name, word)
		ws_words_split(line, json_string_value(word));
	if (step->row->traits & WS_STEP_GRAPH && !survey->backend.graph.has_tasks)
		ws_words_add(line, "chunking=fanout");

	ws_words_extend(line, survey->parameters.words);

	/* The CPUs of a calibrated machine have numbers of their own. */
	if (survey->cpu_list && machine == survey->backend.machine)
		ws_words_add(line, "cpus=%s", survey->cpu_list);
	add_option(line, "-r", step->runs ? ws_phrase("%llu", step->runs) : "N");
}

/* A machine has up to this many kinds of pair for wsbench pad to time. */
static u64 count_distances(const struct ws_survey *survey)
{
	return min_t(u64, fls64(survey->cpus) - 1, WS_NR_DISTANCES);
}

struct ws_words ws_step_command(const struct ws_survey *survey, const struct ws_step *step,
				u64 budget_ns, const char *machine)
{
	const struct ws_graph_request *graph = &survey->backend.graph;
	const u32 traits = step->row->traits;
	struct ws_words line = {};

	if (ws_step_is_sweep(step))
		add_sweep(&line, survey, step, machine);
	else
		ws_words_split(&line, step->row->command);
	if (traits & WS_STEP_GRAPH) {
		if (graph->has_tasks || ws_step_is_sweep(step))
			ws_words_add(&line, graph->has_tasks ? "--tasks" : "--graph");
		ws_words_add(&line, "%s%s", *graph->path == '-' ? "./" : "", graph->path);
		add_option(&line, "--columns", graph->columns);
		add_option(&line, "--root", survey->root);
	}
	for (int i = 0; i < survey->queues.count; i++)
		if (survey->queues.words[i] == step->queue || traits & WS_STEP_QUEUES)
			add_option(&line, "--queue", survey->queues.words[i]);
	if (ws_step_has_queue(survey, step))
		add_option(&line, "--queue-flags", survey->queue_flags);

	if (!strcmp(line.words[0], "check"))
		ws_words_add(&line, "timeout_ms=%llu", max_t(u64, budget_ns / NSEC_PER_MSEC, 1000));
	if (!strcmp(line.words[0], "pad")) {
		ws_words_split(&line, "--backend user --seconds");
		ws_words_add(&line, "%llu",
			     min_t(u64, budget_ns / NSEC_PER_SEC / count_distances(survey) ?: 1,
				   20));
		if (survey->cpu_list)
			ws_words_add(&line, "cpus=%s", survey->cpu_list);
	}
	return line;
}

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
		return ws_phrase("the module cannot be used (%.*s)", (int)strcspn(error.text, ":"),
				 error.text);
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
				      "question", fill_in(survey, &step, row->question), "answer",
				      ws_answer_kinds[row->answer]));
	if (obstacle)
		ws_json_set(step.json, "note", ws_json_text(obstacle));
	ws_json_append(json_object_get(survey->result->json, "survey"), step.json);
	ws_grow(survey->steps, survey->nr_steps);
	survey->steps[survey->nr_steps++] = step;
}

/* Count the CPUs of @config and their cores. Under a cgroup's quota, drop those beyond it. */
static void choose_cpus(struct ws_survey *survey, const struct ws_topology *topology,
			struct ws_config *config)
{
	const double quota =
		json_number_value(json_object_get(survey->result->machine, "cpu_quota"));
	const bool given = ws_param_given(&ws_params[WS_PARAM_cpus], config);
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
	struct ws_backend *backend;
	int status = ws_backend_open(&backend, &request);

	/* The steps have workloads of their own, so this one must not be what is refused. */
	status = status ?: ws_set_parameter(&config, "workload=fib:1");
	status = status ?: ws_backend_prepare(backend, &config);
	if (!status) {
		ws_result_set_model(survey->result, backend->model);
		choose_cpus(survey, &backend->topology, &config);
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
