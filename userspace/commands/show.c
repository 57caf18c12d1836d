// SPDX-License-Identifier: GPL-2.0
/* wsbench show: print a saved result, or the loaded module's last run. */
#include <stdlib.h>

#include "commands/table.h"
#include "experiment/last_run.h"
#include "view/view.h"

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
		status = ws_read_last_run(&result);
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

static const struct ws_usage usage = {
	.name = "show",
	.operands = "[FILE]",
	.summary = "print a saved result, or the loaded module's last run",
	.details =
		"FILE is what 'wsbench run -o' saved, its FILE.partial, or - for standard input.",
	.options = { &ws_option_where, &ws_option_baseline, &ws_option_format },
};

const struct ws_command ws_show_command = {
	.usage = &usage,
	.run = show_command,
};
