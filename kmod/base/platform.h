/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that portable code may ask of the machine. The module, the tool and the
 * model checker each supply a port.h and the functions declared here.
 *
 * port.h gives, under the kernel's names: fixed-width types, errno values,
 * string functions, vsnprintf(), compiler annotations, READ_ONCE(), cmpxchg()
 * and the smp_*() barriers. It adds struct ws_signal, ws_ticks(),
 * ws_light_barrier(), the ws_trace_*() points, and ws_atomic_add(word, n): a
 * fully ordered fetch-and-add that gives the new value.
 */
#ifndef WS_PLATFORM_H
#define WS_PLATFORM_H

#include "port.h"

#include "base/simulation.h"

#define WS_ANY_CPU (-1)
#define WS_ANY_NODE (-1)
#define WS_FOREVER U64_MAX

/* Every allocation starts on this boundary, which is the largest padding. */
#define WS_ALIGN 256

/* A monotonic clock that all CPUs share. */
u64 ws_now_ns(void);

/* Give up once *@flag is set, or once the clock reaches @deadline_ns. */
struct ws_cancel {
	const u32 *flag;
	u64 deadline_ns;
};

static inline bool ws_cancelled(const struct ws_cancel *cancel)
{
	return cancel && (READ_ONCE(*cancel->flag) || ws_now_ns() >= cancel->deadline_ns);
}

/*
 * Zeroed, resident, WS_ALIGN-aligned memory, from @node if it has some. It may
 * sleep. Returns NULL rather than press the host, and as soon as @cancel says
 * so (@cancel may be NULL). ws_free() takes the same size, and accepts NULL.
 */
void *__must_check ws_alloc(size_t bytes, int node, const struct ws_cancel *cancel);
void ws_free(void *memory, size_t bytes);

/* The same, interleaved over the set of @nodes. If that is empty, any node will do. */
void *__must_check ws_alloc_spread(size_t bytes, u64 nodes, const struct ws_cancel *cancel);

/* A set of nodes is one word. It cannot hold a node with a higher number. */
static inline u64 ws_node_bit(u32 node)
{
	return node < 64 ? BIT_ULL(node) : 0;
}

/* Return the member of a set that follows @node, or else its first. The set is not empty. */
static inline u32 ws_next_node(u64 nodes, u32 node)
{
	return __ffs(nodes & ~1ULL << node ?: nodes);
}

/* Every loop calls this once in a bounded while, and ws_yield() if it says so. */
bool ws_should_yield(void);

/* Let any other thread that waits for this CPU run. */
void ws_yield(void);

static inline void ws_offer_cpu(void)
{
	if (ws_should_yield())
		ws_yield();
}

/* The CPU on which the calling thread runs. */
int ws_current_cpu(void);

struct ws_thread;

/*
 * Run @body(@arg) on a new thread bound to @cpu. This does not wait for @cpu to be
 * free. Once it returns 0, @body is sure to run before the thread is joined.
 */
int __must_check ws_thread_start(struct ws_thread **thread, void (*body)(void *), void *arg,
				 int cpu, const char *name);

/* The settings to raise when that fails with -EAGAIN, as words for a message. */
extern const char *const ws_thread_limits;

/*
 * Bind @thread to the caller's CPU. A real-time task may keep a thread from its own
 * CPU for ever, whereas the caller's is evidently available. This may sleep, and is
 * allowed at any time until @thread is joined.
 */
void ws_thread_pull(struct ws_thread *thread);

/* Wait until the body has returned and the thread is gone, then free @thread. */
void ws_thread_join(struct ws_thread *thread);

/* The id that perf -t takes. */
int ws_thread_id(const struct ws_thread *thread);

/* The calling thread's CPU time and involuntary context switches so far. */
void ws_thread_usage(u64 *cpu_ns, u64 *preemptions);

/*
 * An asymmetric fence. ws_heavy_barrier() is a full barrier that also makes one
 * of each ws_light_barrier() in @peer, which costs @peer nothing until then.
 * Where it is not usable, it is a full barrier for the caller alone.
 */
bool ws_heavy_barrier_usable(void);

/* Whether a heavy barrier interrupts every running thread of the run, and not @peer alone. */
bool ws_heavy_barrier_broadcasts(void);

#ifndef ws_heavy_barrier
void ws_heavy_barrier(const struct ws_thread *peer);
#endif

/*
 * A signal counts wake-ups. Read it, test the condition, then wait with what
 * was read: a wake-up since the read ends the wait at once. The read acquires
 * and the wake-up releases. A wait may end early, its time-out has high
 * resolution, and it adds nothing to the load average. A wake-up never sleeps.
 */
#define WS_WAKE_ALL INT_MAX

void ws_signal_init(struct ws_signal *signal);
u32 ws_signal_read(const struct ws_signal *signal);
void ws_signal_wait(struct ws_signal *signal, u32 seen, u64 timeout_ns);
void ws_signal_wake(struct ws_signal *signal, int waiters);

/*
 * A timer interrupts the thread that opened it at any instruction, even during a wait, which then
 * goes on. The thread stands still while @handler(@arg) runs, but a heavy barrier that is aimed at
 * it completes. The handler may not lock, allocate or use signals. It returns the time at which
 * to call it again, or WS_FOREVER. Where timers are slow, that call is put off so that the thread
 * still makes progress. Only the timer's own thread calls these functions.
 */
struct ws_timer;

int __must_check ws_timer_open(struct ws_timer **timer, u64 (*handler)(void *), void *arg);
void ws_timer_start(struct ws_timer *timer, u64 at_ns);

/* Return the CPU time that ws_thread_usage() has counted for the handler since the start. */
u64 ws_timer_stop(struct ws_timer *timer);

/* The timer must be stopped. */
void ws_timer_close(struct ws_timer *timer);

/* For a handler: let the time pass until @until_ns. In the module, this holds the whole CPU. */
void ws_timer_wait(u64 until_ns);

struct ws_event;
struct ws_reading;
struct ws_pmu;

/* Open a stopped counter of @event for the calling thread, which is bound to @cpu. */
int __must_check ws_pmu_open(struct ws_pmu **pmu, const struct ws_event *event, int cpu);
void ws_pmu_enable(struct ws_pmu *pmu);
void ws_pmu_disable(struct ws_pmu *pmu);

/* The count and times over every enabled stretch so far. */
void ws_pmu_read(struct ws_pmu *pmu, struct ws_reading *reading);
void ws_pmu_close(struct ws_pmu *pmu);

#endif
