// SPDX-License-Identifier: GPL-2.0
/*
 * Clocks and timers on user threads. A POSIX timer sends a signal to its thread, and the handler
 * runs in the signal's. These are raw system calls, because older C libraries keep the wrappers in
 * librt.
 */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/platform.h"

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

struct ws_timer {
	u64 (*handler)(void *arg);
	void *arg;
	int id;
	bool started;
	u64 cpu_ns;
};

static struct timespec ws_timespec(u64 ns)
{
	return (struct timespec){ .tv_sec = ns / NSEC_PER_SEC, .tv_nsec = ns % NSEC_PER_SEC };
}

static u64 ws_clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

u64 ws_now_ns(void)
{
	return ws_clock_ns(CLOCK_MONOTONIC);
}

void ws_thread_usage(u64 *cpu_ns, u64 *preemptions)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	*preemptions = usage.ru_nivcsw;
	*cpu_ns = ws_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static void ws_timer_set(const struct ws_timer *timer, u64 at_ns)
{
	const struct itimerspec when = { .it_value = ws_timespec(at_ns == WS_FOREVER ? 0 : at_ns) };

	syscall(SYS_timer_settime, timer->id, TIMER_ABSTIME, &when, NULL);
}

static void ws_timer_expired(int number, siginfo_t *info, void *context)
{
	struct ws_timer *timer = info->si_value.sival_ptr;
	const int saved_errno = errno;
	u64 cpu_ns, next;

	if (info->si_code != SI_TIMER || !READ_ONCE(timer->started))
		return;
	cpu_ns = ws_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	next = timer->handler(timer->arg);
	cpu_ns = ws_clock_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns;
	WRITE_ONCE(timer->cpu_ns, timer->cpu_ns + cpu_ns);
	/* Leave the thread at least as much time as the handler took from it. */
	ws_timer_set(timer, max_t(u64, next, ws_now_ns() + cpu_ns));
	errno = saved_errno;
}

int ws_timer_open(struct ws_timer **timer, u64 (*handler)(void *), void *arg)
{
	const struct sigaction action = {
		.sa_sigaction = ws_timer_expired,
		.sa_flags = SA_SIGINFO | SA_RESTART,
	};
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN };
	struct ws_timer *made = malloc(sizeof(*made));
	sigset_t signals;
	int err;

	if (!made)
		return -ENOMEM;
	*made = (struct ws_timer){ .handler = handler, .arg = arg };
	event.sigev_value.sival_ptr = made;
	event.sigev_notify_thread_id = gettid();
	if (sigaction(SIGRTMIN, &action, NULL) ||
	    syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &made->id)) {
		err = -errno;
		free(made);
		return err;
	}
	sigemptyset(&signals);
	sigaddset(&signals, SIGRTMIN);
	pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
	*timer = made;
	return 0;
}

void ws_timer_start(struct ws_timer *timer, u64 at_ns)
{
	WRITE_ONCE(timer->cpu_ns, 0);
	WRITE_ONCE(timer->started, true);
	ws_timer_set(timer, at_ns);
}

/* A signal that is already on its way must not set the timer again. */
u64 ws_timer_stop(struct ws_timer *timer)
{
	WRITE_ONCE(timer->started, false);
	ws_timer_set(timer, WS_FOREVER);
	return READ_ONCE(timer->cpu_ns);
}

void ws_timer_close(struct ws_timer *timer)
{
	syscall(SYS_timer_delete, timer->id);
	free(timer);
}

void ws_timer_wait(u64 until_ns)
{
	const struct timespec until = ws_timespec(until_ns);

	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
		;
}
