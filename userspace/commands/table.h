/* SPDX-License-Identifier: GPL-2.0 */
/* The table of commands, in the order of the help. A row names a file's ws_NAME_command. */
#ifndef WS_COMMAND_TABLE_H
#define WS_COMMAND_TABLE_H

#include "commands/command.h"

/* clang-format off */
#define WS_COMMANDS(row)	\
	row(survey)		\
	row(run)		\
	row(show)		\
	row(compare)		\
	row(replay)		\
	row(check)		\
	row(plot)		\
	row(top)		\
	row(trace)		\
	row(perf)		\
	row(layout)		\
	row(pad)		\
	row(calibrate)		\
	row(validate)		\
	row(record)		\
	row(analyze)		\
	row(graph)		\
	row(doctor)		\
	row(host)
/* clang-format on */

#define WS_DECLARE_COMMAND(name) extern const struct ws_command ws_##name##_command;
WS_COMMANDS(WS_DECLARE_COMMAND)

#endif
