/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The queue under check. load.c supplies this for a user's queue. subjects/design.h does so for
 * a built-in design, and is compiled when a check starts.
 */
#ifndef WS_SUBJECT_H
#define WS_SUBJECT_H

#include <stdbool.h>
#include <stddef.h>

/* Each thread has a queue. Thread 0 is called the owner, and the others thieves. */
#define WS_CHECK_THREADS 4
#define WS_CHECK_WORDS 2
#define WS_CHECK_MOST_SLOTS 64

/* As in a run, a further thread makes and destroys the queues. */
#define WS_SET_UP_THREAD WS_CHECK_THREADS

/* A named part of a built-in design's memory. */
struct ws_part {
	const char *name;
	const void *at;
	size_t size;
	size_t stride;	    /* of its items, or 0 if it is not an array */
	unsigned int queue; /* the thread whose queue has it */
};

struct ws_subject {
	void (*init)(unsigned int slots, unsigned long long origin);
	void (*destroy)(void); /* may be NULL */
	bool (*push)(unsigned int thread, const unsigned long long *task);
	bool (*pop)(unsigned int thread, unsigned long long *task);

	/*
	 * Return how many tasks were taken, if that is known, or else 1. Those that come along with
	 * @task are put in the thief's own queue, which must be empty.
	 */
	unsigned long long (*steal)(unsigned int thread, unsigned int victim, bool batch,
				    unsigned long long *task);
	unsigned long long (*size)(unsigned int thread);

	unsigned int words; /* in a task */
	bool has_batch;

	/*
	 * A built-in design can start its indices at any origin, and only its thread 0 pushes. Its
	 * @parts are valid after init(), and end with a NULL name. Other memory is the engine's.
	 */
	bool built_in;
	const struct ws_part *parts;

	/* A failed pop does not promise that the queue is empty. */
	bool pop_may_miss;
};

/* The checker supplies this: a full barrier in the calling thread and in @thread. */
void wsbench_interrupt(unsigned int thread);

#endif
