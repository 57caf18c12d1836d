/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A user's own queue, as the engine sees it. custom/build.h compiles such a queue once for each
 * workload, because the width of a task is part of its type.
 */
#ifndef WS_CUSTOM_H
#define WS_CUSTOM_H

#include "queues/queue.h"

#define WS_CUSTOM_TRAITS(has_batch) \
	(WS_HAS_RING | WS_HAS_OVERFLOW | WS_HIDES_UNSEEN | ((has_batch) ? WS_HAS_HALF : 0))

/* To the layout, the user's struct wsq is one field. */
#define WS_CUSTOM_FIELD(size, alignment)                                    \
	{                                                                   \
		"wsq", "anyone", DIV_ROUND_UP(size, sizeof(u64)), alignment \
	}

struct ws_limits;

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
};

/* In the tool, what queues allocate between these calls counts against @limits. See destroy(). */
void ws_custom_open(struct ws_limits *limits, u32 workers);
u64 ws_custom_close(void);

/* The members of a user's struct wsq, or NULL. Only a struct ws_custom_build has loops. */
static inline const struct ws_custom_member *ws_custom_members(const struct ws_design *design)
{
	return design->loops ? container_of(design, const struct ws_custom_build, design)->members :
			       NULL;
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
	return cursor->queue->set->design->push(cursor->queue, &copy);
}

static __always_inline enum ws_pop_outcome ws_custom_loop_pop(struct ws_cursor *cursor,
							      struct ws_task *task, u32 words,
							      struct ws_steal_result *stolen)
{
	if (!cursor->queue->set->design->pop(cursor->queue, &stolen->task))
		return WS_POP_EMPTY;
	ws_task_copy(task->word, stolen->task.word, words);
	return WS_POP_FAST;
}

#endif

#endif
