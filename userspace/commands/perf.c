// SPDX-License-Identifier: GPL-2.0
/* wsbench perf: one run under the real perf, which is enabled only while the workers are. */
#include <getopt.h>

#include "commands/table.h"
#include "experiment/perf/watch.h"

WS_OWN_OPTION(on, "on", 0, "WHAT",
	      "threads (the default), or cpus: all that runs on the workers' CPUs");
WS_OWN_OPTION(module, "module", 0, "FILE",
	      "the wsbench.ko that is loaded, if it is neither here nor installed");
WS_OWN_OPTION(patience, "patience", 0, "SECONDS",
	      "how long to wait for perf to answer or to finish (30)");

/* What getopt_long() returns for a word that is no option, and for long names with no letter. */
enum {
	OPERAND = 1,
	CONTROL,
	ENDS_EARLY,
};

/* Every letter that takes a value is here, or its value would be read as more letters. */
static const char stat_letters[] = "-:ab:C:D:e:G:I:M:o:p:r:t:x:";
static const char record_letters[] = "-:ac:C:D:e:F:G:I::j:k:m:o:p:r:S::t:u:z::";

static const struct option long_names[] = { { "all-cpus", no_argument, NULL, 'a' },
					    { "compression-level", optional_argument, NULL, 'z' },
					    { "control", required_argument, NULL, CONTROL },
					    { "cpu", required_argument, NULL, 'C' },
					    { "delay", required_argument, NULL, 'D' },
					    { "interval-count", required_argument, NULL,
					      ENDS_EARLY },
					    { "output", required_argument, NULL, 'o' },
					    { "repeat", required_argument, NULL, 'r' },
					    { "timeout", required_argument, NULL, ENDS_EARLY },
					    {} };

static int refuse_command(const char *word)
{
	return ws_complain(WS_EXIT_USAGE,
			   "%s: give perf no command; duration_ms= sets how long it watches", word);
}

static int take_option(struct ws_perf_options *options, int option, const char *word)
{
	switch (option) {
	case 'a':
	case 'C':
		options->has_target = true;
		return 0;
	case 'z':
		options->compresses = true;
		return 0;
	case 'o':
		if (!options->data) {
			options->counts = optarg;
			return 0;
		}
		options->data = optarg;
		if (strcmp(optarg, "-") != 0)
			return 0;
		return ws_complain(WS_EXIT_USAGE, "-o -: name a file, to keep the layout beside");
	case 'r':
		/* For perf record, -r sets a priority, which is harmless. */
		if (options->data)
			return 0;
		return ws_complain(WS_EXIT_USAGE,
				   "%s: perf cannot repeat a run; use rounds=", word);
	case 'D':
	case CONTROL:
		return ws_complain(WS_EXIT_USAGE, "%s: leave it out; wsbench enables perf", word);
	case ENDS_EARLY:
		return ws_complain(WS_EXIT_USAGE, "%s: leave it out; perf must see the whole run",
				   word);
	default:
		return 0;
	}
}

/*
 * Read perf's own options as perf does: letters may be bundled, and long names cut short. Refuse
 * any that would miss the window.
 */
static int read_perf_words(struct ws_perf_options *options, bool record, const struct ws_args *args)
{
	const char *letters = record ? record_letters : stat_letters;
	char *const *argv = args->rest - 1; /* getopt_long() skips the first word */
	bool value_may_follow = false;
	int status = 0;

	*options = (struct ws_perf_options){ .data = record ? "perf.data" : NULL };
	optind = 0;
	while (!status) {
		const char *word = argv[optind ?: 1];
		int option = getopt_long(args->nr_rest + 1, argv, letters, long_names, NULL);

		if (option == -1)
			break;
		if (option == OPERAND && !value_may_follow)
			status = refuse_command(word);
		else
			status = take_option(options, option, word);
		/* perf has many more long names, and we do not know which of them take values. */
		value_may_follow = option == '?' && !strncmp(word, "--", 2) && !strchr(word, '=');
	}
	if (!status && optind <= args->nr_rest)
		status = refuse_command(argv[optind]);
	return status;
}

static int read_options(struct ws_perf_request *request, const struct ws_args *args)
{
	const char *on = ws_args_get(args, &on_option) ?: "threads";
	u64 seconds = 30;
	bool record;
	int status;

	request->command = args->nr_operands ? args->operands[0] : "";
	record = !strcmp(request->command, "record");
	if (!record && strcmp(request->command, "stat") != 0)
		return ws_complain(WS_EXIT_USAGE,
				   "say which: wsbench perf stat, or wsbench perf record");

	request->on_cpus = !strcasecmp(on, "cpus");
	if (!request->on_cpus && strcasecmp(on, "threads"))
		return ws_complain(WS_EXIT_USAGE, "--on %s: must be threads or cpus", on);

	status = ws_args_number(args, &patience_option, 1, 86400, &seconds);
	request->patience_ns = seconds * NSEC_PER_SEC;
	request->program = getenv("PERF") ?: "perf";
	request->module = ws_args_get(args, &module_option);
	request->words = args->rest;
	return status ?: read_perf_words(&request->options, record, args);
}

static int perf_command(const struct ws_args *args)
{
	struct ws_perf_request request;
	struct ws_result *result;
	int status;

	status = read_options(&request, args) ?: ws_args_config(args, 1, &request.config);
	if (status)
		return status;
	request.backend = ws_args_backend(args, request.config.memory);
	status = ws_run_under_perf(&request, &result);
	if (result)
		status = ws_args_show(args, result);
	ws_result_free(result);
	return status;
}

const struct ws_command ws_perf_command = {
	.name = "perf",
	.operands = { "stat|record [NAME=VALUE...] [-- PERF OPTIONS]", 0, INT_MAX },
	.summary = "run once under perf stat or perf record, for the measured window only",
	.details = "perf record also keeps the module's symbols, and saves the layout beside its\n"
		   "data. The variable PERF names another perf than the one on the path.",
	.options = { &ws_option_backend, &on_option, &module_option, &patience_option,
		     &ws_option_graph, &ws_option_tasks, &ws_option_columns, &ws_option_root,
		     &ws_option_format },
	.takes_parameters = true,
	.takes_rest = true,
	.run = perf_command,
};
