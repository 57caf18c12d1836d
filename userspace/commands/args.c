// SPDX-License-Identifier: GPL-2.0
/* Parsing a command's arguments by its list of options. */
#include <getopt.h>

#include "commands/command.h"
#include "util/file.h"

/* What getopt_long() returns for an operand, and for the first of a command's long options. */
#define OPERAND 1
#define FIRST_LONG 256

struct grammar {
	struct option longs[WS_MAX_OPTIONS + 2];
	char letters[2 * WS_MAX_OPTIONS + 4];
};

static void build_grammar(struct grammar *grammar, const struct ws_command *command)
{
	/*
	 * The '-' makes getopt return operands in order, whatever POSIXLY_CORRECT says. The
	 * ':' keeps it from printing its own messages.
	 */
	char *letter = stpcpy(grammar->letters, "-:h");

	grammar->longs[0] = (struct option){ .name = "help", .val = 'h' };
	for (int i = 0; command->options[i]; i++) {
		const struct ws_option *option = command->options[i];

		grammar->longs[i + 1] = (struct option){ option->name,
							 option->value ? required_argument :
									 no_argument,
							 NULL, FIRST_LONG + i };
		if (option->letter)
			letter += sprintf(letter, "%c:", option->letter);
	}
}

static const struct ws_option *option_of(const struct ws_command *command, int code)
{
	for (int i = 0; command->options[i]; i++)
		if (code == FIRST_LONG + i || (code && code == command->options[i]->letter))
			return command->options[i];
	return NULL;
}

static int refuse_option(const struct ws_command *command, const char *word)
{
	const struct ws_option *option = option_of(command, optopt);
	char letter[] = { '-', optopt, '\0' };

	if (option && !option->value)
		return ws_complain(WS_EXIT_USAGE, "%s: it takes no value", word);
	if (option)
		return ws_complain(WS_EXIT_USAGE, "%s: must be followed by %s", word,
				   option->value);
	return ws_complain(WS_EXIT_USAGE, "%s: no such option; see wsbench %s --help",
			   optopt && word[1] != '-' ? letter : word, command->name);
}

int ws_args_parse(struct ws_args *args, const struct ws_command *command, int argc, char **argv)
{
	struct grammar grammar = {};
	int code, word;

	*args = (struct ws_args){
		.command = command,
		.given = ws_need(calloc(argc, sizeof(*args->given))),
		.operands = ws_need(calloc(argc + 1, sizeof(*args->operands))),
		.rest = argv + argc,
	};
	build_grammar(&grammar, command);

	optind = 0;
	for (word = 1; (code = getopt_long(argc, argv, grammar.letters, grammar.longs, NULL)) != -1;
	     word = optind) {
		const struct ws_option *option = option_of(command, code);
		/* Every command's -o names its output. */
		const char *value = option && option->letter == 'o' ? ws_guest_output(optarg) :
				    optarg			    ?:
								      "";

		if (code == OPERAND)
			args->operands[args->nr_operands++] = optarg;
		else if (code == 'h')
			args->help = true;
		else if (option)
			args->given[args->nr_given++] = (struct ws_given){ option, value };
		else
			return refuse_option(command, argv[word]);
	}

	if (command->takes_rest) {
		args->rest = argv + optind;
		args->nr_rest = argc - optind;
		return WS_EXIT_OK;
	}
	while (optind < argc)
		args->operands[args->nr_operands++] = argv[optind++];
	return WS_EXIT_OK;
}

void ws_args_free(struct ws_args *args)
{
	free(args->given);
	free(args->operands);
	free(args->baseline);
}

const char *ws_args_get(const struct ws_args *args, const struct ws_option *option)
{
	for (int i = args->nr_given - 1; i >= 0; i--)
		if (args->given[i].option == option)
			return args->given[i].value;
	return NULL;
}

const char *ws_args_nth(const struct ws_args *args, const struct ws_option *option, int index)
{
	for (int i = 0; i < args->nr_given; i++)
		if (args->given[i].option == option && !index--)
			return args->given[i].value;
	return NULL;
}

int ws_args_number(const struct ws_args *args, const struct ws_option *option, u64 min, u64 max,
		   u64 *number)
{
	const char *text = ws_args_get(args, option);
	u64 value;

	if (!text)
		return WS_EXIT_OK;
	if (!ws_parse_count(ws_span_of(text), &value) || value < min || value > max)
		return ws_complain(WS_EXIT_USAGE,
				   "--%s %s: must be a whole number from %llu to %llu",
				   option->name, text, min, max);
	*number = value;
	return WS_EXIT_OK;
}

int ws_args_expect(const struct ws_args *args, int min, int max)
{
	const struct ws_command *command = args->command;

	if (args->nr_operands < min)
		return ws_complain(WS_EXIT_USAGE, "%s needs %s; see wsbench %s --help",
				   command->name, command->operands.text, command->name);
	if (args->nr_operands > max)
		return ws_complain(WS_EXIT_USAGE,
				   "%s: one argument too many; see wsbench %s --help",
				   args->operands[max], command->name);
	return WS_EXIT_OK;
}
