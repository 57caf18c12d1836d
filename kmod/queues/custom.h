/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A user's own queue, as the engine sees it. custom/build.h compiles such a queue once for each
 * workload, because the width of a task is part of its type.
 */
#ifndef WS_CUSTOM_H
#define WS_CUSTOM_H

#include "queues/queue.h"

#define WS_CUSTOM_TRAITS(has_batch) \
	(WS_HAS_RING | WS_HAS_OVERFLOW | ((has_batch) ? WS_HAS_HALF : 0))

/* To the layout, the user's struct wsq is one field. */
#define WS_CUSTOM_FIELD(size, alignment)                                    \
	{                                                                   \
		"wsq", "anyone", DIV_ROUND_UP(size, sizeof(u64)), alignment \
	}

struct ws_limits;
struct ws_worker;

/* A member of the user's struct wsq. */
struct ws_custom_member {
	const char *name;
	u32 offset;
	u32 size;
};

/* One queue, compiled for one workload. */
struct ws_custom_build {
	struct ws_design design;
	const struct ws_custom_member *members; /* ends with a NULL name; may be NULL */

	/* The workload's hot loops with the queue inlined, for each enum ws_level. */
	bool (*const *loops)(struct ws_worker *worker);

	/* For the engine's slow paths, which were compiled without the queue. */
	bool (*push)(const struct ws_queue *queue, const struct ws_task *task);
	bool (*pop)(const struct ws_queue *queue, struct ws_task *task);

	/* End the lives of the queues. Return the most bytes that they had allocated themselves. */
	u64 (*destroy)(const struct ws_queue_set *set);
};

/* In the tool, what queues allocate between these calls counts against @limits. See destroy(). */
void ws_custom_open(struct ws_limits *limits, u32 workers);
u64 ws_custom_close(void);

/* The queues of @set must be of a user's design. */
static inline const struct ws_custom_build *ws_custom_build_of(const struct ws_queue_set *set)
{
	return container_of(set->design, const struct ws_custom_build, design);
}

#ifndef WS_CUSTOM_BUILD

static __always_inline void ws_custom_loop_open(struct ws_cursor *cursor,
						const struct ws_queue *queue)
{
	cursor->queue = queue;
}

static __always_inline bool ws_custom_loop_push(struct ws_cursor *cursor,
						const struct ws_task *task, u32 words)
{
	struct ws_task copy;

	ws_task_copy(copy.word, task->word, words);
	return ws_custom_build_of(cursor->queue->set)->push(cursor->queue, &copy);
}

static __always_inline enum ws_pop_outcome ws_custom_loop_pop(struct ws_cursor *cursor,
							      struct ws_task *task, u32 words,
							      struct ws_steal_result *stolen)
{
	if (!ws_custom_build_of(cursor->queue->set)->pop(cursor->queue, &stolen->task))
		return WS_POP_EMPTY;
	ws_task_copy(task->word, stolen->task.word, words);
	return WS_POP_FAST;
}

#endif

#endif
