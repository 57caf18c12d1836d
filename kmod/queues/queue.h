/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every queue design has in common: tasks, the description of a queue, and the operations
 * that the engine calls.
 *
 * Each queue has one owner, and the comment on an operation says who may call it. A design
 * reaches its shared words through pointers, so that layout.c can pad them in different ways
 * without changing a single instruction.
 */
#ifndef WS_QUEUE_H
#define WS_QUEUE_H

#include "base/counters.h"
#include "base/topology.h"

#define WS_MAX_WORDS 4
#define WS_MAX_FIELDS 16

struct ws_task {
	u64 word[WS_MAX_WORDS];
};

/* A shared field of @words words. Neighbours with the same @writer are not padded apart. */
struct ws_field {
	const char *name;
	const char *writer;
	u32 words;
	u32 align; /* in bytes, if it needs more than a word's */
};

enum ws_overflow_policy {
	WS_OVERFLOW_SHARED,
	WS_OVERFLOW_REFILL,
	WS_OVERFLOW_PRIVATE
};

struct ws_design;
struct ws_global_queue;
struct ws_mutex_habit;
struct ws_overflow;
struct ws_pool;
struct ws_queue;
struct ws_segment_cache;
struct ws_worker;
struct ws_workqueue;
struct ws_workqueue_ops;

/* What the queues of a run share. Fixed once the run is set up. */
struct ws_queue_set {
	const struct ws_design *design;
	struct ws_queue *queues;  /* one for each worker */
	struct ws_queue *inboxes; /* one for each producer, unless the design takes their pushes */
	u32 nr_queues;
	u32 nr_inboxes;
	u32 nr_producers;
	struct ws_global_queue *global; /* NULL unless the design has one */
	const struct ws_cpu *places;	/* the CPU of each queue's owner */
	enum ws_overflow_policy overflow;
	bool steal_half;
	bool fenced; /* rescues are wanted, but ws_heavy_barrier() does not reach the owner */
	bool counting;
	bool restrained; /* see ws_global_take() */
	u64 rescue_ns;
	u64 rescue_gap_ns; /* the least time between any two rescues, or 0 */
	u64 *rescued_ns;   /* when the last one began, if there is such a gap */
	u64 heartbeat_ns;  /* 0 unless the design has a heartbeat */
	u64 seed;
	struct ws_pool *pool;

	/* Only if the design is a workqueue: the module's operations, and what they have opened. */
	const struct ws_workqueue_ops *workqueue_ops;
	struct ws_workqueue *workqueue;
};

/* Fixed once the run is set up, so any thread may read it. */
struct ws_queue {
	u64 *slots;
	u64 mask;  /* slots - 1 */
	u32 words; /* in a task */
	u32 index;
	u64 *field[WS_MAX_FIELDS]; /* in the order of the design's table */
	const struct ws_queue_set *set;
	const struct ws_thread *owner;
	struct ws_overflow *overflow;
	u64 *sealed;		      /* the head of the overflow list's stack of full segments */
	struct ws_counters *counters; /* the owner's row */
};

/*
 * The result of a search for work. The thief sets @now beforehand. A successful steal sets
 * @task, @victim and @moved, and a rescue adds the tasks that it published to @rescued.
 */
struct ws_steal_result {
	u64 now;
	struct ws_task task;
	u32 victim;
	u32 moved; /* further tasks, now in the thief's own queue */
	u32 rescued;
};

/* A thread that pushes without owning a queue. */
struct ws_producer {
	const struct ws_queue *home;  /* the worker's queue that it prefers */
	const struct ws_queue *inbox; /* NULL if the design takes its pushes */
	void (*wake)(void *context);  /* makes an idle worker look for work */
	void *wake_context;
	u64 woke_ns; /* when it last did that for a task that was due */
	struct ws_counters *counters;
	struct ws_segment_cache *cache;
	u64 random;
};

/*
 * The owner's cached view of its queue, which is meant to live in registers. If the owner
 * changes the queue in any other way, such as by a fill or a steal, it must open the cursor
 * again.
 */
struct ws_cursor {
	const struct ws_queue *queue;
	u64 *slots;
	u64 mask;
	u64 bottom;
	u64 limit;
	u64 *bottom_at;
	u64 *peer_at;
	bool fifo; /* a pop takes the oldest task in the ring, and not the newest */
};

/*
 * Only in a design with WS_PUSHES_ANYWHERE can a pop take another worker's task. Such a pop
 * counts the steal attempt, fills in the steal result and returns WS_POP_STOLEN. Any pop may use
 * that result's task as scratch space.
 */
enum ws_pop_outcome {
	WS_POP_EMPTY,
	WS_POP_FAST,
	WS_POP_SLOW,
	WS_POP_STOLEN
};

enum ws_steal_outcome {
	WS_STEAL_EMPTY,
	WS_STEAL_CONTENDED,
	WS_STEAL_SUCCESS
};

/* The parameters that a design honours. */
#define WS_HAS_RING BIT(0)   /* size, victim and, with an overflow list, its policy */
#define WS_HAS_HALF BIT(1)   /* steal=half, which is then its default */
#define WS_HAS_RESCUE BIT(2) /* rescue_us */
/* A push may land outside the pusher's queue. Such a design supplies search(). */
#define WS_PUSHES_ANYWHERE BIT(3)
/* Tasks can spill to an overflow list. Without a ring, it is always overflow=shared. */
#define WS_HAS_OVERFLOW BIT(4)
/* The ring is a FIFO, and sheds tasks to the queue in global.h. A pop looks there too. */
#define WS_HAS_GLOBAL BIT(5)
/* The kernel's workers run the tasks, and not ours: see designs.h. */
#define WS_IS_WORKQUEUE BIT(6)
#define WS_HAS_SCOPE BIT(7) /* affinity_scope */
/* It may keep tasks from thieves, behind a lock or in private, but has no hidden() to say so. */
#define WS_HIDES_UNSEEN BIT(8)
/* A pop that fails has polled many queues already, so searches that fail too lie far apart. */
#define WS_POP_SEARCHES BIT(9)
#define WS_HAS_HEARTBEAT BIT(10) /* heartbeat_us */

/*
 * A design's slow paths. Its fast paths are inline functions, which take the width of a task
 * as a constant:
 *
 *   void ws_NAME_loop_open(cursor, queue)
 *   bool ws_NAME_loop_push(cursor, task, words)            returns false if the queue is full
 *   enum ws_pop_outcome ws_NAME_loop_pop(cursor, task, words, stolen)
 */
struct ws_design {
	const char *name;
	const char *meaning;
	const char *hiding; /* why thieves cannot reach what hidden() counts, as a clause */
	u32 traits;
	u32 groups; /* a bit for each enum ws_group that it counts in */
	u32 size;   /* its default number of slots, if that is not the parameter's */
	const struct ws_field *fields;
	u32 nr_fields;
	const struct ws_mutex_habit *global_lock; /* how it waits for the global queue */

	/*
	 * Only a user's own queue has these: the SHA-256 of its file and, in the module, the design
	 * that was compiled from it for each workload. See custom.h.
	 */
	const char *hash;
	const struct ws_design *const *builds;

	/*
	 * A design compiled apart from the engine brings the workload's hot loop for each enum
	 * ws_level, and a push and a pop for the slow paths. Its length() is only an estimate.
	 */
	bool (*const *loops)(struct ws_worker *worker);
	bool (*push)(const struct ws_queue *queue, const struct ws_task *task);
	bool (*pop)(const struct ws_queue *queue, struct ws_task *task);

	/* Optional: end the queues' lives. Return the most bytes that they had allocated. */
	u64 (*destroy)(const struct ws_queue_set *set);

	/* Make a zeroed queue ready. Indices start at @origin, so tests can start near a wrap. */
	void (*init)(const struct ws_queue *queue, u64 origin);

	/* Owner: push as many of the @count @tasks as fit, from their end. Return how many. */
	u32 (*fill)(const struct ws_queue *queue, const u64 *tasks, u32 count);

	/* Owner, optional: let others have the tasks pushed so far, without waiting for more. */
	void (*flush)(const struct ws_queue *queue);

	/* Owner, optional: it is @now, as a batch begins or after a time without tasks. */
	void (*tick)(const struct ws_queue *queue, u64 now, bool was_idle);

	/* Owner, optional: a batch of tasks has just taken @took_ns. */
	void (*pass_time)(const struct ws_queue *queue, u64 took_ns);

	/* Thief: try once to steal from @victim. The thief's @own queue must be empty. */
	enum ws_steal_outcome (*steal)(const struct ws_queue *victim, const struct ws_queue *own,
				       struct ws_steal_result *stolen);

	/*
	 * Thief, in place of steal() and the victim policy: look everywhere for another worker's
	 * task, and set @stolen->victim too. WS_STEAL_EMPTY promises that none of the thief's own
	 * pushes is still queued. After WS_STEAL_CONTENDED, the thief pops and searches again.
	 */
	enum ws_steal_outcome (*search)(const struct ws_queue *own, struct ws_steal_result *stolen);

	/* Thief, optional: ask the owner to make some of its tasks reachable. */
	void (*ask)(const struct ws_queue *victim, struct ws_steal_result *stolen);

	/* Producer, optional: push @task without an inbox. Return false if it must try later. */
	bool (*submit)(struct ws_producer *producer, const struct ws_task *task);

	/*
	 * Any thread: count the tasks that a thief could take now, or all of the tasks. The
	 * counts are exact only while no thread is changing the queue.
	 */
	u64 (*reachable)(const struct ws_queue *queue);
	u64 (*length)(const struct ws_queue *queue);

	/* Any thread, optional: count the steals that could succeed now, if not one a task. */
	u64 (*steals)(const struct ws_queue *queue);

	/* Any thread, optional: count the tasks that only the owner can reach. */
	u64 (*hidden)(const struct ws_queue *queue);
};

/*
 * Count a steal attempt that took nothing. The caller has already counted it in steal_attempt,
 * so verification notices an attempt whose outcome is unknown or is never counted.
 */
static inline void ws_count_miss(struct ws_counters *counters, enum ws_steal_outcome outcome)
{
	if (outcome == WS_STEAL_EMPTY)
		ws_count(counters, steal_empty, 1);
	else if (outcome == WS_STEAL_CONTENDED)
		ws_count(counters, steal_contended, 1);
}

/* A thief may read a slot that the owner is writing. Its CAS then fails, and it drops the task. */
static __always_inline void ws_slot_read(u64 *task, const u64 *slot, u32 words)
{
	task[0] = READ_ONCE(slot[0]);
	if (words > 1)
		task[1] = READ_ONCE(slot[1]);
	if (words > 2)
		task[2] = READ_ONCE(slot[2]);
	if (words > 3)
		task[3] = READ_ONCE(slot[3]);
}

static __always_inline void ws_slot_write(u64 *slot, const u64 *task, u32 words)
{
	WRITE_ONCE(slot[0], task[0]);
	if (words > 1)
		WRITE_ONCE(slot[1], task[1]);
	if (words > 2)
		WRITE_ONCE(slot[2], task[2]);
	if (words > 3)
		WRITE_ONCE(slot[3], task[3]);
}

/* Copy a task that no other thread touches. It is unrolled so that tasks can stay in registers. */
static __always_inline void ws_task_copy(u64 *to, const u64 *from, u32 words)
{
	to[0] = from[0];
	if (words > 1)
		to[1] = from[1];
	if (words > 2)
		to[2] = from[2];
	if (words > 3)
		to[3] = from[3];
}

/* clang-format off */
/* Define ws_NAME_fill() for a design that is no LIFO ring. It pushes one task at a time. */
#define WS_DEFINE_FILL(name)                                                                   \
	static u32 ws_##name##_fill(const struct ws_queue *queue, const u64 *tasks, u32 count) \
	{                                                                                      \
		const u32 words = queue->words;                                                \
		struct ws_task task = {};                                                      \
		struct ws_cursor cursor;                                                       \
		u32 left;                                                                      \
											       \
		ws_##name##_loop_open(&cursor, queue);                                         \
		for (left = count; left; left--) {                                             \
			ws_task_copy(task.word, tasks + (size_t)(left - 1) * words, words);    \
			if (!ws_##name##_loop_push(&cursor, &task, words))                     \
				break;                                                         \
		}                                                                              \
		return count - left;                                                           \
	}
/* clang-format on */

static __always_inline u64 *ws_cursor_slot(const struct ws_cursor *cursor, u64 index, u32 words)
{
	return cursor->slots + (index & cursor->mask) * words;
}

static inline u64 *ws_queue_slot(const struct ws_queue *queue, u64 index)
{
	return queue->slots + (index & queue->mask) * queue->words;
}

/* Any thread: count the tasks between two indices, which may cross for a moment. */
static inline u64 ws_ring_length(const struct ws_queue *queue, u32 oldest_field, u32 end_field)
{
	const u64 oldest = READ_ONCE(*queue->field[oldest_field]);

	return max_t(s64, READ_ONCE(*queue->field[end_field]) - oldest, 0);
}

/*
 * Write up to @room of the @count @tasks, taken from their end, to the slots from @index on.
 * Return how many were written.
 */
u32 ws_queue_write(const struct ws_queue *queue, u64 index, u64 room, const u64 *tasks, u32 count);

/*
 * Thief: copy the @count tasks that lie in the ring of @victim from index @from on. The last goes
 * to @task, and the others to its @own ring from index @to on.
 */
void ws_queue_copy_batch(const struct ws_queue *own, u64 to, const struct ws_queue *victim,
			 u64 from, u32 count, struct ws_task *task);

/* The part of opening a cursor that every ring shares. Only the owner writes @bottom. */
static __always_inline void ws_cursor_open(struct ws_cursor *cursor, const struct ws_queue *queue,
					   u64 *bottom, u64 *peer)
{
	cursor->queue = queue;
	cursor->slots = queue->slots;
	cursor->mask = queue->mask;
	cursor->bottom_at = bottom;
	cursor->peer_at = peer;
	cursor->bottom = READ_ONCE(*bottom);
}

/* layout.c: where the shared fields of queues lie in memory, as set by pad and pad_scope. */

/* Lays queues out one after another. If @base is NULL, it only works out their @size. */
struct ws_layout {
	void *base;
	size_t size;
	u32 between_queues; /* alignments, in bytes */
	u32 between_writers;
};

void ws_layout_init(struct ws_layout *layout, void *base, u32 pad, bool pad_fields);

/* Point @queue at its fields, and at the head of an overflow list if @spills. */
void ws_layout_add(struct ws_layout *layout, struct ws_queue *queue, const struct ws_design *design,
		   bool spills);

/* The head of an overflow list, as a field. */
extern const struct ws_field ws_sealed_field;

#endif
