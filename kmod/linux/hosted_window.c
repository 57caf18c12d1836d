// SPDX-License-Identifier: GPL-2.0
/*
 * The edges of the measured window in the hosted kernel. We tell the host of them, so that its perf
 * sees nothing else, and learn whether it stopped the kernel in between.
 *
 * While the host runs perf for us, it listens on a socket in the kernel's current folder. It
 * enables perf when we connect and disables it when we hang up, and answers both with a byte.
 */
#include "runner.h"

#include <linux/net.h>
#include <linux/poll.h>
#include <linux/sched.h>
#include <linux/un.h>
#include <linux/unistd.h>
#include <linux/vmalloc.h>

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

static void close_window(void)
{
	if (connection < 0)
		return;
	ws_host_syscall(__NR_shutdown, connection, SHUT_WR, 0, 0, 0, 0);
	await_answer();
	disconnect();
}

/* Whether the host has stopped the kernel since the last call. */
static bool take_pause(void)
{
	return !ws_host_syscall(__NR_unlink, (long)WS_HOST_PAUSE_FILE, 0, 0, 0, 0, 0);
}

void ws_hosted_window(void *unused, bool open)
{
	if (open) {
		/*
		 * The kernel unmaps what it has vfree()d at any later time, with a system call for
		 * each page. For its copy of our file, that holds a CPU for a tenth of a second.
		 */
		vm_unmap_aliases();
		take_pause();
		open_window();
	} else {
		close_window();
		if (take_pause())
			WRITE_ONCE(ws_runner.paused_run, ws_runner.latest.number);
	}
}
