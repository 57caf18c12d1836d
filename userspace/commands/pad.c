// SPDX-License-Identifier: GPL-2.0
/* wsbench pad: how much padding this machine needs, by timing alone. */
#include "commands/table.h"
#include "view/pad.h"

static const struct ws_option seconds_option = {
	"seconds", 0, "SECONDS", "the most time to spend on each pair of CPUs (20)"
};

static int refuse_own_parameters(const struct ws_config *config)
{
	static const char *const own[] = { "pad", "workers", "workload", "counters" };
	size_t i;

	for (i = 0; i < ARRAY_SIZE(own); i++)
		if (ws_param_given(ws_param_find(own[i]), config))
			return ws_complain(WS_EXIT_USAGE, "%s: leave it out; wsbench pad sets it",
					   own[i]);
	return 0;
}

static int pad_command(const struct ws_args *args)
{
	struct ws_pad_request request = {
		.backend = ws_args_backend(args, 0),
		.words = args->operands,
		.seconds = 20,
		.began = ws_pad_print_heading,
		.measured = ws_cpu_pair_print,
		.skipped = ws_pad_print_skipped,
		.context = stdout,
	};
	struct ws_pad_result result;
	struct ws_config config;
	int status;

	status = ws_args_config(args, 0, &config) ?: refuse_own_parameters(&config);
	status = status ?: ws_args_number(args, &seconds_option, 1, 3600, &request.seconds);
	status = status ?: ws_run_pad(&request, &result);
	if (!status)
		ws_pad_print_conclusion(stdout, &result);
	return status;
}

static const struct ws_usage usage = {
	.name = "pad",
	.operands = "[NAME=VALUE...]",
	.summary = "find by timing how much padding this machine needs",
	.details = "It times chase-lev at each padding, on a pair of CPUs at each distance.\n"
		   "cpus= limits the CPUs, and events= replaces the cache events.",
	.options = { &ws_option_backend, &seconds_option },
};

const struct ws_command ws_pad_command = {
	.usage = &usage,
	.run = pad_command,
};
