/* SPDX-License-Identifier: GPL-2.0 */
/* What a command supplies, and the parsed command line that it is given. */
#ifndef WS_COMMAND_H
#define WS_COMMAND_H

#include <limits.h>

#include "experiment/experiment.h"
#include "view/view.h"

struct ws_option {
	const char *name;
	char letter;	   /* or 0 */
	const char *value; /* what the help calls its argument, or NULL if it takes none */
	const char *help;
};

#define WS_MAX_OPTIONS 16

/* Define ID_option, which only this file's command takes. */
#define WS_OWN_OPTION(id, ...) static const struct ws_option id##_option = { __VA_ARGS__ }

struct ws_args;

/*
 * The parser and the help both work from this. Nothing outside this folder sees the arguments.
 * Each command's file defines ws_NAME_command, and commands/table.h has a row for it.
 */
struct ws_command {
	const char *name;
	struct {
		const char *text; /* for the usage line, or NULL */
		int min, max;
	} operands;
	const char *summary; /* one line */
	const char *details; /* more lines for the command's own help, or NULL */
	const struct ws_option *options[WS_MAX_OPTIONS]; /* NULL ends them */
	bool takes_parameters; /* its help lists the parameters and workloads */
	bool takes_rest;       /* the words after "--" are for another program */
	int (*run)(const struct ws_args *args);
};

#define WS_OPTION(id, ...) extern const struct ws_option ws_option_##id;
#include "commands/option_table.h"
#undef WS_OPTION

struct ws_given {
	const struct ws_option *option;
	const char *value;
};

/* @operands and @rest end with NULL. */
struct ws_args {
	const struct ws_command *command;
	struct ws_given *given;
	char **operands;
	char **rest;
	int nr_given;
	int nr_operands;
	int nr_rest;
	bool help;
	const struct ws_format *format; /* the one that --format names, or the table */
	char *baseline; /* the values of every --baseline with spaces between them, or NULL */
};

/* @argv starts with the command's name. Free @args whatever this returns. */
int ws_args_parse(struct ws_args *args, const struct ws_command *command, int argc, char **argv);
void ws_args_free(struct ws_args *args);

/* Count the operands, and set @args->format and @args->baseline. */
int ws_args_interpret(struct ws_args *args);

/* The last value of @option, or NULL if it was not given. */
const char *ws_args_get(const struct ws_args *args, const struct ws_option *option);

/* The value of a repeated option, counting from 0, or NULL past the last. */
const char *ws_args_nth(const struct ws_args *args, const struct ws_option *option, int index);

/* Read a whole number from @min to @max. If @option was not given, *@number is unchanged. */
int ws_args_number(const struct ws_args *args, const struct ws_option *option, u64 min, u64 max,
		   u64 *number);

/* Refuse fewer operands than @min or more than @max. */
int ws_args_expect(const struct ws_args *args, int min, int max);

/*
 * Read the file of each --queue, which makes its name a value of deque. *@names is those names with
 * commas between them, or NULL, and the caller frees it.
 */
int ws_args_queues(const struct ws_args *args, char **names);

/* Initialise @config from --root and from the NAME=VALUE operands, which start at index @first. */
int ws_args_config(const struct ws_args *args, int first, struct ws_config *config);

/* The backend and the graph that the options name, for runs limited to @memory bytes. */
struct ws_backend_request ws_args_backend(const struct ws_args *args, u64 memory);

/* For a command that takes either FILE or --tasks FILE: complete that @request for a graph. */
int ws_args_graph_file(const struct ws_args *args, struct ws_graph_request *request);

/* Fill @request. The parameters are the operands from index @first on. */
int ws_args_experiment(const struct ws_args *args, int first,
		       struct ws_experiment_request *request);

/* Drop the runs that do not match every --where. Leaving none is an error. */
int ws_args_where(const struct ws_args *args, struct ws_result *result);

/* Print @result, and return the exit status that its runs call for. */
int ws_args_show(const struct ws_args *args, const struct ws_result *result);

/* The same for an experiment that returned @status. This frees @result, which may be NULL. */
int ws_args_conclude(const struct ws_args *args, int status, struct ws_result *result);

/* The texts of --help. @commands ends with NULL. */
void ws_help_commands(FILE *out, const struct ws_command *const *commands);
void ws_help_command(FILE *out, const struct ws_command *command);
void ws_help_formats(FILE *out);
void ws_help_parameters(FILE *out);

#endif
