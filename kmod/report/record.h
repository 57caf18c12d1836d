/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Everything about one run, in one flat block: what the engine gives and every
 * view reads. The same bytes cross from the module to the tool.
 *
 *   struct ws_record | rows | steal matrix | timeline entries
 */
#ifndef WS_RECORD_H
#define WS_RECORD_H

#include "config/config.h"
#include "task/accounting.h"

#define WS_NAME_SIZE 16

enum ws_state {
	WS_STATE_IDLE,
	WS_STATE_ARMED,
	WS_STATE_RUNNING,
	WS_STATE_DONE
};

enum ws_verdict {
	WS_VERDICT_NONE,
	WS_VERDICT_OK,
	WS_VERDICT_FAILED,
	WS_VERDICT_ABORTED
};

enum ws_role {
	WS_ROLE_WORKER,
	WS_ROLE_PRODUCER
};

/* One thread. Worker N owns queue N; producers follow the workers. */
struct ws_row {
	struct ws_cpu place;
	s32 tid;
	u32 role;
	struct ws_counters counters;
	struct ws_reading events[WS_MAX_EVENTS];
};

/* @expected is unknown where neither a formula nor a sequential run gives it. */
struct ws_answer {
	char name[WS_NAME_SIZE];
	u64 value;
	u64 expected;
};

/* One phase, over all workers and rounds. */
struct ws_phase {
	char name[WS_NAME_SIZE];
	u64 elapsed_ns;
	struct ws_counters counters;
};

/* No asymmetric barrier was available, so the owner paid for a locked instruction on each pop. */
#define WS_RECORD_FENCED BIT(0)
/* The CPUs are emulated. */
#define WS_RECORD_EMULATED BIT(1)
/* A thread was seen on a CPU other than the one to which it was bound. */
#define WS_RECORD_MOVED BIT(2)
/* On user threads only: a CPU quota, or a stop signal or the freezer, held the process up. */
#define WS_RECORD_THROTTLED BIT(3)
#define WS_RECORD_PAUSED BIT(4)
/* The run was on a simulated machine, in virtual time. */
#define WS_RECORD_SIMULATED BIT(5)
/* The workers did not keep up with the rate at which requests were due. */
#define WS_RECORD_UNSUSTAINED BIT(6)
/* The module ran in User-Mode Linux, and, with the second flag, that shows in the run's time. */
#define WS_RECORD_HOSTED BIT(7)
#define WS_RECORD_INFLATED BIT(8)
/* The tasks stood in for a program's, and only spun for their costs. */
#define WS_RECORD_SYNTHETIC BIT(9)

struct ws_record {
	u64 magic;
	u64 version;
	u64 bytes;
	u32 nr_workers;
	u32 nr_rows;
	u32 matrix_side; /* nr_workers, or 0 if the matrix was left out */
	u32 nr_entries;
	u32 state;
	u32 verdict;
	u32 flags;
	u32 groups; /* a bit for each enum ws_group that the run has */
	u32 nr_answers;
	u32 nr_phases;
	struct ws_error reason;			  /* of a failed or aborted run */
	struct ws_config config;		  /* resolved */
	u64 graph_hash;				  /* 0 unless the run used a loaded graph */
	u64 rounds;				  /* completed */
	u64 elapsed_ns;				  /* the measured windows of all rounds */
	struct ws_answer answers[WS_MAX_ANSWERS]; /* of the last round */
	struct ws_counters total;
	struct ws_reading events[WS_MAX_EVENTS]; /* over all rows */

	/* The rest is filled once the run is done. */
	struct ws_counters last_round;
	struct ws_phase phases[WS_MAX_PHASES];
	struct ws_load load;
	union {
		struct ws_percentiles latency[WS_NR_LATENCIES];
		struct {
			/* until a producer's task ran, from its push or its due time */
			struct ws_percentiles wait;
			struct ws_percentiles finish, spawn_wait, late;
		};
	};
	struct ws_percentiles overshoot; /* from a slice's deadline until the last worker stopped */

	struct ws_row rows[];
};

/* Allocate a zeroed record with its header and counts set. Returns NULL on failure. */
struct ws_record *__must_check ws_record_alloc(u32 nr_workers, u32 nr_rows, u32 matrix_side,
					       u32 nr_entries);
void ws_record_free(struct ws_record *record);

/* Check every part of @size bytes of untrusted @data, and copy them into a new record. */
int __must_check ws_record_decode(struct ws_record **record, const void *data, size_t size,
				  struct ws_error *error);

/* Tasks that each thief took from each victim, at [thief * matrix_side + victim]. */
static inline u64 *ws_record_matrix(const struct ws_record *record)
{
	return (u64 *)&record->rows[record->nr_rows];
}

static inline struct ws_timeline_entry *ws_record_timeline(const struct ws_record *record)
{
	return (struct ws_timeline_entry *)(ws_record_matrix(record) +
					    (size_t)record->matrix_side * record->matrix_side);
}

/* Whether the run's requests arrived on a schedule. */
static inline bool ws_record_serves(const struct ws_record *record)
{
	return record->groups & BIT(WS_GROUP_SERVE);
}

/* A piece of memory that threads share. @queue is -1 for what belongs to the whole run. */
struct ws_region {
	u64 address;
	u64 size;
	int queue;
	const char *name;
	const char *writer;
};

const char *ws_state_name(enum ws_state state);
const char *ws_verdict_name(enum ws_verdict verdict);
const char *ws_role_name(enum ws_role role);

#endif
