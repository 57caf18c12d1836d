// SPDX-License-Identifier: GPL-2.0
/* What the options that several commands take mean, from the request to its printed result. */
#include "commands/command.h"
#include "custom/queue.h"
#include "view/reports.h"

#define WS_OPTION(id, ...) const struct ws_option ws_option_##id = { __VA_ARGS__ };
#include "commands/option_table.h"
#undef WS_OPTION

static int find_format(struct ws_args *args)
{
	const char *name = ws_args_get(args, &ws_option_format) ?: "table";
	char *names __free(free) = NULL;

	for (size_t i = 0; i < ws_nr_formats; i++) {
		args->format = &ws_formats[i];
		if (!strcasecmp(name, ws_formats[i].name))
			return WS_EXIT_OK;
		ws_append(&names, ", ", "%s", ws_formats[i].name);
	}
	return ws_complain(WS_EXIT_USAGE, "--format %s: must be one of %s", name, names);
}

int ws_args_interpret(struct ws_args *args)
{
	const struct ws_command *command = args->command;
	const char *word;

	for (int i = 0; (word = ws_args_nth(args, &ws_option_baseline, i)); i++)
		ws_append(&args->baseline, " ", "%s", word);
	if (ws_args_expect(args, command->operands.min, command->operands.max))
		return WS_EXIT_USAGE;
	if (ws_args_get(args, &ws_option_tasks) &&
	    (ws_args_get(args, &ws_option_graph) || ws_args_get(args, &ws_option_root)))
		return ws_complain(WS_EXIT_USAGE, "--tasks: leave out --graph and --root");
	return find_format(args);
}

int ws_args_queues(const struct ws_args *args, char **names)
{
	static char *flags;
	const char *path, *more;
	u64 design;

	*names = NULL;
	for (int i = 0; (more = ws_args_nth(args, &ws_option_queue_flags, i)); i++)
		ws_append(&flags, " ", "%s", more);
	if (flags && !ws_args_get(args, &ws_option_queue))
		return ws_complain(WS_EXIT_USAGE, "--queue-flags needs --queue FILE");
	for (int i = 0; (path = ws_args_nth(args, &ws_option_queue, i)); i++) {
		const int status = ws_custom_add(path, flags ?: "", &design);

		if (status)
			return status;
		ws_append(names, ",", "%s", ws_designs[design]->name);
	}
	return WS_EXIT_OK;
}

int ws_args_config(const struct ws_args *args, int first, struct ws_config *config)
{
	const char *root = ws_args_get(args, &ws_option_root);
	int status = WS_EXIT_OK;

	ws_config_init(config);
	if (ws_args_get(args, &ws_option_graph))
		status = ws_set_parameter(config, "workload=mark");
	if (ws_args_get(args, &ws_option_tasks))
		status = ws_set_parameter(config, "workload=tasks");
	for (int i = first; i < args->nr_operands && !status; i++)
		status = ws_set_parameter(config, args->operands[i]);
	if (!status && ws_args_get(args, &ws_option_tasks) &&
	    (config->workload.workload != WS_WORKLOAD_tasks || config->workload.form))
		return ws_complain(WS_EXIT_USAGE, "--tasks: only workload=tasks runs that file");
	if (!status && root)
		status = ws_set_parameter(config, ws_phrase("root=%s", root));
	return status;
}

struct ws_backend_request ws_args_backend(const struct ws_args *args, u64 memory)
{
	const char *tasks = ws_args_get(args, &ws_option_tasks);

	return (struct ws_backend_request){
		.name = ws_args_get(args, &ws_option_backend),
		.graph.path = tasks ?: ws_args_get(args, &ws_option_graph),
		.graph.has_tasks = tasks,
		.graph.columns = ws_args_get(args, &ws_option_columns),
		.graph.memory = memory,
		.graph.progress = ws_progress_show_reading,
		.machine = ws_args_get(args, &ws_option_machine),
		.barrier = ws_args_get(args, &ws_option_barrier),
		.progress = ws_progress_show_simulation,
	};
}

int ws_args_graph_file(const struct ws_args *args, struct ws_graph_request *request)
{
	request->path = request->path ?: args->operands[0];
	return ws_args_expect(args, !request->has_tasks, !request->has_tasks);
}

int ws_args_experiment(const struct ws_args *args, int first, struct ws_experiment_request *request)
{
	*request = (struct ws_experiment_request){
		.backend = ws_args_backend(args, 0),
		.parameters = args->operands + first,
		.runs = WS_UNKNOWN,
		.warmup = WS_UNKNOWN,
		.baseline = args->baseline,
		.output = ws_args_get(args, &ws_option_output),
		.progress = ws_progress_show,
	};
	return ws_args_number(args, &ws_option_runs, 1, WS_MAX_RUNS, &request->runs) ?:
		       ws_args_number(args, &ws_option_warmup, 0, WS_MAX_RUNS, &request->warmup);
}

int ws_args_where(const struct ws_args *args, struct ws_result *result)
{
	const char *condition;
	int status = WS_EXIT_OK;

	for (int i = 0; !status && (condition = ws_args_nth(args, &ws_option_where, i)); i++)
		status = ws_result_where(result, condition);
	return status;
}

int ws_args_show(const struct ws_args *args, const struct ws_result *result)
{
	const struct ws_view view = { result, args->baseline, stdout };

	return args->format->print(&view) ?: ws_result_status(result);
}

int ws_args_conclude(const struct ws_args *args, int status, struct ws_result *result)
{
	const struct ws_format *format = args->format;
	const size_t nr_runs = result ? result->nr_runs : 0;
	const int shown = nr_runs ? ws_args_show(args, result) : WS_EXIT_FAILED;

	/* The experiment may have stopped before the baseline had run. */
	if (shown == WS_EXIT_USAGE && args->baseline)
		format->print(&(struct ws_view){ result, NULL, stdout });

	/* Someone at a terminal may expect to look at the runs behind a summary later. */
	if (nr_runs > 1 && !ws_args_get(args, &ws_option_output) && isatty(STDERR_FILENO) &&
	    (format->print == ws_print_table || format->print == ws_print_markdown))
		ws_note("these %zu runs were not saved; -o FILE saves them", nr_runs);
	ws_result_free(result);
	return status ?: shown;
}
