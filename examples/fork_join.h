/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Fork-join on the split queue, in C11 or C++17. A worker keeps its unjoined spawns on a stack of
 * frames, and passes the next free frame down its calls. The queue holds pointers to those frames.
 */
#ifndef FORK_JOIN_H
#define FORK_JOIN_H

#include <stdlib.h>

#include <wsbench/split.h>

/* A worker may have this many spawns that it has not yet joined. */
#define MOST_FRAMES 4096

struct worker;

struct frame {
	long (*function)(struct worker *self, struct frame *next, long argument);
	long value; /* the argument, and then a thief's result */
	bool done;  /* a thief has stored the result */
	char padding[40];
};

struct worker {
	struct ws_split queue;
	struct worker *all;
	unsigned int count; /* of all */
	unsigned int victim;
	ws_split_word slots[MOST_FRAMES];
	struct frame frames[MOST_FRAMES];
};

/* The @count workers at @all must be zeroed. */
static inline void set_up_workers(struct worker *all, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		ws_split_init(&all[i].queue, all[i].slots, MOST_FRAMES, sizeof(struct frame *),
			      WS_SPLIT_RESCUE_NS);
		all[i].all = all;
		all[i].count = count;
		all[i].victim = i;
	}
}

/* Try once to steal a spawn from the next worker in turn, and run it. */
static inline void help(struct worker *self, struct frame *next)
{
	struct worker *victim = &self->all[++self->victim % self->count];
	struct frame *stolen;

	if (victim == self || !ws_split_steal(&victim->queue, &stolen, sizeof(stolen)))
		return;
	stolen->value = stolen->function(self, next, stolen->value);
	__atomic_store_n(&stolen->done, true, __ATOMIC_RELEASE);
}

/* Offer a call to thieves. Until it is joined, the next free frame is @frame + 1. */
static inline void spawn(struct worker *self, struct frame *frame,
			 long (*function)(struct worker *, struct frame *, long), long argument)
{
	if (frame == self->frames + MOST_FRAMES)
		abort();
	frame->function = function;
	frame->value = argument;
	/* The ring has a slot for each frame, so it cannot be full. */
	ws_split_push(&self->queue, &frame, sizeof(frame));
}

/*
 * Take back the newest spawn, which the caller then runs. Thieves take the oldest first, so if this
 * fails, that very spawn was stolen, and the caller must wait for it.
 */
static inline bool take_back(struct worker *self)
{
	return ws_split_pop(&self->queue, NULL, 0);
}

/* Return the result of a stolen spawn. Help the other workers until it is there. */
static __attribute__((noinline)) long wait_for(struct worker *self, struct frame *frame)
{
	while (!__atomic_load_n(&frame->done, __ATOMIC_ACQUIRE))
		help(self, frame + 1);
	frame->done = false;
	return frame->value;
}

/* One spawn and one join for each call that is not a leaf. */
static long fib(struct worker *self, struct frame *frame, long n)
{
	long right;

	if (n < 2)
		return n;
	spawn(self, frame, fib, n - 1);
	right = fib(self, frame + 1, n - 2);
	return (take_back(self) ? fib(self, frame, n - 1) : wait_for(self, frame)) + right;
}

#endif
