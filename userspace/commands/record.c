// SPDX-License-Identifier: GPL-2.0
/* wsbench record: run a program, and save its tasks with their costs and dependences. */
#include "commands/table.h"
#include "record/record.h"
#include "util/file.h"

#define USUAL_OUTPUT "tasks.csv"

WS_OWN_OPTION(table, "output", 'o', "FILE",
	      "save the tasks here (default: " USUAL_OUTPUT
	      "); an earlier FILE is kept as FILE.old");

static int record_command(const struct ws_args *args)
{
	const char *path = ws_args_get(args, &table_option) ?: USUAL_OUTPUT;
	struct ws_atomic_file output;
	struct ws_recording recording;
	int status;

	if (args->nr_operands || !args->nr_rest)
		return ws_complain(WS_EXIT_USAGE, "give the program after --: %s",
				   "wsbench record -o FILE -- PROGRAM [ARGUMENT...]");
	for (int i = 0; i < args->nr_rest; i++)
		ws_input_protect(args->rest[i]);
	status = ws_atomic_file_open(&output, path, 0666);
	if (status)
		return status;
	status = ws_record_program(&recording, args->rest);
	if (status) {
		ws_atomic_file_discard(&output);
		return status;
	}
	status = ws_recording_save(&recording, &output);
	ws_recording_free(&recording);
	return recording.status ?: status;
}

const struct ws_command ws_record_command = {
	.name = "record",
	.operands = { "-- PROGRAM [ARGUMENT...]", 0, INT_MAX },
	.summary = "save the tasks of a program that uses OpenMP or fork_join.h",
	.details =
		"The program runs once, on one thread. Its output and exit status pass through.\n"
		"Give the file to wsbench analyze --tasks, or to wsbench run --tasks.",
	.options = { &table_option },
	.takes_rest = true,
	.run = record_command,
};
