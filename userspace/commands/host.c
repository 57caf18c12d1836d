// SPDX-License-Identifier: GPL-2.0
/* wsbench host: the host's half of scripts/vm --kernel hosted. */
#include "commands/table.h"
#include "experiment/host/serve.h"
#include "util/exchange.h"

static const struct ws_option cpus_option = { "cpus", 0, "N", "the kernel's CPUs (1)" };

static const struct ws_option timeout_option = {
	"timeout", 0, "SECONDS", "end the kernel after this long, with exit status 3 (0: never)"
};

static int host_command(const struct ws_args *args)
{
	struct ws_host_request request = { args->rest, args->operands[0], .nr_cpus = 1 };
	int status = ws_args_expect(args, 1, 1);

	if (!status && !args->nr_rest)
		status = ws_complain(WS_EXIT_USAGE, "host needs a kernel; see wsbench host --help");
	status = status ?:
			  ws_args_number(args, &cpus_option, 1, WS_MAX_HOSTED_CPUS,
					 &request.nr_cpus);
	status = status ?: ws_args_number(args, &timeout_option, 0, U32_MAX, &request.timeout_s);
	return status ?: ws_host_kernel(&request);
}

static const struct ws_usage usage = {
	.name = "host",
	.operands = "FOLDER -- KERNEL [WORD...]",
	.summary = "run User-Mode Linux on pinned CPUs; scripts/vm --kernel hosted calls this",
	.details =
		"The tool in that kernel asks this one, through FOLDER, for a description of the\n"
		"machine, for runs on user threads and for perf.",
	.options = { &cpus_option, &timeout_option },
};

const struct ws_command ws_host_command = {
	.usage = &usage,
	.takes_rest = true,
	.run = host_command,
};
