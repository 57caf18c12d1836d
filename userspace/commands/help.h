/* SPDX-License-Identifier: GPL-2.0 */
/* The texts of --help. */
#ifndef WS_HELP_H
#define WS_HELP_H

#include "commands/command.h"

/* @commands ends with NULL. */
void ws_help_commands(FILE *out, const struct ws_command *const *commands);
void ws_help_command(FILE *out, const struct ws_command *command);
void ws_help_formats(FILE *out);

/* The workloads too. */
void ws_help_parameters(FILE *out);

#endif
