// SPDX-License-Identifier: GPL-2.0
/* Threads and the asymmetric barrier, on pthreads. */
#include <linux/membarrier.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "faults.h"
#include "base/topology.h"

/* Less than a huge page, so that a thousand stacks stay a few pages each. */
#define WS_STACK_BYTES (1UL << 20)

struct ws_thread {
	pthread_t handle;
	void (*body)(void *arg);
	void *arg;
	const char *name; /* valid until @started is posted */
	sem_t started;
	sem_t proceed; /* posted once the thread is bound, and again when it is joined */
	int id;
};

const char *const ws_thread_limits =
	"ulimit -u, ulimit -v, the cgroup's pids.max or kernel.threads-max";

static u64 ws_threads;
static bool ws_membarrier_ready;
static bool ws_membarrier_forbidden;

/* The kernel preempts a user thread without being asked. */
bool ws_should_yield(void)
{
	return false;
}

void ws_yield(void)
{
	sched_yield();
}

int ws_current_cpu(void)
{
	return sched_getcpu();
}

/*
 * The thread reports its id before it is bound, because it may never get its own CPU.
 * It stays until it is joined, so that the id cannot pass to another thread.
 */
static void *ws_thread_main(void *arg)
{
	struct ws_thread *thread = arg;

	prctl(PR_SET_NAME, thread->name);
	/* The default would add 50 us to every short sleep. */
	prctl(PR_SET_TIMERSLACK, 1UL);
	thread->id = gettid();
	sem_post(&thread->started);
	TEMP_FAILURE_RETRY(sem_wait(&thread->proceed));
	if (thread->body)
		thread->body(thread->arg);
	TEMP_FAILURE_RETRY(sem_wait(&thread->proceed));
	return NULL;
}

/* The set stays empty if it cannot hold @cpu, and the kernel refuses that. */
static int ws_bind(const struct ws_thread *thread, int cpu)
{
	cpu_set_t set[WS_MAX_CPUS / CPU_SETSIZE] = {};

	CPU_SET_S(cpu, sizeof(set), set);
	return sched_setaffinity(thread->id, sizeof(set), set) ? -errno : 0;
}

/* Signals are for the tool's own thread, but for faults, which a sanitizer must see. */
static int ws_spawn(struct ws_thread *thread, const pthread_attr_t *attributes)
{
	sigset_t blocked, before;
	int err;

	sigfillset(&blocked);
	sigdelset(&blocked, SIGSEGV);
	sigdelset(&blocked, SIGBUS);
	sigdelset(&blocked, SIGFPE);
	sigdelset(&blocked, SIGILL);
	pthread_sigmask(SIG_SETMASK, &blocked, &before);
	err = -pthread_create(&thread->handle, attributes, ws_thread_main, thread);
	if (!err)
		TEMP_FAILURE_RETRY(sem_wait(&thread->started));
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return err;
}

int ws_thread_start(struct ws_thread **thread, void (*body)(void *), void *arg, int cpu,
		    const char *name)
{
	pthread_attr_t attributes;
	struct ws_thread *made;
	int err;

	if (ws_fault_strikes(WS_FAULT_THREAD))
		return -EAGAIN;
	made = malloc(sizeof(*made));
	if (!made)
		return -ENOMEM;
	*made = (struct ws_thread){ .body = body, .arg = arg, .name = name };
	sem_init(&made->started, 0, 0);
	sem_init(&made->proceed, 0, 0);

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, WS_STACK_BYTES);
	err = ws_spawn(made, &attributes);
	pthread_attr_destroy(&attributes);
	if (err) {
		free(made);
		return err;
	}
	__atomic_fetch_add(&ws_threads, 1, __ATOMIC_RELAXED);

	err = cpu == WS_ANY_CPU ? 0 : ws_bind(made, cpu);
	if (err)
		made->body = NULL;
	sem_post(&made->proceed);
	if (err)
		ws_thread_join(made);
	else
		*thread = made;
	return err;
}

void ws_thread_pull(struct ws_thread *thread)
{
	ws_bind(thread, ws_current_cpu());
}

void ws_thread_join(struct ws_thread *thread)
{
	sem_post(&thread->proceed);
	pthread_join(thread->handle, NULL);
	__atomic_fetch_sub(&ws_threads, 1, __ATOMIC_RELAXED);
	free(thread);
}

int ws_thread_id(const struct ws_thread *thread)
{
	return thread->id;
}

u64 ws_held_threads(void)
{
	return READ_ONCE(ws_threads);
}

static void ws_membarrier_register(void)
{
	ws_membarrier_ready = !syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0,
				       0);
}

void ws_heavy_barrier_forbid(bool forbid)
{
	WRITE_ONCE(ws_membarrier_forbidden, forbid);
}

bool ws_heavy_barrier_broadcasts(void)
{
	return true;
}

bool ws_heavy_barrier_usable(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, ws_membarrier_register);
	return ws_membarrier_ready && !READ_ONCE(ws_membarrier_forbidden);
}

/* membarrier() cannot aim at one thread: it interrupts every CPU that runs this process. */
void ws_heavy_barrier(const struct ws_thread *peer)
{
	if (!ws_heavy_barrier_usable()) {
		/* Pairs with the full barrier that the peer then has to use. */
		smp_mb();
		return;
	}
	/* Once registered, it fails only while the kernel cannot allocate a CPU mask. */
	while (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0))
		ws_yield();
}
