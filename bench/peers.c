// SPDX-License-Identifier: GPL-2.0
/*
 * Other people's queues and runtimes, and split.h. Each is a program of its own, so that its idle
 * threads cannot disturb the next entrant, and any program can join in:
 *
 *   PEER list                        prints a line "CASE VARIANT" for each thing it can run
 *   PEER CASE VARIANT N CPU [CPU]    warms up, runs, checks, and prints "NS STOLEN_SHARE"
 *
 * NS is for one push or pop in the cases alone and thief. It is the whole time in fib, and in join,
 * which is fork-join with one spawn for each call that is not a leaf. A second CPU is for the thief
 * or the second worker.
 */
#include <err.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

/* Run @program with @words as its arguments, and put what it prints in @output. */
static void ws_peer_call(const char *program, const char *words, char *output, size_t size)
{
	posix_spawn_file_actions_t actions;
	char *arguments[8] = { (char *)program }, line[256], *rest = line;
	int ends[2], status;
	FILE *stream;
	pid_t child;

	snprintf(line, sizeof(line), "%s", words);
	for (size_t i = 1; i < ARRAY_SIZE(arguments) - 1; i++)
		arguments[i] = strsep(&rest, " ");
	if (pipe(ends) || posix_spawn_file_actions_init(&actions) ||
	    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) ||
	    posix_spawn(&child, program, &actions, NULL, arguments, environ))
		errx(1, "cannot run %s", program);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);

	stream = fdopen(ends[0], "r");
	if (!stream)
		err(1, "fdopen");
	output[fread(output, 1, size - 1, stream)] = '\0';
	fclose(stream);
	if (waitpid(child, &status, 0) != child || status)
		errx(1, "%s %s failed", program, words);
}

static void ws_run_peer(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	char output[128], *end;

	ws_peer_call(entrant->peer, entrant->words, output, sizeof(output));
	lap->ns = strtod(output, &end);
	lap->stolen = strtod(end, NULL);
	if (!(lap->ns > 0))
		errx(1, "%s %s printed no time", entrant->peer, entrant->words);
}

u32 ws_enter_peers(struct ws_race *race, const char *what, u64 argument, u32 threads)
{
	const struct ws_cpu *cpus = ws_bench.topology.cpus;
	const u32 first = race->count;
	char second[16] = "";

	if (threads > 1)
		snprintf(second, sizeof(second), " %u", cpus[1].cpu);
	for (int i = 0; i < ws_bench.nr_peers; i++) {
		char list[1024], *rest = list, *line, name[64];
		const char *peer = ws_bench.peers[i];

		ws_peer_call(peer, "list", list, sizeof(list));
		while ((line = strsep(&rest, "\n"))) {
			if (strcmp(strsep(&line, " "), what) != 0 || !line)
				continue;
			snprintf(name, sizeof(name), "%s %s%s", basename(peer), line,
				 race->each_operation ? "" :
				 threads > 1	      ? ", 2 workers" :
							", 1 worker");
			ws_race_enter(race, ws_run_peer, name, "%s %s %llu %u%s", what, line,
				      argument, cpus[0].cpu, second)
				->peer = peer;
		}
	}
	return first;
}
