/* SPDX-License-Identifier: GPL-2.0 */
/* A job is one workload in one run: its parameters, its data and the answers that it expects. */
#ifndef WS_JOB_H
#define WS_JOB_H

#include "base/histogram.h"
#include "base/limits.h"

/* A shape is a workload with its arguments. Each workload lists the forms that they may take. */

#define WS_MAX_KEYS 8

/* A fraction is written as a decimal from 0 to 1, and held in billionths. */
#define WS_FRACTION_ONE 1000000000ULL

enum ws_value_kind {
	WS_VALUE_COUNT,
	WS_VALUE_NUMBER,
	WS_VALUE_FRACTION
};

/* Only a count takes k, M or G. */
struct ws_key {
	const char *name;
	enum ws_value_kind kind;
	u64 min;
	u64 max;
	u64 fallback;
	const char *meaning;
};

/* One way to write a workload. Without a @name no form is written; without @arg.name, no ARG. */
struct ws_form {
	const char *name;
	const char *meaning;
	struct ws_key arg;
	const struct ws_key *keys;
	u32 nr_keys;
	u32 traits; /* beyond the workload's */
};

/* clang-format off */
#define WS_COUNT_KEY(name, min, max, usual, text) { name, WS_VALUE_COUNT, min, max, usual, text }
#define WS_NUMBER_KEY(name, min, max, usual, text) { name, WS_VALUE_NUMBER, min, max, usual, text }
#define WS_SHARE_KEY(name, percent, text) \
	{ name, WS_VALUE_FRACTION, 0, WS_FRACTION_ONE, WS_FRACTION_ONE / 100 * (percent), text }

/* Members of a form, and of a workload that has a single form. */
#define WS_ARG(name, kind, min, max) .arg = { name, WS_VALUE_##kind, min, max }
#define WS_KEYS(array) .keys = (array), .nr_keys = ARRAY_SIZE(array)
#define WS_KEY_LIST(...) .keys = (const struct ws_key[]){ __VA_ARGS__ }, \
	.nr_keys = sizeof((const struct ws_key[]){ __VA_ARGS__ }) / sizeof(struct ws_key)
#define WS_FORM(...) .forms = &(const struct ws_form){ .meaning = __VA_ARGS__ }, .nr_forms = 1
/* clang-format on */

/* @workload indexes ws_workloads[], @form its forms; @key follows that form's keys. */
struct ws_shape {
	u32 workload;
	u32 form;
	u64 arg;
	u64 key[WS_MAX_KEYS];
};

/*
 * The latencies that a workload measures. Each thread has its own histograms, which are merged
 * when the run has ended.
 */

/* Producers measure WS_LATENCY_LATE, and workers the others. */
enum ws_latency {
	WS_LATENCY_WAIT,
	WS_LATENCY_FINISH,
	WS_LATENCY_SPAWN_WAIT,
	WS_LATENCY_LATE,
	WS_NR_LATENCIES
};

#define ws_for_each_latency(kind) for (enum ws_latency kind = 0; (kind) < WS_NR_LATENCIES; (kind)++)

struct ws_latency_label {
	const char *name;    /* one word, which is also its key in a result file */
	const char *meaning; /* what is timed in a run of serve */
};

extern const struct ws_latency_label ws_latency_labels[WS_NR_LATENCIES];

/* Requests a second. Both are unknown unless requests arrived on a schedule. */
struct ws_load {
	u64 offered;
	u64 achieved; /* in the rounds that finished; at most @offered */
};

#define WS_NO_LOAD ((struct ws_load){ WS_UNKNOWN, WS_UNKNOWN })

struct ws_latencies {
	struct ws_histogram *histograms[WS_NR_LATENCIES]; /* NULL for one that is not measured */
	struct ws_percentiles percentiles[WS_NR_LATENCIES];
	struct ws_load load;
	bool unsustained; /* the workers did not keep up with that load */
};

#define WS_MAX_ANSWERS 4
#define WS_MAX_PHASES 4
#define WS_JOB_BLOCKS 16

struct ws_graph;
struct ws_workload;

enum ws_order {
	WS_ORDER_DEPTH,
	WS_ORDER_BREADTH
};

enum ws_chunking_kind {
	WS_CHUNKING_TAIL,
	WS_CHUNKING_FANOUT
};

/* The parameters of a run that a workload may depend on. None of them names a queue. */
struct ws_job_params {
	const struct ws_workload *workload;
	struct ws_shape shape;
	u32 workers;
	u32 producers;
	u64 chunk;
	enum ws_chunking_kind chunking;
	enum ws_order order;
	u64 grain_ns;
	u64 seed;
	u64 root;
	bool full_check;
};

struct ws_job {
	struct ws_job_params params;
	const struct ws_workload *workload;
	const struct ws_shape *shape;
	const struct ws_graph *graph;
	struct ws_limits *limits;

	/* The workload's setup() sets these. An answer that it leaves unknown is not compared. */
	void *state;
	u64 first; /* for ws_seed_first(); otherwise it is the shape's argument, or 0 */
	u64 expected[WS_MAX_ANSWERS];
	u64 expected_tasks;
	u64 backlog; /* about how many tasks pile up in a LIFO queue, if that is a great many */
	const char *phases[WS_MAX_PHASES]; /* one phase, "run", unless setup() names others */
	u32 nr_phases;
	struct ws_latencies latencies;

	/* The memory that ws_job_alloc() has given out, and the nodes over which it is spread. */
	u64 nodes;
	u32 nr_blocks;
	struct {
		void *memory;
		size_t bytes;
	} blocks[WS_JOB_BLOCKS];
};

/* Prepare @job for its workload's setup(). @graph may be NULL. */
void ws_job_init(struct ws_job *job, struct ws_job_params params, const struct ws_graph *graph,
		 struct ws_limits *limits);

/* The setup() of a workload whose argument is both its answer and its number of tasks. */
int ws_job_expect_items(struct ws_job *job);

/*
 * Zeroed memory that lasts until ws_job_release(). After NULL the run is stopping: give -ENOMEM.
 * The simulator reports its lines under @name, such as "workload: mark bits".
 */
void *__must_check ws_job_alloc(struct ws_job *job, size_t bytes, const char *name);
void ws_job_release(struct ws_job *job);

/* latency.c */

/* For plan() and setup(). @kinds has a bit for each enum ws_latency to be measured. */
u64 ws_latencies_bytes(const struct ws_job_params *params, u32 kinds);
int __must_check ws_latencies_alloc(struct ws_job *job, u32 kinds);

/* Add a sample on the run's thread number @thread. A time that ran backwards counts as 0. */
void ws_latency_add(const struct ws_job *job, u32 thread, enum ws_latency kind, u64 from_ns,
		    u64 to_ns);

/* Find the percentiles. The threads must have ended, and the job must still have its memory. */
void ws_latencies_conclude(struct ws_job *job);

#endif
