/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Copyright 2026 The wsbench developers
 *
 * The scheduler behind <wsbench/fork_join.h>, which is the header to include. Each worker has a
 * split queue whose slots are the frames of its unjoined spawns. A thief runs a task in its frame,
 * and leaves the result there.
 *
 *    frames       top       split point         next
 *     v            v             v               v
 *     [ stolen ... )[ public ... )[ private ..... )      next travels in a register
 *
 * The invariants of split.h hold, with these differences:
 *
 * 1. No word holds bottom. A spawn stores its frame's function last, and a join clears it first,
 *    so the tasks end at the first frame without one. A rescue looks for that frame.
 * 2. The bounds are addresses, and both a spawn and a join store before they check theirs.
 * 3. top falls again when a stolen frame is joined, which raises the version.
 * 4. A spawn that finds no frame left runs at once, and its result waits in a block on the heap.
 *    So do the spawns that a C++ exception withdraws. While there is such a block, the bounds are
 *    invalid and every spawn runs at once. That holds throughout a recording; see record.h.
 *
 * Workers that find nothing sleep. One that is woken to look for tasks is a scout, and a scout
 * that finds some wakes others.
 *
 * 5. The team's flag "wanted" is set while some workers sleep and none is a scout.
 * 6. Whoever sets it then invalidates all the bounds, runs a heavy barrier, and looks at every
 *    queue. So either it sees a spawn, and becomes a scout, or that spawn takes the slow path.
 * 7. A slow path that sees the flag wakes a scout, or else leaves its bounds invalid.
 */
#ifndef WSBENCH_TEAM_H
#define WSBENCH_TEAM_H

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "record.h"
#include "split.h"

/* A worker has this many frames. Only those that it uses take memory. */
#ifndef WS_FRAMES
#define WS_FRAMES (1 << 18)
#elif WS_FRAMES < 1 || WS_FRAMES > 1 << 23
#error "WS_FRAMES must be from 1 to 2^23"
#endif

/* Every stolen task starts with this many bytes of stack. A worker's stack is twice as large. */
#ifndef WS_STACK_BYTES
#define WS_STACK_BYTES ((size_t)16 << 20)
#endif

#define WS_TEAM_COLD WS_SPLIT_OUTLINE __attribute__((__cold__))

#define WS_FRAME_BYTES 128
#define WS_FRAME_DATA_BYTES 96
#define WS_BLOCK_FRAMES 32

/* A worker searches for this long before it sleeps, which leaves time for a rescue. */
#define WS_SEARCH_NS 50000

/* A scout that has found a task wakes this many more. */
#define WS_SCOUTS 2

/* The bits of a stolen frame's status. Above them is the thief's index, plus one. */
#define WS_FRAME_DONE 1
#define WS_FRAME_AWAITED 2 /* the owner may be asleep */
#define WS_FRAME_THIEF_SHIFT 2

/* In place of a function: the frame is in use, but has no task for a thief. */
#define WS_FRAME_BUSY 1

struct ws_frame {
	ws_split_word function; /* a ws_frame_function, or 0 if the frame is free */
	ws_split_word status;
	ws_split_word deferred; /* in a block: the function, if an exception kept it from running */
	bool thrown;		/* the result is a C++ exception */

	/* The arguments, and then the result. */
	unsigned char data[WS_FRAME_DATA_BYTES] __attribute__((__aligned__(32)));
} __attribute__((__aligned__(WS_FRAME_BYTES)));

/* Frames for the spawns outside the queue. The first stands for @link, which is just below it. */
struct ws_frame_block {
	struct ws_frame frames[WS_BLOCK_FRAMES];
	struct ws_frame *link;
	struct ws_frame_block *previous;
};

enum ws_sleep {
	WS_AWAKE,
	WS_IDLE,
	WS_AT_JOIN,
	WS_OUT_OF_STACK /* at a join, and may not steal */
};

struct ws_team_worker {
	struct ws_split queue;

	/* Fixed. */
	struct ws_team *team __attribute__((__aligned__(WS_SPLIT_PAD)));
	struct ws_frame *frames;
	void *memory;
	pthread_t thread;

	/* Only the worker uses these. */
	struct ws_frame *recent __attribute__((__aligned__(WS_SPLIT_PAD))); /* next, or near it */
	struct ws_frame_block *block;					    /* the newest */
	struct ws_frame *bottom; /* while there is a block: where the queue ends */
	size_t kept;		 /* spawns in the blocks */
	uintptr_t stack;	 /* where the stack begins */
	ws_split_word random;

	/* While the worker sleeps, the holder of the team's lock may change these. */
	struct ws_team_worker *victim; /* the likeliest to have tasks */
	bool scout;

	/* Under that lock. */
	enum ws_sleep sleep;
	pthread_cond_t woken;
};

/* A call from outside the team, on the caller's stack. */
struct ws_team_call {
	struct ws_frame *frame; /* NULL once it has run */
	struct ws_team_call *later;
	pthread_cond_t done;
};

struct ws_team {
	struct ws_team_worker *workers;
	unsigned int size;
	ws_team_recorder *recorder; /* NULL unless the program is being recorded */

	/* Written under the lock, and read without it. */
	ws_split_word wanted __attribute__((__aligned__(WS_SPLIT_PAD)));
	ws_split_word has_calls;

	pthread_mutex_t lock __attribute__((__aligned__(WS_SPLIT_PAD)));
	struct ws_team_call *first_call;
	struct ws_team_call *last_call;
	unsigned int sleepers; /* who may steal */
	unsigned int scouts;
	bool stopping;
};

/* A running task's view of its worker, which is meant to live in registers. */
struct ws_place {
	struct ws_team_worker *worker;
	struct ws_frame *next;
	size_t spawns;	  /* that this task has yet to join */
	size_t withdrawn; /* the oldest of those, which an exception has taken from the queue */
};

/* Run the task in @frame, and leave its result there. @next may be @frame itself. */
typedef void ws_frame_function(struct ws_frame *frame, struct ws_team_worker *worker,
			       struct ws_frame *next);

#ifdef __cplusplus
extern "C" {
#endif

/* This thread's worker, or NULL. Being weak, it is one variable for files linked together. */
extern __thread struct ws_team_worker *ws_this_worker __attribute__((__visibility__("default")));
__attribute__((__weak__)) __thread struct ws_team_worker *ws_this_worker;

#ifdef __linux__
/* <sched.h> hides this from a program that does not define _GNU_SOURCE. */
int ws_get_affinity(int process, size_t bytes, void *mask) __asm__("sched_getaffinity");
#endif

#ifdef __cplusplus
}
#endif

static inline __attribute__((__noreturn__)) void ws_team_abort(const char *why)
{
	fprintf(stderr, "<wsbench/fork_join.h>: %s\n", why);
	abort();
}

/* A frame's index in its queue. */
static inline ws_split_word ws_frame_index(const struct ws_frame *frame)
{
	return (uintptr_t)frame / WS_FRAME_BYTES;
}

static inline struct ws_frame *ws_frame_at_top(const struct ws_team_worker *owner,
					       ws_split_word state)
{
	return owner->frames +
	       ((ws_split_top(state) - ws_frame_index(owner->frames)) & WS_SPLIT_TOP_MASK);
}

static inline void ws_frame_run(ws_split_word function, struct ws_frame *frame,
				struct ws_team_worker *worker, struct ws_frame *next)
{
	((ws_frame_function *)(uintptr_t)function)(frame, worker, next);
}

/* The recorder's clock stands still from any other @event until WS_TEAM_RESUME. */
static inline void ws_worker_report(const struct ws_team_worker *self, enum ws_team_event event,
				    size_t site, size_t iterations)
{
	if (ws_split_unlikely(self->team->recorder))
		self->team->recorder(event, site, iterations);
}

/* Add @bits to a frame's status, and return the status as it was. */
static inline ws_split_word ws_frame_flag(struct ws_frame *frame, ws_split_word bits)
{
	ws_split_word seen = 0, found;

	while ((found = ws_split_cas(&frame->status, seen, seen | bits)) != seen)
		seen = found;
	return seen;
}

/* Any thread: count the tasks from top on, up to as many as a rescue can publish. */
static inline ws_split_word ws_frames_length(struct ws_split *queue, ws_split_word state)
{
	const struct ws_team_worker *owner = (const struct ws_team_worker *)queue;
	const struct ws_frame *top = ws_frame_at_top(owner, state);
	const ws_split_word room = (ws_split_word)(owner->frames + WS_FRAMES - top);
	ws_split_word length = 0;

	while (length < ws_split_min(room, WS_SPLIT_MAX_PUBLIC) &&
	       ws_split_load(&top[length].function))
		length++;
	return length;
}

/* Sleeping and waking. The callers of the next five functions hold the team's lock. */

static inline void ws_team_note_sleepers(struct ws_team *team)
{
	ws_split_store(&team->wanted, team->sleepers && !team->scouts);
}

/* Wake @worker if it sleeps. With a @victim, it becomes a scout. */
static inline void ws_worker_wake(struct ws_team_worker *worker, struct ws_team_worker *victim)
{
	struct ws_team *team = worker->team;

	if (worker->sleep == WS_AWAKE)
		return;
	team->sleepers -= worker->sleep != WS_OUT_OF_STACK;
	worker->sleep = WS_AWAKE;
	if (victim) {
		worker->victim = victim;
		worker->scout = true;
		team->scouts++;
	}
	ws_team_note_sleepers(team);
	pthread_cond_signal(&worker->woken);
}

/* Wake one worker whose sleep is of this @kind. Return false if there is none. */
static inline bool ws_team_wake(struct ws_team *team, enum ws_sleep kind,
				struct ws_team_worker *victim)
{
	for (unsigned int i = 0; team->sleepers && i < team->size; i++) {
		if (team->workers[i].sleep == kind) {
			ws_worker_wake(&team->workers[i], victim);
			return true;
		}
	}
	return false;
}

/* "wanted" has just been set. Return a worker that has tasks, or NULL. */
static inline struct ws_team_worker *ws_team_last_look(struct ws_team *team)
{
	struct ws_team_worker *const end = team->workers + team->size;

	for (struct ws_team_worker *owner = team->workers; owner < end; owner++) {
		ws_split_word state;

		/* Every slow path has a CAS on state. One that follows this one sees the flag. */
		do
			state = ws_split_state(&owner->queue);
		while (!ws_split_change(&owner->queue, state, state));
		ws_split_invalidate(&owner->queue);
	}
	/* Pairs with the light barrier in ws_spawn(). */
	if (team->size > 1)
		(void)ws_split_heavy_barrier(&team->workers->queue);
	for (struct ws_team_worker *owner = team->workers; owner < end; owner++) {
		if (ws_frames_length(&owner->queue, ws_split_state(&owner->queue)))
			return owner;
	}
	return NULL;
}

/* A call is waiting. A worker at a join comes second, because the call would delay that join. */
static inline void ws_team_wake_for_call(struct ws_team *team)
{
	if (team->first_call && !ws_team_wake(team, WS_IDLE, NULL))
		ws_team_wake(team, WS_AT_JOIN, NULL);
}

/* Send sleepers to @victim, until there are @scouts. A scout that calls this is one no longer. */
WS_SPLIT_OUTLINE void ws_team_send_scouts(struct ws_team_worker *self,
					  struct ws_team_worker *victim, unsigned int scouts)
{
	struct ws_team *team = self->team;

	pthread_mutex_lock(&team->lock);
	if (self->scout)
		scouts += --team->scouts;
	self->scout = false;
	while (team->scouts < scouts &&
	       (ws_team_wake(team, WS_IDLE, victim) || ws_team_wake(team, WS_AT_JOIN, victim)))
		;
	pthread_mutex_unlock(&team->lock);
}

/* Sleep until there may be something to do, or @awaited is done. False if the team is stopping. */
static inline bool ws_worker_sleep(struct ws_team_worker *self, struct ws_frame *awaited,
				   enum ws_sleep kind)
{
	struct ws_team *team = self->team;
	struct ws_team_worker *victim;
	bool stopping;

	pthread_mutex_lock(&team->lock);
	stopping = !awaited && team->stopping;
	if (!stopping && (!team->first_call || kind == WS_OUT_OF_STACK) &&
	    !(awaited && ws_frame_flag(awaited, WS_FRAME_AWAITED) & WS_FRAME_DONE)) {
		const bool was_wanted = ws_split_load(&team->wanted);

		self->sleep = kind;
		team->sleepers += kind != WS_OUT_OF_STACK;
		team->scouts -= self->scout;
		self->scout = false;
		ws_team_note_sleepers(team);
		if (!was_wanted && ws_split_load(&team->wanted)) {
			victim = ws_team_last_look(team);
			if (victim)
				ws_worker_wake(self, victim);
		}
		while (self->sleep != WS_AWAKE)
			pthread_cond_wait(&self->woken, &team->lock);
	}
	pthread_mutex_unlock(&team->lock);
	return !stopping;
}

/* Looking for work. */

/* Try once to steal a task from @victim, and run it. */
static inline bool ws_worker_steal(struct ws_team_worker *self, struct ws_team_worker *victim,
				   struct ws_frame *next)
{
	struct ws_split_theft theft = { 0, 0 };
	const ws_split_word state = ws_split_request(&victim->queue, &theft);
	const ws_split_word thief = (ws_split_word)(self - self->team->workers) + 1;
	struct ws_frame *frame = ws_frame_at_top(victim, state);
	ws_split_word function;

	if (!ws_split_count(state))
		return false;
	/*
	 * Copy the function before a join clears it, and see the arguments. Pairs with the release
	 * in ws_spawn().
	 */
	function = ws_split_acquire(&frame->function);
	if (!function || !ws_split_take(&victim->queue, state, 1))
		return false;
	ws_frame_flag(frame, thief << WS_FRAME_THIEF_SHIFT);
	if (self->scout)
		ws_team_send_scouts(self, victim, WS_SCOUTS);

	ws_frame_run(function, frame, self, next);
	if (ws_frame_flag(frame, WS_FRAME_DONE) & WS_FRAME_AWAITED) {
		pthread_mutex_lock(&self->team->lock);
		ws_worker_wake(victim, NULL);
		pthread_mutex_unlock(&self->team->lock);
	}
	self->victim = victim;
	return true;
}

/* Run the oldest call from outside, if there is one. */
static inline bool ws_worker_take_call(struct ws_team_worker *self, struct ws_frame *next)
{
	struct ws_team *team = self->team;
	struct ws_team_call *call;

	if (!ws_split_load(&team->has_calls))
		return false;
	pthread_mutex_lock(&team->lock);
	call = team->first_call;
	if (call)
		team->first_call = call->later;
	ws_split_store(&team->has_calls, !!team->first_call);
	pthread_mutex_unlock(&team->lock);
	if (!call)
		return false;
	if (self->scout)
		ws_team_send_scouts(self, self->victim, 1);

	ws_worker_report(self, WS_TEAM_CALL, call->frame->function + 1, 0);
	ws_worker_report(self, WS_TEAM_RESUME, 0, 0);
	ws_frame_run(call->frame->function, call->frame, self, next);
	ws_worker_report(self, WS_TEAM_RETURN, 0, 0);
	pthread_mutex_lock(&team->lock);
	call->frame = NULL;
	pthread_cond_signal(&call->done);
	pthread_mutex_unlock(&team->lock);
	return true;
}

/* Try the likeliest victim, which at a join is the @thief, and then a random one. */
static inline bool ws_worker_search(struct ws_team_worker *self, ws_split_word thief,
				    struct ws_frame *next)
{
	struct ws_team *team = self->team;
	struct ws_team_worker *victim = thief ? &team->workers[thief - 1] : self->victim;

	if (victim != self && ws_worker_steal(self, victim, next))
		return true;
	self->random = self->random * 6364136223846793005ULL + 1442695040888963407ULL;
	victim = &team->workers[(self->random >> 32) * team->size >> 32];
	return victim != self && ws_worker_steal(self, victim, next);
}

static inline ws_split_word ws_frame_status(struct ws_frame *frame)
{
	/* See the thief's result. Pairs with the CAS in ws_frame_flag(). */
	return frame ? ws_split_acquire(&frame->status) : 0;
}

/*
 * Run other workers' tasks until the stolen frame @awaited is done or, without one, until the team
 * stops. They pile up on this worker's stack, so it only waits once half of that is in use. At a
 * join it takes a call from outside only in place of sleeping.
 */
WS_SPLIT_OUTLINE void ws_worker_help(struct ws_team_worker *self, struct ws_frame *awaited)
{
	const bool has_stack = self->stack - (uintptr_t)__builtin_frame_address(0) < WS_STACK_BYTES;
	const enum ws_sleep kind = !awaited ? WS_IDLE : has_stack ? WS_AT_JOIN : WS_OUT_OF_STACK;
	struct ws_frame *next = awaited ? awaited + 1 : self->frames;
	ws_split_word status, idle_since = 0;
	bool slept = false;

	while (!((status = ws_frame_status(awaited)) & WS_FRAME_DONE)) {
		const bool takes_calls = kind == WS_IDLE || (kind == WS_AT_JOIN && slept);

		slept = false;
		if ((takes_calls && ws_worker_take_call(self, next)) ||
		    (kind != WS_OUT_OF_STACK &&
		     ws_worker_search(self, status >> WS_FRAME_THIEF_SHIFT, next))) {
			idle_since = 0;
		} else if (!idle_since) {
			idle_since = ws_split_clock();
		} else if (ws_split_too_soon(ws_split_clock(), idle_since, WS_SEARCH_NS)) {
			ws_split_relax();
		} else {
			if (!ws_worker_sleep(self, awaited, kind))
				break;
			idle_since = 0;
			slept = true;
		}
	}
	/* We may have been woken for a call that we now leave to another. */
	if (slept && ws_split_load(&self->team->has_calls)) {
		pthread_mutex_lock(&self->team->lock);
		ws_team_wake_for_call(self->team);
		pthread_mutex_unlock(&self->team->lock);
	}
	if (self->scout)
		ws_team_send_scouts(self, self->victim, 1);
}

/* The slow paths of a spawn and a join. */

/*
 * Owner: do as ws_split_move() does for the tasks below @bottom, and see that a sleeper hears of
 * them. Return false, and do nothing, if a thief has taken the frame at @bottom.
 */
static inline bool ws_worker_share(struct ws_team_worker *self, struct ws_frame *bottom,
				   ws_split_word pushed)
{
	struct ws_split *queue = &self->queue;
	const ws_split_word index = ws_frame_index(bottom);
	/* Without a heavy barrier for invariant 6, each spawn takes the slow path. */
	const ws_split_word limit = queue->fenced ? WS_SPLIT_INVALID_LIMIT :
						    ws_frame_index(self->frames + WS_FRAMES + 1);
	ws_split_word state;

	ws_split_expect_move(queue);
	if (ws_split_load(&self->team->wanted))
		ws_split_expect_thieves(queue);
	do {
		state = ws_split_state(queue);
		if (ws_split_length_to(state, index) < 0)
			return false;
	} while (!ws_split_move(queue, state, index, pushed, limit, WS_FRAME_BYTES));

	if (!ws_split_load(&self->team->wanted))
		return true;
	if (ws_split_length_to(state, index))
		ws_team_send_scouts(self, self, 1);
	else
		ws_split_invalidate(queue);
	return true;
}

/* Owner: the spawn in @frame must wait there, outside the queue. Return the next frame. */
static inline struct ws_frame *ws_worker_keep(struct ws_team_worker *self, struct ws_frame *frame)
{
	struct ws_frame_block *block = self->block;

	if (!block || frame == &block->frames[WS_BLOCK_FRAMES - 1]) {
		block = (struct ws_frame_block *)aligned_alloc(WS_FRAME_BYTES, sizeof(*block));
		if (!block)
			ws_team_abort("no memory for the results of unjoined spawns");
		memset((void *)block, 0, sizeof(*block));
		block->link = frame;
		block->previous = self->block;
		if (!self->block)
			self->bottom = frame;
		self->block = block;
		frame = block->frames;
	}
	frame->function = WS_FRAME_BUSY;
	self->kept++;
	ws_split_invalidate(&self->queue);
	self->recent = frame + 1;
	return self->recent;
}

/* Owner: undo that for the @frame just below the next. Return the frame that has the result. */
static inline struct ws_frame *ws_worker_release(struct ws_team_worker *self,
						 struct ws_frame *frame)
{
	struct ws_frame_block *block = self->block;

	self->kept--;
	self->recent = frame == block->frames ? block->link : frame;
	if (frame == block->frames) {
		self->block = block->previous;
		free(block);
	}
	return self->recent;
}

/* Return the next frame. */
WS_TEAM_COLD struct ws_frame *ws_spawn_slowly(struct ws_team_worker *self, struct ws_frame *frame)
{
	const ws_split_word function = ws_split_load(&frame->function);

	if (!self->block && frame != self->frames + WS_FRAMES && !self->team->recorder) {
		ws_worker_share(self, frame + 1, 1);
		return frame + 1;
	}
	ws_worker_report(self, WS_TEAM_SPAWN, (size_t)__builtin_return_address(0), 0);
	ws_split_store(&frame->function, 0);
	ws_worker_share(self, self->block ? self->bottom : frame, 0);
	ws_split_invalidate(&self->queue);
	ws_worker_report(self, WS_TEAM_RESUME, 0, 0);
	ws_frame_run(function, frame, self, frame);
	ws_worker_report(self, WS_TEAM_END, 0, 0);
	frame = ws_worker_keep(self, frame);
	ws_worker_report(self, WS_TEAM_RESUME, 0, 0);
	return frame;
}

/* Return NULL if the task is the caller's to run, and otherwise the frame that has its result. */
WS_TEAM_COLD struct ws_frame *ws_join_slowly(struct ws_team_worker *self, struct ws_frame *frame)
{
	struct ws_split *queue = &self->queue;
	ws_split_word state;

	if (self->block) {
		ws_split_word function;

		ws_worker_report(self, WS_TEAM_JOIN, (size_t)__builtin_return_address(0), 0);
		frame = ws_worker_release(self, frame);
		ws_worker_report(self, WS_TEAM_RESUME, 0, 0);
		function = frame->deferred;
		frame->deferred = 0;
		if (function)
			ws_frame_run(function, frame, self, frame);
		return frame;
	}
	if (ws_worker_share(self, frame, 0))
		return NULL;

	ws_split_store(&frame->function, WS_FRAME_BUSY);
	ws_worker_help(self, frame);
	ws_split_store(&frame->function, 0);
	ws_split_store(&frame->status, 0);

	/* All older frames have been stolen too, so the queue is empty. Lower top to this one. */
	ws_split_invalidate(queue);
	do
		state = ws_split_state(queue);
	while (!ws_split_change(queue, state,
				ws_split_with_offer(state - (1ULL << WS_SPLIT_TOP_SHIFT),
						    state & WS_SPLIT_OFFER_MASK)));
	return frame;
}

/* The fast paths. */

/* Offer a call of @function to thieves. Its arguments are in the next frame. */
WS_SPLIT_INLINE void ws_spawn(struct ws_place *place, ws_frame_function *function)
{
	struct ws_frame *frame = place->next++;

	place->spawns++;
	/* Write the arguments first. Pairs with the acquire in ws_worker_steal(). */
	ws_split_release(&frame->function, (uintptr_t)function);
	/* Store before reading limit. Pairs with the heavy barrier in ws_team_last_look(). */
	ws_split_light_barrier();
	if (ws_split_unlikely((uintptr_t)place->next >=
			      ws_split_load(&place->worker->queue.bounds[1])))
		place->next = ws_spawn_slowly(place->worker, frame);
}

/*
 * Take back the newest spawn, whose frame becomes the next one. Return true if that has its result,
 * and false if it has the arguments with which the caller must run it.
 */
WS_SPLIT_INLINE bool ws_join(struct ws_place *place)
{
	struct ws_frame *frame = --place->next;

	place->spawns--;
	if (place->withdrawn > place->spawns)
		place->withdrawn = place->spawns;
	ws_split_store(&frame->function, 0);
	/* Store before reading floor. Pairs with the heavy barrier in ws_split_rescue(). */
	ws_split_light_barrier();
	if (!ws_split_unlikely((uintptr_t)frame < ws_split_load(&place->worker->queue.bounds[0])))
		return false;
	frame = ws_join_slowly(place->worker, frame);
	if (frame)
		place->next = frame;
	return frame;
}

/* Find the place of the running task, for code to which it was not handed down. */
WS_SPLIT_INLINE struct ws_place ws_find_place(struct ws_team_worker *worker)
{
	struct ws_place place = { worker, worker->recent, 0, 0 };

	while (ws_split_unlikely(ws_split_load(&place.next->function)))
		place.next++;
	while (ws_split_unlikely(!ws_split_load(&place.next[-1].function)))
		place.next--;
	worker->recent = place.next;
	return place;
}

/* The team. */

/* Have the team run the task in @frame, and wait for it. One of its workers runs it itself. */
static inline void ws_team_run(struct ws_team *team, struct ws_frame *frame)
{
	struct ws_team_call call = { frame, NULL, PTHREAD_COND_INITIALIZER };
	int cancellation;

	/* A library from dlopen() may have a ws_this_worker of its own, so go by the thread. */
	for (struct ws_team_worker *self = team->workers; self < team->workers + team->size;
	     self++) {
		if (pthread_equal(self->thread, pthread_self())) {
			ws_frame_run(frame->function, frame, self, ws_find_place(self).next);
			return;
		}
	}
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
	pthread_mutex_lock(&team->lock);
	*(team->first_call ? &team->last_call->later : &team->first_call) = &call;
	team->last_call = &call;
	ws_split_store(&team->has_calls, true);
	ws_team_wake_for_call(team);
	while (call.frame)
		pthread_cond_wait(&call.done, &team->lock);
	if (team->last_call == &call)
		team->last_call = NULL;
	pthread_mutex_unlock(&team->lock);
	pthread_cond_destroy(&call.done);
	pthread_setcancelstate(cancellation, &cancellation);
}

/*
 * Set up a zeroed worker. @memory is zeroed too, and has room for WS_FRAMES + 3 frames: one for
 * alignment, a busy one below the first, and one for the spawn that finds none left.
 */
static inline void ws_worker_init(struct ws_team_worker *worker, struct ws_team *team, void *memory)
{
	struct ws_frame *below =
		(struct ws_frame *)((char *)memory + -(uintptr_t)memory % WS_FRAME_BYTES);

	below->function = WS_FRAME_BUSY;
	worker->team = team;
	worker->memory = memory;
	worker->frames = below + 1;
	worker->recent = worker->frames;
	worker->victim = team->workers;
	worker->random = (ws_split_word)(worker - team->workers);
	pthread_cond_init(&worker->woken, NULL);

	ws_split_init(&worker->queue, NULL, 2, 0, team->size > 1 ? WS_SPLIT_RESCUE_NS : 0);
	ws_split_reset(&worker->queue, ws_frame_index(worker->frames));
	worker->queue.length = ws_frames_length;
	if (team->recorder)
		ws_split_invalidate(&worker->queue);
}

static inline void *ws_worker_main(void *worker)
{
	struct ws_team_worker *self = (struct ws_team_worker *)worker;

	ws_this_worker = self;
	self->stack = (uintptr_t)__builtin_frame_address(0);
	ws_worker_help(self, NULL);
	return NULL;
}

/* Tell the workers to end. */
static inline void ws_team_dismiss(struct ws_team *team)
{
	pthread_mutex_lock(&team->lock);
	team->stopping = true;
	while (ws_team_wake(team, WS_IDLE, NULL))
		;
	pthread_mutex_unlock(&team->lock);
}

/* End the @started threads of a team, and free it. */
static inline void ws_team_free(struct ws_team *team, unsigned int started)
{
	ws_team_dismiss(team);
	while (started--)
		pthread_join(team->workers[started].thread, NULL);
	for (unsigned int i = 0; i < team->size && team->workers[i].memory; i++) {
		pthread_cond_destroy(&team->workers[i].woken);
		free(team->workers[i].memory);
	}
	pthread_mutex_destroy(&team->lock);
	free(team);
}

/* Count the CPUs on which this thread may run. */
static inline unsigned int ws_team_default_size(void)
{
	long cpus = 0;

#ifdef __linux__
	unsigned long mask[128];

	if (!ws_get_affinity(0, sizeof(mask), mask)) {
		for (size_t i = 0; i < sizeof(mask) / sizeof(*mask); i++)
			cpus += __builtin_popcountl(mask[i]);
	}
#endif
	if (!cpus)
		cpus = sysconf(_SC_NPROCESSORS_ONLN);
	return cpus > 0 ? (unsigned int)cpus : 1;
}

#define WS_TEAM_MOST_WORKERS 8192

/*
 * Start a team of @workers threads or, with 0, one for each CPU on which the caller may run. Return
 * NULL if there is no memory, a thread cannot be made, or @workers is over WS_TEAM_MOST_WORKERS.
 */
static inline struct ws_team *ws_team_start(size_t workers)
{
	ws_team_recorder *const recorder = ws_find_recorder();
	const size_t wanted = workers ? workers : ws_team_default_size(),
		     size = recorder ? 1 : wanted;
	const size_t bytes = sizeof(struct ws_team) + size * sizeof(struct ws_team_worker);
	unsigned int ready = 0, started = 0;
	pthread_attr_t attributes;
	struct ws_team *team;
	void *memory;

	if (wanted > WS_TEAM_MOST_WORKERS)
		return NULL;
	team = (struct ws_team *)aligned_alloc(WS_SPLIT_PAD, bytes);
	if (!team)
		return NULL;
	memset((void *)team, 0, bytes);
	team->workers = (struct ws_team_worker *)(team + 1);
	team->size = (unsigned int)size;
	team->recorder = recorder;
	pthread_mutex_init(&team->lock, NULL);
	while (ready < size && (memory = calloc(WS_FRAMES + 3, WS_FRAME_BYTES)))
		ws_worker_init(&team->workers[ready++], team, memory);

	pthread_attr_init(&attributes);
	if (ready == size && !pthread_attr_setstacksize(&attributes, 2 * WS_STACK_BYTES)) {
		while (started < size &&
		       !pthread_create(&team->workers[started].thread, &attributes, ws_worker_main,
				       &team->workers[started]))
			started++;
	}
	pthread_attr_destroy(&attributes);
	if (started == size)
		return team;
	ws_team_free(team, started);
	return NULL;
}

/* End a team, which may be NULL. Every call into it must have returned. */
static inline void ws_team_stop(struct ws_team *team)
{
	if (team)
		ws_team_free(team, team->size);
}

#endif
