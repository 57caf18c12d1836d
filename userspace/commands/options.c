// SPDX-License-Identifier: GPL-2.0
/* What the options that several commands take mean. */
#include <stdlib.h>

#include "commands/command.h"
#include "custom/queue.h"
#include "experiment/experiment.h"
#include "util/words.h"
#include "view/progress.h"
#include "view/view.h"

#define WS_OPTION(id, ...) const struct ws_option ws_option_##id = { __VA_ARGS__ };
#include "commands/option_table.h"
#undef WS_OPTION

static int set(struct ws_config *config, const char *name, const char *value)
{
	struct ws_error error;

	if (ws_param_give(config, name, value, &error))
		return ws_complain(WS_EXIT_USAGE, "%s", error.text);
	return WS_EXIT_OK;
}

int ws_args_queues(const struct ws_args *args, char **names)
{
	static char *flags;
	const char *path, *more;
	u64 design;

	*names = NULL;
	for (int i = 0; (more = ws_args_nth(args, &ws_option_queue_flags, i)); i++)
		ws_append(&flags, " ", "%s", more);
	if (flags && !ws_args_get(args, &ws_option_queue))
		return ws_complain(WS_EXIT_USAGE, "--queue-flags needs --queue FILE");
	for (int i = 0; (path = ws_args_nth(args, &ws_option_queue, i)); i++) {
		const int status = ws_custom_add(path, flags ?: "", &design);

		if (status)
			return status;
		ws_append(names, ",", "%s", ws_designs[design]->name);
	}
	return WS_EXIT_OK;
}

int ws_args_config(const struct ws_args *args, int first, struct ws_config *config)
{
	const char *root = ws_args_get(args, &ws_option_root);
	int status = WS_EXIT_OK;

	ws_config_init(config);
	if (ws_args_get(args, &ws_option_graph))
		status = set(config, "workload", "mark");
	for (int i = first; i < args->nr_operands && !status; i++)
		status = ws_set_parameter(config, args->operands[i]);
	if (!status && root)
		status = set(config, "root", root);
	return status;
}

struct ws_backend_request ws_args_backend(const struct ws_args *args, u64 memory)
{
	return (struct ws_backend_request){
		.name = ws_args_get(args, &ws_option_backend),
		.graph.path = ws_args_get(args, &ws_option_graph),
		.graph.columns = ws_args_get(args, &ws_option_columns),
		.graph.memory = memory,
		.graph.progress = ws_progress_show_reading,
		.machine = ws_args_get(args, &ws_option_machine),
		.progress = ws_progress_show_simulation,
	};
}

int ws_args_format(const struct ws_args *args, const struct ws_format **format)
{
	const char *name = ws_args_get(args, &ws_option_format) ?: "table";
	struct ws_text text;
	char names[256];

	ws_text_init(&text, names, sizeof(names));
	for (size_t i = 0; i < ws_nr_formats; i++) {
		*format = &ws_formats[i];
		if (!strcasecmp(name, ws_formats[i].name))
			return WS_EXIT_OK;
		ws_text_printf(&text, "%s%s", i ? ", " : "", ws_formats[i].name);
	}
	return ws_complain(WS_EXIT_USAGE, "--format %s: must be one of %s", name, names);
}

char *ws_args_baseline(const struct ws_args *args)
{
	char *words = NULL;
	const char *word;

	for (int i = 0; (word = ws_args_nth(args, &ws_option_baseline, i)); i++)
		ws_append(&words, " ", "%s", word);
	return words;
}

int ws_args_where(const struct ws_args *args, struct ws_result *result)
{
	const char *condition;
	int status = WS_EXIT_OK;

	for (int i = 0; !status && (condition = ws_args_nth(args, &ws_option_where, i)); i++)
		status = ws_result_where(result, condition);
	return status;
}
