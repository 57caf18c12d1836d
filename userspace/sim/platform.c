// SPDX-License-Identifier: GPL-2.0
/* platform.h on the simulated machine. */
#include "sim/hooks.h"

struct ws_sim_platform ws_platform;

const char *const ws_thread_limits = "the host's memory";

/* A system call completes all earlier accesses. */
static void enter_kernel(u64 cost)
{
	ws_core_drain(&ws_current->core);
	ws_spend(cost);
}

static void count_kernel_time(u64 cost)
{
	if (ws_current->core.closed_window != ws_window)
		ws_platform.kernel_time += cost;
}

u64 ws_now_ns(void)
{
	ws_core_await_loads(&ws_current->core);
	ws_spend(ws_costs.clock);
	return ws_scheduler_now() / WS_PS_PER_NS;
}

u64 ws_ticks(void)
{
	ws_spend(ws_costs.time_stamp);
	return ws_current->core.now / WS_PS_PER_NS;
}

void cpu_relax(void)
{
	ws_core_await_loads(&ws_current->core);
	ws_spend(ws_costs.pause);
}

void ws_prefetch(const void *address)
{
	ws_observe(address, WS_PREFETCH, NULL);
}

void ws_churn(u64 iterations)
{
	ws_spend(iterations * ws_costs.multiply_add);
}

bool ws_skip_time(u64 ns)
{
	ws_spend(ns * WS_PS_PER_NS);
	return true;
}

void ws_spend_instructions(u32 instructions)
{
	ws_spend(instructions * ws_costs.instruction);
}

void ws_note_progress(void)
{
	ws_platform.progress++;
}

void ws_note_window_open(void)
{
	ws_platform.progress++;
	ws_window++;
}

void ws_note_window_closed(void)
{
	ws_current->core.closed_window = ws_window;
}

void *ws_alloc(size_t bytes, int node, const struct ws_cancel *cancel)
{
	void *memory;

	if (ws_platform.host_takes_heap) {
		memory = aligned_alloc(WS_ALIGN, ALIGN(bytes, WS_ALIGN));
		return memory ? memset(memory, 0, bytes) : NULL;
	}
	memory = ws_memory_take(bytes, node);
	if (memory)
		enter_kernel(DIV_ROUND_UP(bytes, WS_PAGE_BYTES) * ws_costs.page);
	return ws_cancelled(cancel) ? NULL : memory;
}

void *ws_alloc_spread(size_t bytes, u64 nodes, const struct ws_cancel *cancel)
{
	void *memory = ws_alloc(bytes, WS_ANY_NODE, cancel);

	if (memory && ws_memory_contains(memory))
		ws_memory_spread(memory, bytes, nodes);
	return memory;
}

/* Simulated memory is given back all at once, when the run is forgotten. */
void ws_free(void *memory, size_t bytes)
{
	if (!ws_memory_contains(memory))
		free(memory);
}

bool ws_should_yield(void)
{
	return false;
}

void ws_yield(void)
{
	enter_kernel(ws_costs.system_call);
	ws_scheduler_yield();
}

int ws_current_cpu(void)
{
	return ws_current->cpu;
}

int ws_thread_start(struct ws_thread **thread, void (*body)(void *), void *arg, int cpu,
		    const char *name)
{
	*thread = ws_scheduler_spawn(body, arg, cpu);
	return *thread ? 0 : -ENOMEM;
}

/* Nothing keeps a simulated thread from its CPU for long, so it need not move. */
void ws_thread_pull(struct ws_thread *thread)
{
}

void ws_thread_join(struct ws_thread *thread)
{
	if (thread->state != WS_THREAD_DONE)
		ws_scheduler_sleep(&thread->joiners, WS_FOREVER);
}

int ws_thread_id(const struct ws_thread *thread)
{
	return (int)thread->id + 1;
}

void ws_thread_usage(u64 *cpu_ns, u64 *preemptions)
{
	enter_kernel(2 * ws_costs.system_call);
	*cpu_ns = ws_scheduler_cpu_time() / WS_PS_PER_NS;
	*preemptions = ws_current->preemptions;
}

bool ws_heavy_barrier_usable(void)
{
	return true;
}

bool ws_heavy_barrier_broadcasts(void)
{
	return ws_platform.model->heavy_barrier == WS_BARRIER_MEMBARRIER;
}

static void broadcast_barrier(void)
{
	struct ws_core *core = &ws_current->core;
	u32 interrupted = 0;

	/* Threads take the mutex in the order of their arrival. */
	enter_kernel(ws_costs.system_call);
	for (ws_scheduler_synchronize(); core->now < ws_platform.membarrier_free_at;
	     ws_scheduler_synchronize())
		core->now = ws_platform.membarrier_free_at;
	for (u32 cpu = 0; cpu < ws_memory.nr_cpus; cpu++)
		interrupted += ws_scheduler_interrupt(cpu, ws_costs.interrupt);
	count_kernel_time(interrupted * ws_costs.interrupt);
	if (interrupted)
		core->now += ws_jitter(ws_costs.ipi + (interrupted - 1) * ws_costs.further_ipi);
	ws_platform.membarrier_free_at = core->now;
}

void ws_heavy_barrier(const struct ws_thread *peer)
{
	const u64 began = ws_current->core.now;

	if (ws_heavy_barrier_broadcasts()) {
		broadcast_barrier();
	} else {
		enter_kernel(ws_costs.fence);
		ws_scheduler_synchronize();
		ws_scheduler_interrupt(peer->cpu, ws_costs.interrupt);
		if (peer->cpu != ws_current->cpu)
			ws_current->core.now += ws_jitter(ws_costs.ipi);
	}
	count_kernel_time(ws_current->core.now - began);
	ws_scheduler_synchronize();
}

/* A signal makes the same accesses as a futex on user threads does. */

static struct ws_sleepers *sleepers_of(struct ws_signal *signal)
{
	static_assert(sizeof(signal->sleepers) == sizeof(struct ws_sleepers),
		      "a signal holds a list");
	return (struct ws_sleepers *)signal->sleepers;
}

void ws_signal_init(struct ws_signal *signal)
{
	*signal = (struct ws_signal){};
}

u32 ws_signal_read(const struct ws_signal *signal)
{
	ws_observe(&signal->count, WS_LOAD, __builtin_return_address(0));
	return signal->count;
}

void ws_signal_wait(struct ws_signal *signal, u32 seen, u64 timeout_ns)
{
	const u64 longest_ns = WS_FOREVER / 4 / WS_PS_PER_NS;
	u64 deadline = WS_FOREVER;

	ws_observe(&signal->count, WS_ATOMIC, NULL);
	enter_kernel(ws_costs.system_call);
	ws_scheduler_synchronize();
	if (timeout_ns <= longest_ns)
		deadline = ws_current->core.now + timeout_ns * WS_PS_PER_NS;
	while (signal->count == seen) {
		ws_scheduler_sleep(sleepers_of(signal),
				   min_t(u64, deadline, ws_current->timer.due));
		if (!ws_timer_poll() || ws_current->core.now >= deadline)
			break;
	}
	ws_observe(&signal->count, WS_ATOMIC, NULL);
}

void ws_signal_wake(struct ws_signal *signal, int waiters)
{
	struct ws_sleepers *sleepers = sleepers_of(signal);

	ws_observe(&signal->count, WS_ATOMIC, NULL);
	signal->count++;
	if (!sleepers->first)
		return;
	/* The sleepers are chosen at once, and then woken one after another. */
	ws_current->core.now += ws_costs.system_call;
	while (waiters-- && ws_scheduler_wake(sleepers)) {
		ws_current->core.now += ws_costs.wake_call;
		count_kernel_time(ws_costs.wake_call + ws_costs.wake_up);
	}
}

/* No counter opens, so the calls on an open one can be left to the port for real threads. */
int ws_pmu_open(struct ws_pmu **pmu, const struct ws_event *event, int cpu)
{
	return -ENOENT;
}
