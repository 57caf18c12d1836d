// SPDX-License-Identifier: GPL-2.0
/*
 * usage: soak user|kernel|sim SECONDS SEED
 *
 * Runs the configurations of SEED, SEED + 1 and so on for that long, and at least one.
 */
#include <signal.h>

#include "soak.h"

static char ws_last_words[64];

/* A crash leaves no record, so its seed has to be told here. */
static void ws_crashed(int signal)
{
	(void)!write(STDOUT_FILENO, ws_last_words, strlen(ws_last_words));
	raise(signal);
}

int main(int argc, char **argv)
{
	static const int fatal[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGINT, SIGTERM };
	const struct sigaction action = { .sa_handler = ws_crashed, .sa_flags = SA_RESETHAND };
	u64 seconds, seed, start = ws_now_ns();
	struct ws_soak soak;
	int status;

	if (argc != 4 || !ws_parse_number(ws_span_of(argv[2]), &seconds) ||
	    !ws_parse_number(ws_span_of(argv[3]), &seed))
		return ws_complain(WS_EXIT_USAGE, "usage: soak user|kernel|sim SECONDS SEED");
	status = ws_soak_open(&soak, argv[1], false);
	if (status)
		return status;
	for (size_t i = 0; i < ARRAY_SIZE(fatal); i++)
		sigaction(fatal[i], &action, NULL);

	setvbuf(stdout, NULL, _IOLBF, 0);
	printf("# %s backend, %llu s from seed %llu\n", argv[1], seconds, seed);
	do {
		snprintf(ws_last_words, sizeof(ws_last_words), "# killed in seed %llu\n", seed);
		ws_soak_run(&soak, seed++);
	} while ((ws_now_ns() - start) / NSEC_PER_SEC < seconds);
	ws_soak_close(&soak);
	return soak.failed ? WS_EXIT_FAILED : WS_EXIT_OK;
}
