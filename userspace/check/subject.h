/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The queue under check. The files in subjects/ supply this for a user's queue and for a built-in
 * design. They are compiled when a check starts, with the simulator's instrumentation.
 */
#ifndef WS_SUBJECT_H
#define WS_SUBJECT_H

#include <stdbool.h>
#include <stddef.h>

/* Thread 0 is the owner, and the others are thieves. */
#define WS_CHECK_THREADS 4
#define WS_CHECK_WORDS 2
#define WS_CHECK_MOST_SLOTS 64

/* A named part of the queue's memory. */
struct ws_part {
	const char *name;
	const void *at;
	size_t size;
	size_t stride;	    /* of its items, or 0 if it is not an array */
	unsigned int queue; /* the thread whose queue has it */
};

struct ws_subject {
	void (*init)(unsigned int slots, unsigned long long origin);
	bool (*push)(const unsigned long long *task);

	/* A thief pops what came along with a stolen task, and another thief may steal that. */
	bool (*pop)(unsigned int thread, unsigned long long *task);
	bool (*steal)(unsigned int thread, unsigned int victim, unsigned long long *task);
	unsigned long long (*size)(void);

	/* Valid after init(). The list ends with a NULL name. */
	const struct ws_part *parts;

	/*
	 * A built-in design can start its indices at any origin, and each thread has a queue. Its
	 * memory that has no name is the engine's, and of no interest.
	 */
	bool built_in;

	/* A failed pop does not promise that the queue is empty. */
	bool pop_may_miss;
};

/* The checker supplies this: a full barrier in the calling thread and in @thread. */
void ws_check_interrupt(unsigned int thread);

#endif
