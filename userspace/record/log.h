/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the recorder, inside the user's program, hands to the tool. The program runs on one thread,
 * and a task runs as soon as it is spawned, so the events nest like calls.
 *
 * The log is a file that starts with a struct ws_log, which both have mapped. Each time that its
 * buffer is full, the recorder appends the events to the file. So none is lost if the program dies.
 */
#ifndef WS_RECORD_LOG_H
#define WS_RECORD_LOG_H

#include "port/kernel_types.h"

#define WS_LOG_BUFFER 4096
#define WS_LOG_MOST_EVENTS (256ULL << 20)
#define WS_LOG_OBJECTS 64

/* The value of an event of the first kinds is its site: the address after a call, or 0. */
enum ws_log_kind {
	WS_LOG_REGION,	     /* a parallel region starts */
	WS_LOG_CALL,	     /* a team of fork_join.h starts a call */
	WS_LOG_SPAWN,	     /* a task starts, which could have run beside its parent */
	WS_LOG_SPAWN_CHUNK,  /* the same, from a task with which libomp splits a taskloop */
	WS_LOG_SPAWN_INLINE, /* a task starts, and its parent waits for it */
	WS_LOG_TASK_END,
	WS_LOG_TASKWAIT, /* for all children */
	WS_LOG_JOIN,	 /* for the newest child */
	WS_LOG_GROUP,
	WS_LOG_GROUP_END,
	WS_LOG_BARRIER,
	WS_LOG_LOOP, /* code that more threads would share; the next event has its iterations */
	WS_LOG_STATIC_LOOP, /* what looks like such a loop of gcc's, which reports nothing */
	WS_NR_SITE_KINDS,

	WS_LOG_ITERATIONS = WS_NR_SITE_KINDS, /* the most of the loop's that can run at once */
	WS_LOG_LOOP_END,
	WS_LOG_SINGLE,	   /* the value is an enum ws_single */
	WS_LOG_REGION_END, /* or that of a call */
	WS_LOG_EXIT,

	/* The task that has just started depends on this address. */
	WS_LOG_READS,
	WS_LOG_WRITES,
	WS_LOG_UPDATES, /* in any order with others that do so */
};

/* Code that only one thread of a team would run. */
enum ws_single {
	WS_SINGLE_ENDS,
	WS_SINGLE_BEGINS,
	WS_MASTER_BEGINS
};

struct ws_log_event {
	u64 value;
	u64 ns : 56; /* that the program has run since the last event */
	u64 kind : 8;
};

/* A program or a library that holds a site. Its own addresses are lower by @bias. */
struct ws_log_object {
	u64 start;
	u64 end;
	u64 bias;
	bool is_runtime;
	char path[PATH_MAX];
};

struct ws_log {
	u32 claimed; /* by the first process that had a parallel region */
	u32 used;
	u64 appended;

	/* Any of these spoils the recording. */
	int error;
	bool overlapped; /* two threads had regions at once */
	bool reordered;	 /* a task did not run as soon as it was spawned */

	/* What the events leave out. */
	bool other_processes;
	bool asked_for_threads;
	u64 fixed_threads; /* the most that a region asked for, if that is over 1 */
	u64 serial_tasks;  /* in regions that would have one thread on any machine */
	u64 gomp_chunks;   /* the most tasks that one of gcc's taskloops made */
	u64 locks;
	u64 locked_ns;
	s64 waited_ns;
	u64 other_threads_ns;

	u32 nr_objects;
	struct ws_log_object objects[WS_LOG_OBJECTS];
	struct ws_log_event buffer[WS_LOG_BUFFER];
};

static inline const struct ws_log_object *ws_log_object_at(const struct ws_log *log, u64 site)
{
	for (u32 i = 0; i < log->nr_objects && i < WS_LOG_OBJECTS; i++)
		if (site >= log->objects[i].start && site < log->objects[i].end)
			return &log->objects[i];
	return NULL;
}

#endif
