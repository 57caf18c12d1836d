/* SPDX-License-Identifier: GPL-2.0 */
/* What a command supplies, and the parsed command line that it is given. */
#ifndef WS_COMMAND_H
#define WS_COMMAND_H

#include "backend/backend.h"
#include "view/help.h"

struct ws_args;
struct ws_format;
struct ws_result;

/*
 * A command turns its arguments into a plain request, makes one call with it, and hands
 * the outcome to a view. Nothing outside this folder sees the arguments.
 *
 * Each command's file defines ws_NAME_command, and commands/table.h has a row for it.
 */
struct ws_command {
	const struct ws_usage *usage;
	bool takes_rest; /* the words after "--" are for another program */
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
};

/* @argv starts with the command's name. Free @args whatever this returns. */
int ws_args_parse(struct ws_args *args, const struct ws_command *command, int argc, char **argv);
void ws_args_free(struct ws_args *args);

/* The last value of @option, "" for a switch, or NULL if it was not given. */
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

/* The format that --format names, or the table. */
int ws_args_format(const struct ws_args *args, const struct ws_format **format);

/* Join the values of every --baseline with spaces. Return a new string, or NULL if none. */
char *ws_args_baseline(const struct ws_args *args);

/* Drop the runs that do not match every --where. Leaving none is an error. */
int ws_args_where(const struct ws_args *args, struct ws_result *result);

#endif
