// SPDX-License-Identifier: GPL-2.0
/* wsbench layout: draw a run's cache lines, or name them in a perf report. */
#include <unistd.h>

#include "backend/module.h"
#include "commands/table.h"
#include "view/layout/map.h"
#include "util/input.h"

#define USUAL_LAYOUT "perf.data.layout"

static const struct ws_option label_option = {
	"label", 0, "REPORT", "copy perf's text (- is standard input), naming our addresses"
};

static const struct ws_option layout_option = {
	"layout", 0, "FILE", "a layout saved by 'wsbench perf record' or copied from debugfs"
};

static const struct ws_option line_option = { "line", 0, "BYTES",
					      "the size of a line: 64 (the default), 128 or 256" };

static int open_text(FILE **in, const char *path)
{
	struct ws_error error;

	return ws_input_open(in, path, &error) ? ws_complain(WS_EXIT_USAGE, "%s", error.text) : 0;
}

static int from_file(struct ws_map *map, const char *path)
{
	FILE *in;
	int status = open_text(&in, path);

	if (status)
		return status;
	status = ws_map_read(map, in, ws_input_name(path));
	ws_input_close(in);
	return status;
}

static int from_module(struct ws_map *map)
{
	struct ws_backend *backend = NULL;
	int status = ws_backend_attach(&backend) ?: ws_map_take(map, backend);

	if (!status)
		ws_note("the layout of the module's last run");
	ws_backend_close(backend);
	return status;
}

/* Set a run up and never start it. In the module, it replaces the last run. */
static int from_parameters(struct ws_map *map, const struct ws_args *args)
{
	const char *name = ws_args_get(args, &ws_option_backend);
	struct ws_backend *backend = NULL;
	struct ws_config config;
	struct ws_error error;
	int status;

	/* Seeing a layout needs no privilege, so it must not depend on the module's being unloaded. */
	if (!name && ws_module_loaded() && ws_module_check_access(&error))
		name = "user";
	status = ws_args_config(args, 0, &config) ?: ws_backend_open(&backend, name);
	if (!status)
		status = ws_backend_arm(backend, &config) ?: ws_map_take(map, backend);
	if (!status)
		ws_note("the layout of a new run on the %s backend", ws_backend_name(backend));
	ws_backend_close(backend);
	return status;
}

static int find_layout(struct ws_map *map, const struct ws_args *args)
{
	const char *path = ws_args_get(args, &layout_option);
	bool fresh = args->nr_operands || ws_args_get(args, &ws_option_backend);

	if (path && fresh)
		return ws_complain(WS_EXIT_USAGE,
				   "give --layout or a new run's parameters, not both");
	if (path)
		return from_file(map, path);
	if (!fresh && ws_module_loaded())
		return from_module(map);
	return from_parameters(map, args);
}

/* Only the run that perf watched has the report's addresses, so a new one will not do. */
static int find_recorded_layout(struct ws_map *map, const struct ws_args *args)
{
	if (args->nr_operands || ws_args_get(args, &ws_option_backend))
		return ws_complain(WS_EXIT_USAGE,
				   "--label needs the run that perf recorded, not a new one");
	if (ws_args_get(args, &layout_option) || ws_module_loaded())
		return find_layout(map, args);
	if (access(USUAL_LAYOUT, F_OK))
		return ws_complain(WS_EXIT_USAGE, "name the recorded run's layout with --layout");
	ws_note("the layout in %s", USUAL_LAYOUT);
	return from_file(map, USUAL_LAYOUT);
}

static int label(struct ws_map *map, const struct ws_args *args, const char *report)
{
	const char *path = ws_args_get(args, &layout_option);
	int status;
	FILE *in;

	if (path && !strcmp(path, "-") && !strcmp(report, "-"))
		return ws_complain(WS_EXIT_USAGE,
				   "only one of the two files can be standard input");
	status = open_text(&in, report);
	if (status)
		return status;
	status = find_recorded_layout(map, args) ?:
			 ws_map_label(map, in, ws_input_name(report), stdout);
	ws_input_close(in);
	return status;
}

static int run_layout(const struct ws_args *args)
{
	const char *report = ws_args_get(args, &label_option);
	struct ws_map map = { .line_bytes = 64 };
	int status;

	status = ws_args_number(args, &line_option, 64, WS_ALIGN, &map.line_bytes);
	if (status)
		return status;
	if (!is_power_of_2(map.line_bytes))
		return ws_complain(WS_EXIT_USAGE, "--line %llu: must be 64, 128 or 256",
				   map.line_bytes);

	status = report ? label(&map, args, report) : find_layout(&map, args);
	if (!status && !report)
		ws_map_draw(&map, stdout);
	ws_map_free(&map);
	return status;
}

const struct ws_command ws_layout_command = {
	.name = "layout",
	.operands = "[NAME=VALUE...]",
	.summary = "draw each cache line with its fields, or name them in a perf report",
	.details = "It takes the layout from --layout, from a new run with the given parameters,\n"
		   "or from the loaded module's last run.",
	.options = { &label_option, &layout_option, &line_option, &ws_option_backend },
	.takes_parameters = true,
	.run = run_layout,
};
