// SPDX-License-Identifier: GPL-2.0
/*
 * Tells the host when the measured window opens and closes, so that its perf sees nothing else.
 *
 * While the host runs perf for us, it listens on a socket in the kernel's current folder. It
 * enables perf when we connect and disables it when we hang up, and answers both with a byte.
 */
#include <linux/net.h>
#include <linux/poll.h>
#include <linux/sched.h>
#include <linux/un.h>
#include <linux/unistd.h>

#include "hosted.h"

#define WS_ANSWER_NS (10 * NSEC_PER_SEC)
#define WS_ANSWER_STEP_MS 10

/* There is one run at a time, and only its control thread uses this. */
static long connection = -1;

/* The wait holds up this whole CPU, so it is made in steps. */
static void await_answer(void)
{
	const u64 deadline_ns = ws_now_ns() + WS_ANSWER_NS;
	struct pollfd file = { .fd = connection, .events = POLLIN };
	char byte;

	while (ws_host_syscall(__NR_poll, (long)&file, 1, WS_ANSWER_STEP_MS, 0, 0, 0) < 1 &&
	       ws_now_ns() < deadline_ns)
		cond_resched();
	ws_host_syscall(__NR_read, connection, (long)&byte, 1, 0, 0, 0);
}

static void disconnect(void)
{
	ws_host_syscall(__NR_close, connection, 0, 0, 0, 0, 0);
	connection = -1;
}

static void open_window(void)
{
	const struct sockaddr_un address = { AF_UNIX, WS_HOST_WINDOW_SOCKET };

	connection = ws_host_syscall(__NR_socket, AF_UNIX,
				     SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, 0, 0, 0);
	if (connection < 0)
		return;
	if (ws_host_syscall(__NR_connect, connection, (long)&address, sizeof(address), 0, 0, 0))
		disconnect();
	else
		await_answer();
}

void ws_hosted_window(void *unused, bool open)
{
	if (open) {
		open_window();
	} else if (connection >= 0) {
		ws_host_syscall(__NR_shutdown, connection, SHUT_WR, 0, 0, 0, 0);
		await_answer();
		disconnect();
	}
}
