// SPDX-License-Identifier: GPL-2.0
/* The texts of --help, from the tables of commands, formats, parameters and workloads. */
#include "commands/command.h"
#include "config/config.h"
#include "result/metrics.h"
#include "view/table.h"
#include "workloads/table.h"

#define TERM_WIDTH 24
#define INDENT (TERM_WIDTH + 4)

static void define(FILE *out, const char *term, const char *meaning)
{
	if (strlen(term) > TERM_WIDTH) {
		fprintf(out, "  %s\n", term);
		term = "";
	}
	ws_print_folded(out, INDENT, "  %-*s  %s", TERM_WIDTH, term, meaning);
}

void ws_help_commands(FILE *out, const struct ws_command *const *commands)
{
	fputs("usage: wsbench COMMAND [ARGUMENT...]\n"
	      "       wsbench [COMMAND] --help\n"
	      "       wsbench --version\n\n"
	      "Benchmark work-stealing queues, in the wsbench module or on user threads.\n\n"
	      "Commands:\n",
	      out);
	for (; *commands; commands++)
		define(out, (*commands)->name, (*commands)->summary);
	fputs("\nExamples:\n"
	      "  wsbench survey -o report.html\n"
	      "  wsbench run deque=abp size=1k workload=uts:T3\n"
	      "  wsbench run -L deque=abp,split -L workers=1,2 -o sweep.json\n"
	      "  wsbench show sweep.json --where workers=2 --format markdown\n\n"
	      "Exit status: 0 fine; 1 a run failed or aborted; 2 bad usage or input;\n"
	      "3 slower than allowed; 4 this machine cannot do it.\n",
	      out);
}

void ws_help_formats(FILE *out)
{
	fputs("\nFormats:\n", out);
	for (size_t i = 0; i < ws_nr_formats; i++)
		define(out, ws_formats[i].name, ws_formats[i].summary);
}

static void list_metrics(FILE *out)
{
	fputs("\nMetrics:\n", out);
	ws_for_each_metric(metric)
		define(out, ws_metrics[metric].name, ws_metrics[metric].meaning);
}

static void describe_parameter(FILE *out, const struct ws_param *param)
{
	struct ws_text text = WS_LOCAL_TEXT(512);

	ws_param_accepts(param, &text);
	ws_text_printf(&text, " (default: ");
	ws_param_default(param, &text);
	ws_text_printf(&text, ")");
	define(out, param->name, param->meaning);
	define(out, "", text.buffer);
}

/*
 * Describe a workload's key, or its ARG if not @optional. An ARG has no default, and often
 * has no description of its own.
 */
static void describe_key(FILE *out, const struct ws_key *key, bool optional)
{
	struct ws_text text = WS_LOCAL_TEXT(512);

	if (key->meaning)
		ws_text_printf(&text, "%s: ", key->meaning);
	ws_value_print(key, key->min, &text);
	ws_text_printf(&text, " to ");
	ws_value_print(key, key->max, &text);
	if (optional) {
		ws_text_printf(&text, " (default: ");
		ws_value_print(key, key->fallback, &text);
		ws_text_printf(&text, ")");
	}
	define(out, ws_phrase(optional ? "    :%s=" : "    %s", key->name), text.buffer);
}

static void describe_form(FILE *out, const struct ws_workload *workload, const struct ws_form *form)
{
	struct ws_text text = WS_LOCAL_TEXT(64);

	ws_form_print(workload, form, &text);
	define(out, text.buffer, form->meaning);
	if (form->arg.name)
		describe_key(out, &form->arg, false);
	for (u32 i = 0; i < form->nr_keys; i++)
		describe_key(out, &form->keys[i], true);
}

void ws_help_parameters(FILE *out)
{
	fputs("\nParameters, as NAME=VALUE. Counts take k, M and G; 'auto' is the default:\n", out);
	for (size_t i = 0; i < WS_NR_PARAMS; i++)
		describe_parameter(out, &ws_params[i]);

	fputs("\nWorkloads, as workload=NAME[:ARG][:KEY=VALUE]...:\n", out);
	for (u32 i = 0; i < WS_NR_WORKLOADS; i++)
		for (u32 j = 0; j < ws_workloads[i]->nr_forms; j++)
			describe_form(out, ws_workloads[i], &ws_workloads[i]->forms[j]);
}

static void describe_option(FILE *out, const struct ws_option *option)
{
	const char *letter = option->letter ? ws_phrase("-%c,", option->letter) : "   ";

	define(out, ws_phrase("%s --%s %s", letter, option->name, option->value ?: ""),
	       option->help);
}

void ws_help_command(FILE *out, const struct ws_command *command)
{
	bool formats = false, metrics = false;

	fprintf(out, "usage: wsbench %s%s%s%s\n\n", command->name,
		command->options[0] ? " [OPTION...]" : "", command->operands.text ? " " : "",
		command->operands.text ?: "");
	fprintf(out, "%c%s.\n", toupper(command->summary[0]), command->summary + 1);
	if (command->details)
		fprintf(out, "\n%s\n", command->details);

	if (command->options[0])
		fputs("\nOptions:\n", out);
	for (size_t i = 0; command->options[i]; i++) {
		describe_option(out, command->options[i]);
		formats |= command->options[i] == &ws_option_format;
		metrics |= !strcmp(command->options[i]->name, "metric");
	}
	if (formats)
		ws_help_formats(out);
	if (metrics)
		list_metrics(out);
	if (command->takes_parameters)
		ws_help_parameters(out);
}
