// SPDX-License-Identifier: GPL-2.0
/* wsbench host: the host's half of scripts/vm --kernel hosted. */
#include "commands/table.h"
#include "experiment/host/host.h"

WS_OWN_OPTION(cpus, "cpus", 0, "N", "the kernel's CPUs (1)");
WS_OWN_OPTION(timeout, "timeout", 0, "SECONDS",
	      "end the kernel after this long, with exit status 3 (0: never)");

static int host_command(const struct ws_args *args)
{
	struct ws_host_request request = { args->rest, args->operands[0], .nr_cpus = 1 };
	int status;

	if (!args->nr_rest)
		return ws_complain(WS_EXIT_USAGE, "host needs a kernel; see wsbench host --help");
	status = ws_args_number(args, &cpus_option, 1, WS_MAX_HOSTED_CPUS, &request.nr_cpus);
	status = status ?: ws_args_number(args, &timeout_option, 0, U32_MAX, &request.timeout_s);
	return status ?: ws_host_kernel(&request);
}

const struct ws_command ws_host_command = {
	.name = "host",
	.operands = { "FOLDER -- KERNEL [WORD...]", 1, 1 },
	.summary = "run User-Mode Linux on pinned CPUs; scripts/vm --kernel hosted calls this",
	.details =
		"The tool in that kernel asks this one, through FOLDER, for a description of the\n"
		"machine, for runs on user threads and for perf.",
	.options = { &cpus_option, &timeout_option },
	.takes_rest = true,
	.run = host_command,
};
