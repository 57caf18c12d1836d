// SPDX-License-Identifier: GPL-2.0
/* wsbench show: print a saved result, or the loaded module's last run. */
#include "commands/table.h"

static int read_last_run(struct ws_result **result)
{
	const struct ws_backend_request request = { .watch_only = true };
	struct ws_backend *backend;
	int status = ws_backend_open(&backend, &request);

	status = status ?: ws_backend_result(backend, result);
	ws_backend_close(backend);
	if (!status && !*result)
		return ws_complain(WS_EXIT_USAGE, "the module has no run to show: try wsbench run");
	return status;
}

static int show_command(const struct ws_args *args)
{
	const char *path = args->operands[0];
	struct ws_result *result;
	int status = path ? ws_result_load(&result, path) : read_last_run(&result);

	if (status)
		return status;
	status = ws_args_where(args, result) ?: ws_args_show(args, result);
	ws_result_free(result);
	return status;
}

const struct ws_command ws_show_command = {
	.name = "show",
	.operands = { "[FILE]", 0, 1 },
	.summary = "print a saved result, or the loaded module's last run",
	.details =
		"FILE is what 'wsbench run -o' saved, its FILE.partial, or - for standard input.",
	.options = { &ws_option_where, &ws_option_baseline, &ws_option_format },
	.run = show_command,
};
