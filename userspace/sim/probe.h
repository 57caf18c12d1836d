/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Small loops that each exercise one cost of a machine. They use only base/platform.h, and
 * are compiled both for real threads and for the simulator. None of them is a queue design
 * or a workload, so nothing that the benchmark measures is used to fit a constant.
 */
#ifndef WS_PROBE_H
#define WS_PROBE_H

#include "base/platform.h"

enum ws_probe_kind {
	/* Each thread runs these by itself. */
	WS_PROBE_ORDINARY,     /* ordinary integer code on data in the first-level cache */
	WS_PROBE_MISPREDICTED, /* the same, but one branch goes either way at random */
	WS_PROBE_FENCED,       /* the same, with a fence in each iteration */
	WS_PROBE_ATOMIC,       /* the same, with an atomic addition */
	WS_PROBE_CAS,	       /* the same, with a CAS */
	WS_PROBE_ARITHMETIC,   /* WS_PROBE_INSTRUCTIONS additions, rotations and exclusive ors */
	WS_PROBE_MULTIPLY_ADD,
	WS_PROBE_PAUSE,
	WS_PROBE_CLOCK,
	WS_PROBE_TIME_STAMP,
	WS_PROBE_YIELD,
	WS_PROBE_PAGE,	 /* allocate 4 KiB, as part of a larger block */
	WS_PROBE_MEMORY, /* a dependent load from an array that no cache holds */

	/* All threads add to one word. */
	WS_PROBE_FETCH_ADD,
	WS_PROBE_CAS_LOOP,

	/* These take two threads, and give the first one's time. */
	WS_PROBE_PING_PONG, /* a line goes there and back */
	WS_PROBE_WAKE_UP,   /* each wakes the other from its sleep */
	WS_PROBE_WAKE_CALL, /* the time that the waker spends in waking a sleeper */

	/* The first thread runs heavy barriers while the others spin. */
	WS_PROBE_HEAVY_BARRIER,
	WS_PROBE_INTERRUPT, /* the time that a spinner loses to each */
};

#define WS_PROBE_INSTRUCTIONS 96

/* There is a thread for each of @cpus. */
struct ws_probe {
	enum ws_probe_kind kind;
	u64 iterations; /* for each thread */
	u32 nr_threads;
	const u32 *cpus;
};

/* The nanoseconds that an iteration took, or a negative number if the probe could not run. */
double ws_probe_run(const struct ws_probe *probe);

#endif
