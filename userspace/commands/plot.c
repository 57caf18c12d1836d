// SPDX-License-Identifier: GPL-2.0
/* wsbench plot: have gnuplot draw a saved result. */
#include "commands/table.h"
#include "view/plot/plot.h"

#define KIND_HELP(name, function, help) "\n  " name ": " help

WS_OWN_OPTION(picture, "output", 'o', "FILE",
	      "the picture: X.svg or X.png; or X.gp, a gnuplot script to edit");
WS_OWN_OPTION(kind, "kind", 0, "NAME",
	      "what to draw; by default latency or speedup if the file suits, or else time");

static int plot_command(const struct ws_args *args)
{
	const char *path = ws_args_get(args, &picture_option);
	const struct ws_plot_request request = {
		.path = path,
		.type = ws_picture_type_of(path ?: ""),
		.kind = ws_args_get(args, &kind_option),
	};
	struct ws_result *result;
	int status;

	if (!request.type)
		return ws_complain(WS_EXIT_USAGE, "plot needs -o with a name in .svg, .png or .gp");
	status = ws_result_load(&result, args->operands[0]);
	if (status)
		return status;
	status = ws_args_where(args, result) ?: ws_result_expect_one(result);
	status = status ?: ws_save_picture(&request, result);
	if (!status && ws_result_status(result))
		status = ws_complain(WS_EXIT_FAILED,
				     "some runs did not end well: see wsbench show %s",
				     args->operands[0]);
	ws_result_free(result);
	return status;
}

const struct ws_command ws_plot_command = {
	.name = "plot",
	.operands = { "FILE -o PICTURE", 1, 1 },
	.summary = "draw a saved result, through gnuplot",
	.details = "Kinds:" WS_PLOT_KINDS(KIND_HELP),
	.options = { &picture_option, &kind_option, &ws_option_where },
	.run = plot_command,
};
