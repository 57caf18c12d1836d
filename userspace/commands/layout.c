// SPDX-License-Identifier: GPL-2.0
/* wsbench layout: draw a run's cache lines, or name them in a perf report. */
#include "commands/table.h"
#include "experiment/layout.h"
#include "util/input.h"
#include "view/layout/layout.h"

static const struct ws_option label_option = {
	"label", 0, "REPORT", "copy perf's text (- is standard input), naming our addresses"
};

static const struct ws_option layout_option = {
	"layout", 0, "FILE", "a layout saved by 'wsbench perf record' or copied from debugfs"
};

static const struct ws_option line_option = { "line", 0, "BYTES",
					      "the size of a line: 64 (the default), 128 or 256" };

static int read_request(struct ws_layout_request *request, const struct ws_args *args)
{
	const char *report = ws_args_get(args, &label_option);

	request->path = ws_args_get(args, &layout_option);
	request->backend = ws_args_backend(args, 0);
	request->fresh = args->nr_operands || request->backend.name || request->backend.machine;
	request->recorded = report;

	if (report && request->path && !strcmp(request->path, "-") && !strcmp(report, "-"))
		return ws_complain(WS_EXIT_USAGE,
				   "only one of the two files can be standard input");

	/* The report's addresses belong to the run that perf watched, and to no other. */
	if (report && request->fresh)
		return ws_complain(WS_EXIT_USAGE,
				   "--label needs the run that perf recorded, not a new one");
	if (request->path && request->fresh)
		return ws_complain(WS_EXIT_USAGE,
				   "give --layout or a new run's parameters, not both");
	return ws_args_config(args, 0, &request->config);
}

static int label(const struct ws_layout_request *request, struct ws_map *map, const char *report)
{
	struct ws_error error;
	int status;
	FILE *in;

	if (ws_input_open(&in, report, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	status = ws_find_layout(request, map);
	if (!status)
		status = ws_map_label(map, in, ws_input_name(report), stdout);
	ws_input_close(in);
	return status;
}

static int layout_command(const struct ws_args *args)
{
	const char *report = ws_args_get(args, &label_option);
	struct ws_map map = { .line_bytes = 64 };
	struct ws_layout_request request;
	int status;

	status = ws_args_number(args, &line_option, 64, WS_ALIGN, &map.line_bytes);
	if (status)
		return status;
	if (!is_power_of_2(map.line_bytes))
		return ws_complain(WS_EXIT_USAGE, "--line %llu: must be 64, 128 or 256",
				   map.line_bytes);
	status = read_request(&request, args);
	if (status)
		return status;

	status = report ? label(&request, &map, report) : ws_find_layout(&request, &map);
	if (!status && !report)
		ws_map_draw(&map, stdout);
	ws_map_free(&map);
	return status;
}

static const struct ws_usage usage = {
	.name = "layout",
	.operands = "[NAME=VALUE...]",
	.summary = "draw each cache line with its fields, or name them in a perf report",
	.details = "It takes the layout from --layout, from a new run with the given parameters,\n"
		   "or from the loaded module's last run.",
	.options = { &label_option, &layout_option, &line_option, &ws_option_backend,
		     &ws_option_machine },
	.takes_parameters = true,
};

const struct ws_command ws_layout_command = {
	.usage = &usage,
	.run = layout_command,
};
