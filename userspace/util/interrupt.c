// SPDX-License-Identifier: GPL-2.0
/* Ctrl-C, as a request to stop the run and keep what it has. */
#include <signal.h>

#include "platform.h"
#include "util/interrupt.h"

static int interrupted;

static void on_signal(int number)
{
	WRITE_ONCE(interrupted, 1);
}

void ws_catch_interrupts(void)
{
	struct sigaction action = { .sa_handler = on_signal };
	struct sigaction hangup;

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);

	/* nohup asks for the experiment to outlive the terminal. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaction(SIGHUP, &action, NULL);
}

bool ws_interrupted(void)
{
	return READ_ONCE(interrupted);
}
