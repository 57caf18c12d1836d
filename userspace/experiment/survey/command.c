// SPDX-License-Identifier: GPL-2.0
/* The command of a survey's step: an experiment of bench/experiments, fitted to this machine. */
#include "base/topology.h"
#include "experiment/survey/survey.h"
#include "util/real.h"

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

/* The count that a workload's argument or key has at @text, or 0. */
static u64 count_at(const char *text)
{
	u64 count;

	return ws_parse_count((struct ws_span){ text, strcspn(text, ":") }, &count) ? count : 0;
}

/* Add the workload @shape to the *@list, with about 2^@scale times as many tasks. */
static void add_scaled(char **list, const char *shape, int scale, u32 cpus)
{
	const char *number = shape + strcspn(shape, "0123456789"), *rest = strchrnul(number, ':');
	const char *rate = strstr(rest, ":rate="), *unit = " kM";
	const int stem = number - shape;
	u64 count = count_at(number);

	/* The larger published trees take seconds. Each level of a fixed tree quadruples it. */
	if (!strncmp(shape, "uts:", 4)) {
		if (scale < 0)
			ws_append(list, ",", "uts:fixed:d=%d", 10 + (scale - 1) / 2);
		else
			ws_append(list, ",", "%s", shape);
		return;
	}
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
		ws_append(list, "", ":rate=%llu",
			  count_at(strchr(rate, '=') + 1) * min_t(u32, cpus, SERVING_CPUS) /
				  SERVING_CPUS);
	}
	ws_append(list, "", "%s", rest);
}

const char *ws_step_text(const struct ws_survey *survey, const struct ws_step *step,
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
		/* If only the largest queue held all its tasks, that one would always win. */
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
	read_words(words, ws_step_text(survey, step, step->row->changes ?: ""));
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
