// SPDX-License-Identifier: GPL-2.0
/* Ctrl-C, as a request to stop the run and keep what it has. */
#include "util/process.h"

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

void ws_block_interrupts(sigset_t *mask)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGHUP);
	pthread_sigmask(SIG_BLOCK, &signals, mask);
}

bool ws_sleep_on_any(struct pollfd *files, nfds_t count, u64 timeout_ns, bool heed)
{
	struct timespec timeout = { timeout_ns / NSEC_PER_SEC, timeout_ns % NSEC_PER_SEC };
	sigset_t mask;

	ws_block_interrupts(&mask);
	if (!heed || !ws_interrupted())
		ppoll(files, count, timeout_ns == WS_FOREVER ? NULL : &timeout, &mask);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	return !heed || !ws_interrupted();
}

bool ws_sleep_on(int fd, u64 timeout_ns, bool heed)
{
	return ws_sleep_on_any(&(struct pollfd){ fd, POLLIN }, 1, timeout_ns, heed);
}
