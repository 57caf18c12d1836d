// SPDX-License-Identifier: GPL-2.0
/* wsbench analyze: say how many workers a heap, a graph or a program can use, by its shape. */
#include "commands/table.h"
#include "util/json.h"
#include "view/reports.h"
#include "view/plot/plot.h"

#define USUAL_WORKERS "1,2,4,8,16,32,64,128,256"
#define MOST_WORKERS (1 << 20)

WS_OWN_OPTION(workers, "workers", 0, "A,B",
	      "the numbers of workers to give the bound for (default: 1,2,4,...,256)");
WS_OWN_OPTION(format, "format", 0, "NAME", "table (the default), json or markdown");
WS_OWN_OPTION(picture, "output", 'o', "FILE",
	      "draw the width over depth or time, and the bound: X.svg, X.png or X.gp");

/* Keep the numbers in rising order, each once. */
static bool add_workers(struct ws_worker_counts *counts, u32 workers)
{
	u32 at = 0;

	while (at < counts->count && counts->at[at] < workers)
		at++;
	if (at < counts->count && counts->at[at] == workers)
		return true;
	if (counts->count == WS_MOST_WORKER_COUNTS)
		return false;
	memmove(&counts->at[at + 1], &counts->at[at], (counts->count++ - at) * sizeof(*counts->at));
	counts->at[at] = workers;
	return true;
}

static int read_workers(struct ws_analysis_view *view, const char *list)
{
	struct ws_span rest = ws_span_of(list), word;
	u64 workers;

	while (ws_span_next(&rest, ',', &word)) {
		if (!ws_parse_count(word, &workers) || !workers || workers > MOST_WORKERS ||
		    !add_workers(&view->workers, workers))
			return ws_complain(WS_EXIT_USAGE,
					   "--workers %s: must be up to %d numbers from 1 to 1M",
					   list, WS_MOST_WORKER_COUNTS);
	}
	return WS_EXIT_OK;
}

static int show(const struct ws_analysis_view *view, const char *format,
		const struct ws_plot_request *picture)
{
	const enum ws_style style = strcasecmp(format, "table") ? WS_MARKDOWN : WS_PLAIN;

	if (!strcasecmp(format, "json"))
		ws_json_print((view->tasks ? ws_encode_task_analysis : ws_encode_analysis)(view));
	else
		(view->tasks ? ws_print_task_analysis : ws_print_analysis)(view, style, stdout);
	return picture->path ? ws_save_picture(picture, NULL) : WS_EXIT_OK;
}

static int analyze_command(const struct ws_args *args)
{
	const char *format = ws_args_get(args, &format_option) ?: "table";
	struct ws_graph_request request = ws_args_backend(args, 0).graph;
	struct ws_analysis_view view = { .request = &request };
	struct ws_task_analysis *tasks;
	struct ws_analysis analysis = {};
	struct ws_plot_request picture = { ws_args_get(args, &picture_option), .analysis = &view };
	struct ws_config config;
	int status;

	status = ws_args_graph_file(args, &request) ?: ws_args_config(args, 1, &config);
	status = status ?: read_workers(&view, ws_args_get(args, &workers_option) ?: USUAL_WORKERS);
	if (status)
		return status;
	if (strcasecmp(format, "table") && strcasecmp(format, "json") &&
	    strcasecmp(format, "markdown"))
		return ws_complain(WS_EXIT_USAGE, "--format %s: must be table, json or markdown",
				   format);
	status = ws_plot_request_check(&picture);
	if (status)
		return status;

	if (request.has_tasks) {
		status = ws_analyze_tasks(&tasks, &request, &view.workers);
		view.tasks = tasks;
		status = status ?: show(&view, format, &picture);
		ws_task_analysis_free(tasks);
		return status;
	}
	view.analysis = &analysis;
	view.root = config.root;
	status = ws_analyze(&analysis, &request, view.root) ?: show(&view, format, &picture);
	ws_analysis_free(&analysis);
	return status;
}

const struct ws_command ws_analyze_command = {
	.name = "analyze",
	.operands = { "FILE | --tasks FILE", 0, 1 },
	.summary = "say how many workers a heap dump, an edge list or a program can use, and why",
	.details = "Nothing is run. To make a JVM's dump: jcmd PID GC.heap_dump $PWD/app.hprof\n"
		   "To make a task file: wsbench record -o tasks.csv -- PROGRAM",
	.options = { &ws_option_tasks, &workers_option, &ws_option_root, &ws_option_columns,
		     &format_option, &picture_option },
	.run = analyze_command,
};
