// SPDX-License-Identifier: GPL-2.0
/* wsbench run: run a configuration or a sweep, save its runs as they end, and print the result. */
#include "commands/table.h"
#include "util/json.h"

WS_OWN_OPTION(list, "list", 'L', "NAME=A,B",
	      "run each value, in every combination with other lists; \\, is a literal comma");

/* Split the next value off *@rest, in place. After the last value, *@rest is NULL. */
static char *next_value(char **rest)
{
	char *value = *rest, *from = value, *to = value;

	for (; *from && *from != ','; from++) {
		from += from[0] == '\\' && from[1] == ',';
		*to++ = *from;
	}
	*rest = *from ? from + 1 : NULL;
	*to = '\0';
	return value;
}

/* Add the axis that @list, NAME=A,B, gives. */
static int read_axis(struct ws_sweep *sweep, const char *list, const struct ws_args *args)
{
	char *name __free(free) = ws_need(strdup(list)), *rest = strchr(name, '=');
	json_auto_t *values = ws_need(json_array());

	if (!rest || rest == name)
		return ws_complain(WS_EXIT_USAGE, "-L %s: must be NAME=A,B", list);
	*rest++ = '\0';
	if (ws_sweep_values(sweep, ws_lower(name)))
		return ws_complain(WS_EXIT_USAGE, "-L %s: give all values of %s in one list", list,
				   name);
	for (int i = 0; i < args->nr_operands; i++)
		if (!strncasecmp(args->operands[i], list, rest - name))
			return ws_complain(WS_EXIT_USAGE, "%s and -L %s: give only one of them",
					   args->operands[i], list);
	if (!strcmp(name, WS_BACKEND_AXIS) &&
	    (ws_args_get(args, &ws_option_backend) || ws_args_get(args, &ws_option_machine)))
		return ws_complain(WS_EXIT_USAGE, "-L %s: leave out --backend and --machine", list);
	if (!strcmp(name, WS_BACKEND_AXIS) && ws_args_get(args, &ws_option_barrier))
		return ws_complain(WS_EXIT_USAGE, "-L %s: leave out --barrier", list);
	while (rest)
		ws_json_append(values, ws_json_text(next_value(&rest)));
	return ws_sweep_add(sweep, name, values);
}

/* Unless deque is chosen, the users' @queues are what runs: one alone, or several in a sweep. */
static int choose_queues(struct ws_sweep *sweep, const char *queues, const struct ws_args *args)
{
	const char *word;

	if (!queues || ws_param_given(&ws_params[WS_PARAM_deque], &sweep->base) ||
	    ws_sweep_values(sweep, "deque"))
		return WS_EXIT_OK;
	word = ws_phrase("deque=%s", queues);
	return strchr(queues, ',') ? read_axis(sweep, word, args) :
				     ws_set_parameter(&sweep->base, word);
}

static int run_command(const struct ws_args *args)
{
	struct ws_sweep sweep = { .axes = ws_need(json_array()) };
	struct ws_experiment_request request;
	struct ws_result *result = NULL;
	char *queues __free(free) = NULL;
	int status = ws_args_queues(args, &queues);
	const char *list;

	for (int i = 0; !status && (list = ws_args_nth(args, &list_option, i)); i++)
		status = read_axis(&sweep, list, args);
	status = status ?: ws_args_config(args, 0, &sweep.base);
	status = status ?: choose_queues(&sweep, queues, args);
	status = status ?: ws_args_experiment(args, 0, &request);
	status = status ?: ws_run_sweep(&request, &sweep, &result);
	json_decref(sweep.axes);
	return ws_args_conclude(args, status, result);
}

const struct ws_command ws_run_command = {
	.name = "run",
	.operands = { "[NAME=VALUE...]", 0, INT_MAX },
	.summary = "run a workload and print its counters, or compare the variants of a sweep",
	.details =
		"One run shows each queue. With -L or -r, the runs are shuffled and summarized;\n"
		"-r is 1, or 10 with -L. Try: wsbench run -L deque=abp,split -L workers=1,2\n"
		"-L deque=all is every design. -L workers=1..6 is 1,2,4,6: powers of two between.\n"
		"-L also takes backend=kernel,user, and a workload's key, as in\n"
		"wsbench run workload=serve:10000 -L burst=1,100",
	.options = { &ws_option_backend, &ws_option_machine, &ws_option_barrier, &ws_option_queue,
		     &ws_option_queue_flags, &list_option, &ws_option_runs, &ws_option_warmup,
		     &ws_option_baseline, &ws_option_graph, &ws_option_tasks, &ws_option_columns,
		     &ws_option_root, &ws_option_output, &ws_option_format },
	.takes_parameters = true,
	.run = run_command,
};
