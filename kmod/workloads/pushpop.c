// SPDX-License-Identifier: GPL-2.0
/*
 * The queue's fast path and nothing else. Worker 0 pushes a burst of tasks and
 * pops until its queue is empty, over and over. The others only steal and run.
 */
#include "task/loop.h"
#include "workloads/table.h"

#define WS_PUSHPOP_BURST 256

/*
 * This bit flags the driver, worker 0's task that pushes and pops all the others. It is never
 * queued. The rest of its word is the number of tasks still to push.
 */
#define WS_PUSHPOP_DRIVER BIT_ULL(63)

/*
 * The driver suspends itself after this much work. Each task that it pushes counts as one, and
 * so does each iteration of extra work.
 */
#define WS_PUSHPOP_STRETCH 16384

/* Pop until the queue is empty or @quota is spent. Return what is left of @quota. */
static __always_inline s64 ws_pushpop_drain(struct ws_task_context *context, s64 quota)
{
	const struct ws_worker *worker = context->worker;
	struct ws_task task = {};

	/* With no extra work, this is the same loop in which other libraries' queues are timed. */
	if (!worker->work && !worker->list_first) {
		while (likely(ws_pop_queue(context, &task))) {
			context->tally[0]++;
			barrier();
		}
		if (likely(!ws_has_spilled(worker)))
			return quota;
	}
	while (quota > 0 && ws_pop(context, &task)) {
		context->tally[0]++;
		quota -= worker->work;
	}
	return quota;
}

static __always_inline void ws_pushpop_task(struct ws_task_context *context,
					    const struct ws_task *task)
{
	u64 left = task->word[0] & ~WS_PUSHPOP_DRIVER;
	s64 quota = WS_PUSHPOP_STRETCH;

	if (likely(!(task->word[0] & WS_PUSHPOP_DRIVER))) {
		context->tally[0]++;
		return;
	}
	while ((quota = ws_pushpop_drain(context, quota)) > 0) {
		const u64 end = left - min_t(u64, left, WS_PUSHPOP_BURST);

		if (!left)
			return;
		do {
			ws_push(context, &(struct ws_task){ { left } });
			barrier();
		} while (--left != end);
		quota -= WS_PUSHPOP_BURST;
	}
	ws_suspend(context, &(struct ws_task){ { WS_PUSHPOP_DRIVER | left } });
}

WS_DEFINE_LOOPS(pushpop, 1, ws_pushpop_task, EACH_LEVEL);

static void ws_pushpop_seed(struct ws_worker *worker, u32 phase)
{
	if (!worker->index)
		ws_begin(worker,
			 &(struct ws_task){ { WS_PUSHPOP_DRIVER | worker->job->shape->arg } });
}

const struct ws_workload ws_pushpop_workload = {
	.name = "pushpop",
	WS_FORM("worker 0 pushes 256 tasks and pops until empty, N tasks in all",
		WS_ARG("N", COUNT, 1, BIT_ULL(48))),
	.traits = WS_IS_UNRESTRAINED,
	.words = 1,
	.answers = { { .name = "items" } },
	.loops = &ws_pushpop_loops,
	.setup = ws_job_expect_items,
	.seed = ws_pushpop_seed,
};
