/* SPDX-License-Identifier: GPL-2.0 */
/* How a command describes itself, and the texts of --help. */
#ifndef WS_HELP_H
#define WS_HELP_H

#include "base/platform.h"

struct ws_option {
	const char *name;
	char letter;	   /* or 0 */
	const char *value; /* what the help calls its argument, or NULL for a switch */
	const char *help;
	bool takes_format; /* the help of a command with this option lists the formats */
};

#define WS_MAX_OPTIONS 16

/* A command's arguments. The parser and the help both work from this. */
struct ws_usage {
	const char *name;
	const char *operands; /* for the usage line */
	const char *summary;  /* one line */
	const char *details;  /* more lines for the command's own help, or NULL */
	const struct ws_option *options[WS_MAX_OPTIONS];
	bool takes_parameters; /* its help lists the parameters and workloads */
};

/* List the commands. @commands ends with NULL. */
void ws_help_commands(FILE *out, const struct ws_usage *const *commands);
void ws_help_command(FILE *out, const struct ws_usage *command);
void ws_help_formats(FILE *out);
void ws_help_version(FILE *out);

/* List the parameters and the workloads. */
void ws_help_parameters(FILE *out);

#endif
