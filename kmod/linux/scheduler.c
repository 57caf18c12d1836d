// SPDX-License-Identifier: GPL-2.0
/* base/platform.h's clock, yields and signals. They allocate nothing, so memory.c may use them. */
#include "wsbench.h"

#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>
#include <linux/smp.h>

#include "compat.h"
#include "hosted.h"

u64 ws_now_ns(void)
{
	return ktime_get_ns();
}

int ws_thread_main(void *data)
{
	struct ws_thread *thread = data;

	thread->body(thread->arg);
	ws_signal_wake(&thread->returned, WS_WAKE_ALL);
	return 0;
}

/*
 * The hosted kernel counts CPU time only at each tick, and cannot see the host give the CPU to
 * another process. So a thread there takes the host's count for its whole CPU, less the part that
 * passed while it was away. That kernel never switches a thread out unasked.
 */
struct ws_absence {
	u64 cpu_ns;
	unsigned long switches;
};

static unsigned long switches(void)
{
	return READ_ONCE(current->nvcsw) + READ_ONCE(current->nivcsw);
}

static struct ws_absence begin_absence(void)
{
	return (struct ws_absence){ WS_HOSTED ? ws_hosted_cpu_ns() : 0, switches() };
}

static void end_absence(struct ws_absence absence)
{
	struct ws_thread *thread;

	if (!WS_HOSTED || switches() == absence.switches || kthread_func(current) != ws_thread_main)
		return;
	thread = kthread_data(current);
	thread->away_ns += ws_hosted_cpu_ns() - absence.cpu_ns;
}

/*
 * Under lazy preemption a task that wakes asks for the CPU with a flag that need_resched() ignores,
 * and only the next tick enforces it. Nor does cond_resched() do anything there.
 */
static bool due_for_preemption(void)
{
	return need_resched() || test_thread_flag(TIF_NEED_RESCHED_LAZY);
}

/*
 * A thread that has its CPU to itself is never asked to yield. It must still pass
 * through a quiescent state, or ftrace, kprobes and BPF wait for the whole run. The
 * hosted kernel has none of those, and must not switch here.
 */
bool ws_should_yield(void)
{
	if (due_for_preemption())
		return true;
	if (!WS_HOSTED)
		cond_resched_tasks_rcu_qs();
	return false;
}

/*
 * This is sched_yield(), which the runtimes' protocols call. Nothing relies on it for
 * progress. A thread that is merely due for preemption only reschedules. If it yielded, a
 * reader of debugfs would go behind hundreds of workers each time.
 */
void ws_yield(void)
{
	const struct ws_absence absence = begin_absence();

	if (due_for_preemption())
		schedule();
	else
		yield();
	end_absence(absence);
}

int ws_current_cpu(void)
{
	return raw_smp_processor_id();
}

void ws_signal_init(struct ws_signal *signal)
{
	atomic_set(&signal->count, 0);
	init_waitqueue_head(&signal->waiters);
}

u32 ws_signal_read(const struct ws_signal *signal)
{
	/* Pairs with the release in ws_signal_wake(). */
	return atomic_read_acquire(&signal->count);
}

/* A sleep in TASK_IDLE ignores signals, and counts neither as load nor as a hung task. */
void ws_signal_wait(struct ws_signal *signal, u32 seen, u64 timeout_ns)
{
	const struct ws_absence absence = begin_absence();
	ktime_t timeout = ns_to_ktime(timeout_ns);
	DEFINE_WAIT(wait);

	/* The barrier in setting the state pairs with wq_has_sleeper() in ws_signal_wake(). */
	prepare_to_wait_exclusive(&signal->waiters, &wait, TASK_IDLE);
	if (ws_signal_read(signal) == seen)
		schedule_hrtimeout(timeout_ns < KTIME_MAX ? &timeout : NULL, HRTIMER_MODE_REL);
	finish_wait(&signal->waiters, &wait);
	end_absence(absence);
}

void ws_signal_wake(struct ws_signal *signal, int waiters)
{
	/* Pairs with the acquire in ws_signal_read(). */
	atomic_inc_return_release(&signal->count);
	if (waiters > 0 && wq_has_sleeper(&signal->waiters))
		wake_up_nr(&signal->waiters, waiters);
}
