// SPDX-License-Identifier: GPL-2.0
/* wsbench show: print a saved result, or the loaded module's last run. */
#include <stdlib.h>

#include "backend/backend.h"
#include "commands/table.h"
#include "view/view.h"

static int read_module(struct ws_result **result)
{
	struct ws_record *record = NULL;
	struct ws_backend *backend;
	int status;

	status = ws_backend_attach(&backend);
	if (status)
		return status;
	status = ws_backend_record(backend, &record);
	if (!status && !record)
		status = ws_complain(WS_EXIT_USAGE,
				     "the module has no run to show: try wsbench run");
	if (!status) {
		*result = ws_result_new();
		ws_result_add(*result, ws_backend_name(backend), record);
	}
	ws_record_free(record);
	ws_backend_close(backend);
	return status;
}

static int show_command(const struct ws_args *args)
{
	struct ws_view view = { .out = stdout };
	const struct ws_format *format;
	struct ws_result *result;
	int status;

	status = ws_args_expect(args, 0, 1);
	if (!status)
		status = ws_args_format(args, &format);
	if (status)
		return status;
	if (args->nr_operands)
		status = ws_result_load(&result, args->operands[0]);
	else
		status = read_module(&result);
	if (status)
		return status;

	view.result = result;
	view.baseline = ws_args_baseline(args);
	status = ws_args_where(args, result);
	if (!status)
		status = format->print(&view);
	if (!status)
		status = ws_result_status(result);
	free((char *)view.baseline);
	ws_result_free(result);
	return status;
}

const struct ws_command ws_show_command = {
	.name = "show",
	.operands = "[FILE]",
	.summary = "print a saved result, or the loaded module's last run",
	.details =
		"FILE is what 'wsbench run -o' saved, its FILE.partial, or - for standard input.",
	.options = { &ws_option_where, &ws_option_baseline, &ws_option_format },
	.run = show_command,
};
