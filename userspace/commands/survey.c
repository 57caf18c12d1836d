// SPDX-License-Identifier: GPL-2.0
/* wsbench survey: answer the usual questions for this machine, on one page. */
#include "commands/table.h"
#include "experiment/survey/survey.h"
#include "util/file.h"
#include "view/page/page.h"

#define DEFAULT_MINUTES "10"
#define MOST_MINUTES 1440

WS_OWN_OPTION(minutes, "minutes", 0, "N",
	      "the most time to take, such as 0.5 or 60 (default: " DEFAULT_MINUTES ")");
WS_OWN_OPTION(dry_run, "dry-run", 0, NULL, "print the plan, and run nothing");
WS_OWN_OPTION(step, "step", 0, "NAME", "run only this step of the plan; may be repeated");
WS_OWN_OPTION(page, "output", 'o', "FILE",
	      "the page, X.html; the runs go to X.json (default: report.html)");

static const char *format_minutes(u64 ns)
{
	const u64 seconds = DIV_ROUND_UP(ns, NSEC_PER_SEC);

	return ws_phrase("%llu:%02llu", seconds / 60, seconds % 60);
}

static void show_progress(const struct ws_survey *survey, const struct ws_step *step, u64 left_ns)
{
	ws_note("step %td of %zu, at most %s left: %s", step - survey->steps + 1, survey->nr_steps,
		format_minutes(left_ns), ws_json_string(step->json, "question"));
}

static void print_plan(const struct ws_survey *survey)
{
	u64 left_ns = survey->budget_ns;

	ws_print_folded(stdout, 0, "%zu steps on %u%s CPUs, in at most %s. %s", survey->nr_steps,
			survey->cpus, survey->backend.machine ? " simulated" : "",
			format_minutes(left_ns),
			"Each workload is cut to fit, and N runs fill the time.");
	for (struct ws_step *step = survey->steps; step < survey->steps + survey->nr_steps;
	     step++) {
		const u64 share_ns = ws_step_is_possible(step) ?
					     ws_step_share(survey, step, left_ns) :
					     0;
		struct ws_words line = {};

		left_ns -= share_ns;
		printf("\n%5s  %s: %s\n", share_ns ? format_minutes(share_ns) : "-",
		       step->row->name, ws_json_string(step->json, "question"));
		step->scale = ws_most_scale(survey, step);
		if (!ws_step_is_possible(step)) {
			ws_print_folded(stdout, 7, "       Left out: %s.",
					ws_json_string(step->json, "note"));
		} else if (step->row->answer == WS_ANSWER_ERROR) {
			puts("       wsbench calibrate, and then the step above on that model");
		} else {
			line = ws_step_command(survey, step, share_ns, survey->backend.machine);
			printf("       %s\n", ws_public_command(line.words));
		}
		ws_words_free(&line);
	}
}

/* Each step opens the user's files anew, and a pipe would be empty the second time. */
static int check_input(const char *path)
{
	struct stat file = {};

	if (!path)
		return WS_EXIT_OK;
	if (strcmp(path, "-") != 0 && (stat(path, &file) || access(path, R_OK)))
		return ws_complain(WS_EXIT_USAGE, "%s: %m", path);
	if (!S_ISREG(file.st_mode))
		return ws_complain(WS_EXIT_USAGE,
				   "%s: a survey reads it often, so it must be a file", path);
	ws_input_protect(path);
	return WS_EXIT_OK;
}

static int read_parameters(struct ws_survey *survey, const struct ws_args *args,
			   struct ws_config *config)
{
	const u64 known = BIT_ULL(WS_PARAM_cpus) | BIT_ULL(WS_PARAM_memory) |
			  BIT_ULL(WS_PARAM_timeout_ms) | BIT_ULL(WS_PARAM_seed);

	ws_config_init(config);
	for (char **word = args->operands; *word; word++) {
		if (ws_set_parameter(config, *word))
			return WS_EXIT_USAGE;
		if (config->given & ~known)
			return ws_complain(
				WS_EXIT_USAGE,
				"%s: survey takes only cpus, memory, timeout_ms and seed", *word);
		if (strncasecmp(*word, "cpus=", strlen("cpus=")))
			ws_words_add(&survey->parameters, "%s", *word);
	}
	return WS_EXIT_OK;
}

static int read_request(struct ws_survey *survey, const struct ws_args *args)
{
	const char *minutes = ws_args_get(args, &minutes_option) ?: DEFAULT_MINUTES, *word;
	char *end, *flags = NULL, *designs = NULL;
	const double count = strtod(minutes, &end);
	int status;

	if (*end || !(count > 0 && count <= MOST_MINUTES))
		return ws_complain(WS_EXIT_USAGE, "--minutes %s: must be above 0, and at most %d",
				   minutes, MOST_MINUTES);
	survey->budget_ns = count * 60 * NSEC_PER_SEC;
	if (survey->backend.barrier && !survey->backend.machine)
		return ws_complain(WS_EXIT_USAGE, "--barrier needs --machine");
	if ((survey->root || survey->backend.graph.columns) && !survey->backend.graph.path)
		return ws_complain(WS_EXIT_USAGE, "--root and --columns need --graph");
	if (survey->backend.machine && !access(survey->backend.machine, F_OK) &&
	    strchr(survey->backend.machine, '/') && check_input(survey->backend.machine))
		return WS_EXIT_USAGE;

	status = check_input(survey->backend.graph.path);
	for (int i = 0; !status && (word = ws_args_nth(args, &ws_option_queue, i)); i++) {
		status = check_input(word);
		ws_words_add(&survey->queues, "%s", word);
	}
	for (int i = 0; (word = ws_args_nth(args, &ws_option_queue_flags, i)); i++)
		ws_append(&flags, " ", "%s", word);
	for (int i = 0; (word = ws_args_nth(args, &step_option, i)); i++)
		ws_words_add(&survey->chosen, "%s", word);
	status = status ?: ws_args_queues(args, &designs);
	survey->queue_flags = ws_keep(flags);
	survey->designs = ws_keep(designs);
	return status;
}

/* Both files are opened first, so that a bad path costs no time. */
static int run_and_save(struct ws_survey *survey, const char *path, const char *json_path)
{
	const struct ws_page_source source = { survey->result, json_path };
	struct ws_atomic_file page;
	struct ws_saver saver;
	int status, saved;

	ws_catch_interrupts();
	status = ws_atomic_file_open(&page, path, 0666);
	if (status)
		return status;
	saved = ws_saver_open(&saver, json_path, survey->result);
	status = saved ?: ws_survey_run(survey, &saver);
	if (saved || status == WS_EXIT_USAGE) {
		/* Without its steps the result is empty, and so replaces no earlier one. */
		json_object_del(survey->result->json, "survey");
		ws_atomic_file_discard(&page);
		ws_saver_close(&saver, survey->result);
		return status;
	}

	ws_json_set(survey->result->json, "cut_short", json_boolean(ws_interrupted()));
	saved = ws_saver_close(&saver, survey->result);
	ws_print_page(page.out, &source, 1, NULL);
	if (ws_atomic_file_commit(&page))
		saved = WS_EXIT_UNABLE;
	ws_print_answers(stdout, WS_PLAIN, survey->result);
	if (!saved)
		ws_note("the page is %s, and its runs are in %s", path, json_path);
	return saved ?: status;
}

static int survey_command(const struct ws_args *args)
{
	const char *path = ws_args_get(args, &page_option) ?: ws_guest_output("report.html");
	const char *suffix = strrchr(path, '.') ?: "";
	struct ws_survey survey = {
		.backend = ws_args_backend(args, 0),
		.root = ws_args_get(args, &ws_option_root),
		.began_ns = ws_now_ns(),
		.progress = show_progress,
	};
	struct ws_config config;
	int status;

	if (strcasecmp(suffix, ".html") && strcasecmp(suffix, ".htm"))
		return ws_complain(WS_EXIT_USAGE, "-o %s: the name must end in .html", path);
	status = read_parameters(&survey, args, &config) ?: read_request(&survey, args);
	status = status ?: ws_survey_plan(&survey, &config);
	if (!status && ws_args_get(args, &dry_run_option))
		print_plan(&survey);
	else if (!status)
		status = run_and_save(&survey, path,
				      ws_phrase("%.*s.json", (int)(suffix - path), path));
	ws_survey_free(&survey);
	return status;
}

const struct ws_command ws_survey_command = {
	.name = "survey",
	.operands = { "[cpus=LIST] [memory=N] [timeout_ms=N] [seed=N]", 0, INT_MAX },
	.summary = "find the design, size, padding and policies for this machine, on one page",
	.details = "It uses every CPU, so run it while the machine is otherwise idle.\n"
		   "Ctrl-C still gives a page. Try: wsbench survey -o report.html",
	.options = { &minutes_option, &dry_run_option, &step_option, &page_option,
		     &ws_option_machine, &ws_option_barrier, &ws_option_queue,
		     &ws_option_queue_flags, &ws_option_graph, &ws_option_tasks, &ws_option_columns,
		     &ws_option_root },
	.run = survey_command,
};
