// SPDX-License-Identifier: GPL-2.0
/*
 * Timers on the simulated machine. A thread's horizon never lies beyond its timer, so the handler
 * runs at the first basic block that the thread enters once the timer is due.
 */
#include "sim/scheduler.h"

static void set_due(struct ws_timer *timer, u64 at_ns)
{
	struct ws_core *core = &ws_current->core;

	timer->due = at_ns == WS_FOREVER ? WS_FOREVER : at_ns * WS_PS_PER_NS;
	ws_core_set_horizon(core, min_t(u64, core->horizon, timer->due));
}

bool ws_timer_poll(void)
{
	struct ws_timer *timer = &ws_current->timer;
	u64 cpu_time;

	if (ws_current->core.now < timer->due)
		return false;
	timer->due = WS_FOREVER;
	cpu_time = ws_scheduler_cpu_time();
	set_due(timer, timer->handler(timer->argument));
	timer->cpu_time += ws_scheduler_cpu_time() - cpu_time;
	return true;
}

int ws_timer_open(struct ws_timer **timer, u64 (*handler)(void *), void *arg)
{
	ws_current->timer.handler = handler;
	ws_current->timer.argument = arg;
	*timer = &ws_current->timer;
	return 0;
}

void ws_timer_start(struct ws_timer *timer, u64 at_ns)
{
	timer->cpu_time = 0;
	set_due(timer, at_ns);
}

u64 ws_timer_stop(struct ws_timer *timer)
{
	set_due(timer, WS_FOREVER);
	return timer->cpu_time / WS_PS_PER_NS;
}

void ws_timer_close(struct ws_timer *timer)
{
}

/* The thread leaves its CPU, so its store buffer drains and no heavy barrier waits for it. */
void ws_timer_wait(u64 until_ns)
{
	ws_scheduler_suspend(until_ns * WS_PS_PER_NS);
}
