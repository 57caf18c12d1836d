// SPDX-License-Identifier: GPL-2.0
/* wsbench run: run a configuration or a sweep, save its runs as they end, and print the result. */
#include "commands/table.h"
#include "experiment/plan.h"

static int run_command(const struct ws_args *args)
{
	struct ws_plan plan;
	int status;

	status = ws_plan_sweep(&plan, args);
	if (!status)
		status = ws_plan_run(&plan, args, ws_args_get(args, &ws_option_backend));
	ws_plan_free(&plan);
	return status;
}

const struct ws_command ws_run_command = {
	.name = "run",
	.operands = "[NAME=VALUE...]",
	.summary = "run a workload and print its counters, or compare the variants of a sweep",
	.details =
		"One run shows each queue. With -L or -r, the runs are shuffled and summarized;\n"
		"-r is 1, or 10 with -L. Try: wsbench run -L deque=abp,split -L workers=1,2",
	.options = { &ws_option_backend, &ws_option_list, &ws_option_runs, &ws_option_warmup,
		     &ws_option_baseline, &ws_option_graph, &ws_option_columns, &ws_option_root,
		     &ws_option_output, &ws_option_format },
	.takes_parameters = true,
	.run = run_command,
};
