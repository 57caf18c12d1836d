// SPDX-License-Identifier: GPL-2.0
/* base/platform.h's threads and heavy barrier, on kthreads. */
#include "wsbench.h"

#include <linux/kthread.h>
#include <linux/pid.h>
#include <linux/sched.h>
#include <linux/sched/task.h>
#include <linux/smp.h>
#include <linux/topology.h>

#include "hosted.h"

/* The most that a run weighs on one CPU, in threads at nice 0. */
#define WS_FULL_WEIGHT_THREADS 4

const char *const ws_thread_limits = "kernel.threads-max or kernel.pid_max";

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
		task = kthread_create_on_node(ws_thread_main, new, node, "%s", name);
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
