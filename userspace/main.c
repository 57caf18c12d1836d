// SPDX-License-Identifier: GPL-2.0
/* The wsbench tool: finds the command, parses its arguments and runs it. */
#include <locale.h>
#include <signal.h>

#include "base/version.h"
#include "commands/table.h"

#define WS_COMMAND_ROW(name) &ws_##name##_command,
static const struct ws_command *const commands[] = { WS_COMMANDS(WS_COMMAND_ROW) NULL };

static int run_command(const char *name, int argc, char **argv, bool help)
{
	const struct ws_command *const *command = commands;
	struct ws_args args;
	int status;

	while (*command && strcmp((*command)->name, name) != 0)
		command++;
	if (!*command && strchr(name, '=') && name[0] != '-')
		return ws_complain(WS_EXIT_USAGE, "%s: a command comes first: try 'wsbench run %s'",
				   name, name);
	if (!*command)
		return ws_complain(WS_EXIT_USAGE, "%s: no such command; see wsbench --help", name);

	ws_module_add_designs();
	status = ws_args_parse(&args, *command, argc, argv);
	if (!status && (help || args.help))
		ws_help_command(stdout, *command);
	else if (!status)
		status = ws_args_interpret(&args) ?: (*command)->run(&args);
	ws_args_free(&args);
	return status;
}

static int dispatch(int argc, char **argv)
{
	bool help;

	if (argc < 2) {
		ws_help_commands(stderr, commands);
		return WS_EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
		puts("wsbench " WS_VERSION);
		return WS_EXIT_OK;
	}

	help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
	if (!help)
		return run_command(argv[1], argc - 1, argv + 1, false);
	if (argc > 2)
		return run_command(argv[2], argc - 2, argv + 2, true);
	ws_help_commands(stdout, commands);
	ws_help_formats(stdout);
	ws_help_parameters(stdout);
	return WS_EXIT_OK;
}

int main(int argc, char **argv)
{
	int status;

	/* Tables need this to measure the width of text. Numbers keep the C locale's format. */
	setlocale(LC_CTYPE, "C.UTF-8");

	/*
	 * With this signal ignored, a file size limit is an ordinary write error, like a
	 * full disk, and no run is lost.
	 */
	signal(SIGXFSZ, SIG_IGN);

	/* If we inherited an ignored SIGCHLD, the kernel would discard every exit status. */
	signal(SIGCHLD, SIG_DFL);

	status = dispatch(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		return ws_complain(WS_EXIT_UNABLE, "cannot write to standard output: %m");
	return status;
}
