// SPDX-License-Identifier: GPL-2.0
/*
 * Noticing that this process was paused. Most system calls restart unseen when a
 * process resumes, but epoll_wait() fails with EINTR; see signal(7). A thread that
 * blocks all signals gets that error for no other reason. Unlike SIGCONT, this
 * also shows the cgroup freezer, which "docker pause" uses.
 */
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "machine/machine.h"

static void watch_main(void *argument)
{
	struct ws_pause_watch *watch = argument;
	struct epoll_event event;

	watch->paused = epoll_wait(watch->epoll_fd, &event, 1, -1) < 0 && errno == EINTR;
}

int ws_pause_watch_start(struct ws_pause_watch *watch)
{
	struct epoll_event readable = { .events = EPOLLIN };
	int err;

	*watch = (struct ws_pause_watch){ .epoll_fd = epoll_create1(EPOLL_CLOEXEC) };
	watch->end_fd = eventfd(0, EFD_CLOEXEC);
	if (watch->epoll_fd < 0 || watch->end_fd < 0 ||
	    epoll_ctl(watch->epoll_fd, EPOLL_CTL_ADD, watch->end_fd, &readable))
		err = -errno;
	else
		err = ws_thread_start(&watch->thread, watch_main, watch, WS_ANY_CPU, "pause-watch");
	if (err) {
		close(watch->end_fd);
		close(watch->epoll_fd);
	}
	return err;
}

bool ws_pause_watch_end(struct ws_pause_watch *watch)
{
	if (watch->thread) {
		eventfd_write(watch->end_fd, 1);
		ws_thread_join(watch->thread);
		watch->thread = NULL;
		close(watch->end_fd);
		close(watch->epoll_fd);
	}
	return watch->paused;
}
