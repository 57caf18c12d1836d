// SPDX-License-Identifier: GPL-2.0
/*
 * Runs <wsbench/fork_join.h> under the checker, on random trees of tasks. No sleep times out, and
 * the root may wait for another worker to start its spawn, so a lost wake-up never ends.
 */
#include <pthread.h>

#include "model.h"

#define WS_FRAMES 3
#define WS_MOST_SPAWNS 7

static struct {
	ws_word clock_ns;
	ws_word tick_ns;
	ws_word lock;
	bool fenced;
	bool has_root; /* worker 0 has a tree of its own, beside the caller's */
	unsigned int spawns;
	bool started[WS_MODEL_TASKS];
} ws_scene;

static void ws_interrupt_all(const struct ws_site *site)
{
	for (unsigned int i = 0; !ws_scene.fenced && i < WS_MODEL_THREADS; i++)
		ws_model_interrupt(&(struct ws_thread){ i }, site);
}

static void ws_lock(void)
{
	while (ws_model_cmpxchg(&ws_scene.lock, 0, 1))
		ws_model_yield();
}

static void ws_unlock(void)
{
	ws_model_store(&ws_scene.lock, 0, WS_HERE);
}

/* A condition variable counts its signals. The lock orders all that goes with them. */
static void ws_wait(const volatile char *signals)
{
	const char seen = *signals;

	ws_unlock();
	while (*signals == seen)
		ws_model_yield();
	ws_lock();
}

#define pthread_mutex_lock(mutex) ws_lock()
#define pthread_mutex_unlock(mutex) ws_unlock()
#define pthread_cond_wait(condition, mutex) ws_wait((char *)(condition))
#define pthread_cond_signal(condition) (++*(char *)(condition))
#define pthread_cond_destroy(condition) ((void)0)

#define ws_split_load(at) ws_model_load(at, NULL)
#define ws_split_store(at, value) ws_model_store(at, value, NULL)
#define ws_split_acquire(at) ws_model_load(at, WS_HERE)
#define ws_split_release(at, value) ws_model_store(at, value, WS_HERE)
#define ws_split_cas ws_model_cmpxchg
#define ws_split_light_barrier() ws_model_fence(WS_FENCE_LIGHT, WS_HERE)
#define ws_split_heavy_barrier(queue) (ws_interrupt_all(WS_HERE), true)
#define ws_split_relax ws_model_yield
#define ws_split_prefetch_to_write(at) ((void)0)
#define ws_split_membarrier(command) (!ws_scene.fenced)
#define ws_split_cpus() 1
#define ws_split_clock() (ws_scene.clock_ns += ws_scene.tick_ns)
#define ws_split_now(theft) ws_split_clock()
#define ws_split_last_rescue(queue) (&ws_scene.clock_ns)

#include <wsbench/fork_join.h>

static struct ws_team ws_team;
static struct ws_team_worker ws_workers[WS_MODEL_THREADS];
static struct ws_frame ws_frames[WS_MODEL_THREADS][WS_FRAMES + 3];

/* Writing a task's payload stands for writing its arguments, and later its result. */
static unsigned int ws_new_task(void)
{
	ws_model_write_payload(ws_scene.spawns);
	return ws_scene.spawns++;
}

static void ws_expect_result(unsigned int task, unsigned int result)
{
	ws_model_read_payload(task);
	if (result != ~task)
		ws_model_fail("a join got the wrong result");
}

WS_TASK(unsigned int, ws_tree, unsigned int, task, bool, root)
{
	unsigned int children[WS_MOST_SPAWNS], unjoined = 0;

	if (task >= ws_scene.spawns || ws_scene.started[task])
		ws_model_fail("a task ran twice");
	ws_scene.started[task] = true;
	ws_model_read_payload(task);
	for (int steps = ws_model_random(root ? 9 : 3); steps > 0 || unjoined; steps--) {
		if (steps > 0 && ws_scene.spawns < WS_MOST_SPAWNS &&
		    (!unjoined || ws_model_random(2))) {
			const bool delays = root && ws_model_random(2);
			const bool waits = root && !ws_model_random(3);
			const unsigned int child = ws_new_task();

			for (int delay = delays ? ws_model_random(60) : 0; delay; delay--)
				ws_model_yield();
			children[unjoined++] = child;
			WS_SPAWN(ws_tree, child, false);
			while (waits && !ws_scene.started[child])
				ws_model_yield();
		} else if (unjoined) {
			const unsigned int result = WS_JOIN(ws_tree);

			ws_expect_result(children[--unjoined], result);
		}
	}
	ws_model_write_payload(task);
	return ~task;
}

void ws_team_set_up(int workers)
{
	/* With these ticks: a search lasts long enough for a rescue; it ends almost at once. */
	static const ws_word ticks_ns[] = { WS_SPLIT_RESCUE_NS / 4, WS_SEARCH_NS };

	memset(&ws_scene, 0, sizeof(ws_scene));
	memset(ws_workers, 0, sizeof(ws_workers));
	memset(ws_frames, 0, sizeof(ws_frames));
	ws_scene.tick_ns = ticks_ns[ws_model_random(2)];
	ws_scene.fenced = !ws_model_random(6);
	ws_scene.has_root = workers < WS_MODEL_THREADS && ws_model_random(2);
	ws_team = (struct ws_team){ .workers = ws_workers, .size = workers };
	ws_model_share(&ws_scene.lock, 1);
	ws_model_share(&ws_team.wanted, 1);
	ws_model_share(&ws_team.has_calls, 1);
	for (int i = 0; i < workers; i++) {
		ws_worker_init(&ws_workers[i], &ws_team, ws_frames[i]);
		ws_model_share(ws_workers[i].queue.bounds, 2);
		ws_model_share(&ws_workers[i].queue.state, 2);
		for (int frame = 0; frame <= WS_FRAMES; frame++)
			ws_model_share(&ws_workers[i].frames[frame].function, 2);
	}
}

static void ws_run_tree(struct ws_team_worker *self, bool root)
{
	struct ws_place here = { self, self->frames }, *ws_here = &here;
	const unsigned int task = ws_new_task();

	ws_expect_result(task, self->team ? WS_CALL(ws_tree, task, root) :
					    WS_RUN(&ws_team, ws_tree, task, root));
}

void ws_team_play(unsigned int thread)
{
	struct ws_team_worker *self = &ws_workers[thread];
	const bool root = !ws_scene.has_root;

	/* Some workers look as if they had used up their stack. */
	self->stack = (uintptr_t)__builtin_frame_address(0) + WS_STACK_BYTES * !ws_model_random(6);
	if (!thread && ws_scene.has_root) {
		ws_run_tree(self, true);
		ws_scene.has_root = false;
	}
	if (thread < WS_MODEL_THREADS - 1) {
		ws_worker_help(self, NULL);
		return;
	}
	for (unsigned int calls = 1 + ws_model_random(2); calls; calls--)
		ws_run_tree(self, root);
	while (ws_scene.has_root)
		ws_model_yield();
	ws_team_dismiss(&ws_team);
}

void ws_team_finish(void)
{
	for (unsigned int task = 0; task < ws_scene.spawns; task++) {
		if (!ws_scene.started[task])
			ws_model_fail("a task was lost");
	}
	if (ws_team.sleepers || ws_team.scouts)
		ws_model_fail("the team miscounted its sleepers or scouts");
}
