// SPDX-License-Identifier: GPL-2.0
/*
 * base/platform.h's timers, on hrtimers that are pinned to the thread's CPU.
 *
 * A kthread cannot be made to sleep at an arbitrary instruction, least of all in a kernel without
 * preemption. So the handler takes the CPU instead. It runs in a soft interrupt, where hard
 * interrupts stay on: the tick goes on, and the IPI of a heavy barrier is answered.
 */
#include "wsbench.h"

#include <linux/hrtimer.h>
#include <linux/sched.h>

#include "compat.h"

#define WS_MAX_REST_NS (20 * NSEC_PER_MSEC)

struct ws_timer {
	struct hrtimer hrtimer;
	u64 (*handler)(void *arg);
	void *arg;
	struct task_struct *task;
	u64 cpu_ns;
};

static enum hrtimer_restart timer_expired(struct hrtimer *hrtimer)
{
	struct ws_timer *timer = container_of(hrtimer, struct ws_timer, hrtimer);
	const u64 began = ws_now_ns();
	const u64 late = max_t(s64, began - ktime_to_ns(hrtimer_get_expires(hrtimer)), 0);
	const u64 next = timer->handler(timer->arg);
	const u64 now = ws_now_ns();

	/* Unless it keeps such time apart, the scheduler charges it to the task it interrupted. */
	if (!IS_ENABLED(CONFIG_IRQ_TIME_ACCOUNTING) && current == timer->task)
		timer->cpu_ns += now - began;
	if (next == WS_FOREVER)
		return HRTIMER_NORESTART;
	/* The way back from an interrupt may be as slow as the way here. Leave time for both. */
	hrtimer_set_expires(hrtimer, max_t(u64, next, now + min_t(u64, 2 * late, WS_MAX_REST_NS)));
	return HRTIMER_RESTART;
}

int ws_timer_open(struct ws_timer **timer, u64 (*handler)(void *), void *arg)
{
	struct ws_timer *new = ws_alloc(sizeof(*new), numa_node_id(), NULL);

	if (!new)
		return -ENOMEM;
	new->handler = handler;
	new->arg = arg;
	new->task = current;
	hrtimer_setup(&new->hrtimer, timer_expired, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_SOFT);
	*timer = new;
	return 0;
}

void ws_timer_start(struct ws_timer *timer, u64 at_ns)
{
	timer->cpu_ns = 0;
	hrtimer_start(&timer->hrtimer, ns_to_ktime(at_ns), HRTIMER_MODE_ABS_PINNED_SOFT);
}

/*
 * A run that is stopping may move the thread away from its timer, and CPU hotplug the timer away
 * from its thread. So the handler may be running elsewhere, and this waits for it.
 */
u64 ws_timer_stop(struct ws_timer *timer)
{
	hrtimer_cancel(&timer->hrtimer);
	return timer->cpu_ns;
}

void ws_timer_close(struct ws_timer *timer)
{
	ws_free(timer, sizeof(*timer));
}

void ws_timer_wait(u64 until_ns)
{
	while (ws_now_ns() < until_ns)
		cpu_relax();
}
