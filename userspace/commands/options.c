// SPDX-License-Identifier: GPL-2.0
/* The options that several commands take, and what they mean. */
#include <stdlib.h>

#include "commands/command.h"
#include "custom/queue.h"
#include "experiment/experiment.h"
#include "util/words.h"
#include "view/progress.h"
#include "view/view.h"

const struct ws_option ws_option_backend = {
	.name = "backend",
	.value = "NAME",
	.help = "kernel (loads the module if it must), user or sim; by default, kernel if loaded",
};

const struct ws_option ws_option_machine = {
	.name = "machine",
	.value = "NAME",
	.help = "simulate epyc-milan, xeon-icelake, graviton3, large or a machine file",
};

const struct ws_option ws_option_queue = {
	.name = "queue",
	.value = "FILE",
	.help = "a queue of your own in C or C++, as a design with the file's name",
};

const struct ws_option ws_option_queue_flags = {
	.name = "queue-flags",
	.value = "FLAGS",
	.help = "compiler and linker options for those queues, such as '-I DIR -DNAME'",
};

const struct ws_option ws_option_graph = {
	.name = "graph",
	.value = "FILE",
	.help = "an edge list or heap dump for workload=mark, which it implies; - is stdin",
};

const struct ws_option ws_option_columns = {
	.name = "columns",
	.value = "A,B",
	.help = "the columns that hold an edge's two ends, by name or by number from 1",
};

const struct ws_option ws_option_root = {
	.name = "root",
	.value = "ID",
	.help = "the node of that graph at which marking starts",
};

const struct ws_option ws_option_runs = {
	.name = "runs",
	.letter = 'r',
	.value = "N",
	.help = "runs of each variant",
};

const struct ws_option ws_option_warmup = {
	.name = "warmup",
	.value = "N",
	.help = "unrecorded runs of each variant first (default: 1, or 0 for one run of one)",
};

const struct ws_option ws_option_output = {
	.name = "output",
	.letter = 'o',
	.value = "FILE",
	.help = "save the result as JSON; an earlier FILE is kept as FILE.old, or FILE.old.N",
};

const struct ws_option ws_option_format = {
	.name = "format",
	.value = "NAME",
	.help = "how to print the result (default: table)",
	.takes_format = true,
};

const struct ws_option ws_option_where = {
	.name = "where",
	.value = "NAME=VALUE",
	.help = "only the runs with this parameter, backend, model or verdict; may be repeated",
};

const struct ws_option ws_option_baseline = {
	.name = "baseline",
	.value = "NAME=VALUE",
	.help = "the variant that the others are compared with; may be repeated",
};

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
