// SPDX-License-Identifier: GPL-2.0
/* wsbench show: print a saved result, or the loaded module's last run. */
#include "commands/table.h"
#include "view/page/page.h"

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

/* These formats have something to say of a survey that made no run. */
static int load(const struct ws_format *format, struct ws_result **result, const char *path)
{
	if (format->print == ws_print_html || format->print == ws_print_table ||
	    format->print == ws_print_markdown || format->print == ws_print_json)
		return ws_result_load_any(result, path);
	return ws_result_load(result, path);
}

static int show_command(const struct ws_args *args)
{
	const int count = args->nr_operands ?: 1;
	struct ws_page_source *sources __free(free) = ws_need(calloc(count, sizeof(*sources)));
	const bool is_page = args->format->print == ws_print_html;
	int status = WS_EXIT_OK;

	if (count > 1 && !is_page)
		return ws_complain(WS_EXIT_USAGE, "%s: only --format html shows several files",
				   args->operands[1]);
	for (int i = 0; i < count && !status; i++) {
		const char *path = args->operands[i];
		struct ws_result *result = NULL;

		status = path ? load(args->format, &result, path) : read_last_run(&result);
		status = status ?: ws_args_where(args, result);
		sources[i] = (struct ws_page_source){ result,
						      path && strcmp(path, "-") ? path : NULL };
	}
	if (!status)
		status = is_page ? ws_print_page(stdout, sources, count, args->baseline) :
				   ws_args_show(args, sources->result);
	for (int i = 0; i < count; i++) {
		status = status ?: ws_result_status(sources[i].result);
		ws_result_free((struct ws_result *)sources[i].result);
	}
	return status;
}

const struct ws_command ws_show_command = {
	.name = "show",
	.operands = { "[FILE...]", 0, INT_MAX },
	.summary = "print a saved result, or the loaded module's last run",
	.details = "FILE is what run or survey saved, its FILE.partial, or - for standard input.\n"
		   "--format html puts several files on one page.",
	.options = { &ws_option_where, &ws_option_baseline, &ws_option_format },
	.run = show_command,
};
