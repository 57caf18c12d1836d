// SPDX-License-Identifier: GPL-2.0
/* base/platform.h's threads, signals, clock and heavy barrier, on kthreads. */
#include "wsbench.h"

#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/pid.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>
#include <linux/sched/task.h>
#include <linux/smp.h>
#include <linux/topology.h>

#include "compat.h"
#include "hosted.h"
#include "memory.h"

/* The most that a run weighs on one CPU, in threads at nice 0. */
#define WS_FULL_WEIGHT_THREADS 4

struct ws_thread {
	struct task_struct *task;
	void (*body)(void *arg);
	void *arg;
	struct ws_signal returned;
	u64 away_ns; /* see struct ws_absence */
};

const char *const ws_thread_limits = "kernel.threads-max or kernel.pid_max";

u64 ws_now_ns(void)
{
	return ktime_get_ns();
}

static int thread_main(void *data)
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

	if (!WS_HOSTED || switches() == absence.switches || kthread_func(current) != thread_main)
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

int ws_thread_start(struct ws_thread **thread, void (*body)(void *), void *arg, int cpu,
		    const char *name)
{
	int node = cpu == WS_ANY_CPU ? NUMA_NO_NODE : cpu_to_node(cpu);
	struct ws_thread *new = ws_alloc(sizeof(*new), node, NULL);
	struct task_struct *task = ERR_PTR(-EAGAIN);

	if (!new)
		return -ENOMEM;
	new->body = body;
	new->arg = arg;
	ws_signal_init(&new->returned);
	if (!ws_should_fail())
		task = kthread_create_on_node(thread_main, new, node, "%s", name);
	if (IS_ERR(task)) {
		ws_free(new, sizeof(*new));
		return PTR_ERR(task);
	}

	/* The thread exits when its body returns, which may be long before it is joined. */
	new->task = get_task_struct(task);
	if (cpu != WS_ANY_CPU)
		kthread_bind(task, cpu);
	*thread = new;
	wake_up_process(task);
	return 0;
}

/*
 * The scheduler shares a CPU out by thread. Beside 512 workers at nice 0, a process
 * that reads the counters or stops the run would be 513 times slower. So the more
 * threads share a CPU, the less each weighs: each nice level takes off a fifth.
 */
void ws_thread_share_cpu(struct ws_thread *thread, u32 threads)
{
	u32 weight = threads * 1024;
	int nice = 0;

	for (; weight > WS_FULL_WEIGHT_THREADS * 1024 && nice < MAX_NICE; nice++)
		weight -= weight / 5;
	set_user_nice(thread->task, nice);
}

/*
 * Move @thread to the caller's CPU. This fails only if that CPU is going offline, and then the
 * next call comes from another CPU.
 */
void ws_thread_pull(struct ws_thread *thread)
{
	set_cpus_allowed_ptr(thread->task, cpumask_of(ws_current_cpu()));
}

/*
 * A kthread that is stopped before it first runs skips its function, so wait for
 * the body first. kthread_stop() then waits until the thread has left our text.
 */
void ws_thread_join(struct ws_thread *thread)
{
	while (!ws_signal_read(&thread->returned))
		ws_signal_wait(&thread->returned, 0, WS_FOREVER);
	kthread_stop(thread->task);
	put_task_struct(thread->task);
	ws_free(thread, sizeof(*thread));
}

int ws_thread_id(const struct ws_thread *thread)
{
	return task_pid_nr(thread->task);
}

void ws_thread_usage(u64 *cpu_ns, u64 *preemptions)
{
	if (WS_HOSTED) {
		const struct ws_thread *thread = kthread_data(current);

		*cpu_ns = ws_hosted_cpu_ns() - thread->away_ns;
		*preemptions = ws_hosted_preemptions() + READ_ONCE(current->nivcsw);
		return;
	}
	/* The run time is up to a tick old. Modules can refresh it only by way of the scheduler. */
	schedule();
	*cpu_ns = READ_ONCE(current->se.sum_exec_runtime);
	*preemptions = READ_ONCE(current->nivcsw);
}

bool ws_heavy_barrier_broadcasts(void)
{
	return false;
}

bool ws_heavy_barrier_usable(void)
{
	return true;
}

static void interrupt_barrier(void *unused)
{
	/* This is the peer's ws_light_barrier(). Pairs with both in ws_heavy_barrier(). */
	smp_mb();
}

/*
 * The interrupt puts a full barrier between two of the peer's instructions. If it
 * misses the peer, which is asleep or has moved, or finds the CPU offline, then a
 * context switch is that barrier: the peer left this CPU before the call ended,
 * and it enters any other only after we have read task_cpu().
 */
void ws_heavy_barrier(const struct ws_thread *peer)
{
	/* Order our stores before the peer's later loads. Pairs with interrupt_barrier(). */
	smp_mb();
	smp_call_function_single(task_cpu(peer->task), interrupt_barrier, NULL, true);
	/* Order the peer's earlier stores before our loads. Pairs with interrupt_barrier(). */
	smp_mb();
}
