// SPDX-License-Identifier: GPL-2.0
/* wsbench run: run a configuration or a sweep, save its runs as they end, and print the result. */
#include <stdlib.h>

#include "commands/experiment.h"
#include "commands/table.h"
#include "experiment/keys.h"
#include "util/words.h"

static const struct ws_option list_option = {
	.name = "list",
	.letter = 'L',
	.value = "NAME=A,B",
	.help = "run each value, in every combination with other lists; \\, is a literal comma",
};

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

static int check_value(const char *name, const char *value, struct ws_config *scratch,
		       struct ws_error *error)
{
	/* A key's values are checked later, with the workload that they go in. */
	if (ws_is_workload_key(name))
		return 0;
	if (strcmp(name, WS_BACKEND_AXIS) != 0)
		return ws_param_give(scratch, name, value, error);
	if (!strcasecmp(value, "kernel") || !strcasecmp(value, "user"))
		return 0;
	return ws_fail(error, -EINVAL,
		       "-L backend=%s: must be kernel or user, which share one machine", value);
}

static int read_values(struct ws_axis *axis, char *rest)
{
	struct ws_config scratch;
	struct ws_error error;

	axis->values = ws_need(calloc(strlen(rest) + 1, sizeof(*axis->values)));
	ws_config_init(&scratch);
	while (rest) {
		const char *value = next_value(&rest);

		if (check_value(axis->name, value, &scratch, &error))
			return ws_complain(WS_EXIT_USAGE, "%s", error.text);
		axis->values[axis->count++] = value;
	}
	return WS_EXIT_OK;
}

/* Add the axis that @list, NAME=A,B, gives. Its name and values share one copy of @list. */
static int read_axis(struct ws_sweep *sweep, const char *list, const struct ws_args *args)
{
	struct ws_axis *axis = &sweep->axes[sweep->nr_axes++];
	char *name = ws_need(strdup(list)), *rest = strchr(name, '=');

	axis->name = name;
	if (!rest || rest == name)
		return ws_complain(WS_EXIT_USAGE, "-L %s: must be NAME=A,B", list);
	*rest++ = '\0';
	ws_lower(name);
	for (const struct ws_axis *earlier = sweep->axes; earlier < axis; earlier++)
		if (!strcmp(earlier->name, name))
			return ws_complain(WS_EXIT_USAGE,
					   "-L %s: give all values of %s in one list", list, name);
	for (int i = 0; i < args->nr_operands; i++)
		if (!strncasecmp(args->operands[i], list, rest - name))
			return ws_complain(WS_EXIT_USAGE, "%s and -L %s: give only one of them",
					   args->operands[i], list);
	if (!strcmp(name, WS_BACKEND_AXIS) &&
	    (ws_args_get(args, &ws_option_backend) || ws_args_get(args, &ws_option_machine)))
		return ws_complain(WS_EXIT_USAGE, "-L %s: leave out --backend and --machine", list);
	return read_values(axis, rest);
}

/* Unless deque is chosen, the users' @queues are what runs: one alone, or several in a sweep. */
static int choose_queues(struct ws_sweep *sweep, const char *queues, const struct ws_args *args)
{
	char *word;
	int status;

	if (!queues || ws_param_given(&ws_params[WS_PARAM_deque], &sweep->base))
		return WS_EXIT_OK;
	for (size_t i = 0; i < sweep->nr_axes; i++)
		if (!strcmp(sweep->axes[i].name, "deque"))
			return WS_EXIT_OK;
	word = ws_sprintf("deque=%s", queues);
	status = strchr(queues, ',') ? read_axis(sweep, word, args) :
				       ws_set_parameter(&sweep->base, word);
	free(word);
	return status;
}

/* Free @sweep whatever this returns. */
static int read_sweep(struct ws_sweep *sweep, const struct ws_args *args)
{
	size_t combinations = 1;
	const char *list;
	char *queues;
	int status;

	sweep->axes = ws_need(calloc(args->nr_given + 1, sizeof(*sweep->axes)));
	status = ws_args_queues(args, &queues);
	for (int i = 0; !status && (list = ws_args_nth(args, &list_option, i)); i++)
		status = read_axis(sweep, list, args);
	status = status ?: ws_args_config(args, 0, &sweep->base);
	status = status ?: choose_queues(sweep, queues, args);
	free(queues);

	for (size_t i = 0; !status && i < sweep->nr_axes; i++) {
		combinations *= sweep->axes[i].count;
		if (combinations > WS_MAX_VARIANTS)
			status = ws_complain(WS_EXIT_USAGE,
					     "-L: more than %d combinations; list fewer values",
					     WS_MAX_VARIANTS);
	}
	return status ?: ws_sweep_fold_keys(sweep);
}

static void free_sweep(struct ws_sweep *sweep)
{
	for (size_t i = 0; i < sweep->nr_axes; i++) {
		free(sweep->axes[i].name);
		free(sweep->axes[i].values);
	}
	free(sweep->axes);
}

static int run_command(const struct ws_args *args)
{
	struct ws_experiment_request request = {};
	const struct ws_format *format;
	struct ws_sweep sweep = {};
	struct ws_result *result;
	int status, shown;

	status = read_sweep(&sweep, args) ?: ws_args_experiment(args, 0, &request);
	status = status ?: ws_args_format(args, &format);
	if (!status) {
		status = ws_run_sweep(&request, &sweep, &result);
		shown = ws_show_experiment(result, format, &request);
		status = status ?: shown;
	}
	free((char *)request.baseline);
	free_sweep(&sweep);
	return status;
}

static const struct ws_usage usage = {
	.name = "run",
	.operands = "[NAME=VALUE...]",
	.summary = "run a workload and print its counters, or compare the variants of a sweep",
	.details =
		"One run shows each queue. With -L or -r, the runs are shuffled and summarized;\n"
		"-r is 1, or 10 with -L. Try: wsbench run -L deque=abp,split -L workers=1,2\n"
		"-L also takes backend=kernel,user, and a workload's key, as in\n"
		"wsbench run workload=serve:10000 -L burst=1,100",
	.options = { &ws_option_backend, &ws_option_machine, &ws_option_queue,
		     &ws_option_queue_flags, &list_option, &ws_option_runs, &ws_option_warmup,
		     &ws_option_baseline, &ws_option_graph, &ws_option_columns, &ws_option_root,
		     &ws_option_output, &ws_option_format },
	.takes_parameters = true,
};

const struct ws_command ws_run_command = {
	.usage = &usage,
	.run = run_command,
};
