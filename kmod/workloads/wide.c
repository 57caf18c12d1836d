// SPDX-License-Identifier: GPL-2.0
/* One task pushes all the others, so that the queue overflows and every thief wants one victim. */
#include "task/loop.h"
#include "workloads/table.h"

#define WS_WIDE_MAX BIT_ULL(40)
#define WS_WIDE_STEP 2048

/* This bit flags the first task. The rest of its word is the number of items still to push. */
#define WS_WIDE_PARENT BIT_ULL(63)

static __always_inline void ws_wide_task(struct ws_task_context *context,
					 const struct ws_task *task)
{
	u64 item = task->word[0] & ~WS_WIDE_PARENT;
	u64 rest;

	if (likely(!(task->word[0] & WS_WIDE_PARENT))) {
		context->tally[0]++;
		return;
	}
	rest = item - min_t(u64, item, WS_WIDE_STEP);
	for (; item > rest; item--)
		ws_push(context, &(struct ws_task){ { item } });
	if (rest)
		ws_suspend(context, &(struct ws_task){ { WS_WIDE_PARENT | rest } });
}

WS_DEFINE_LOOPS(wide, 1, ws_wide_task, EACH_LEVEL);
WS_DEFINE_ITEM(wide, 1, ws_wide_task);

static int ws_wide_setup(struct ws_job *job)
{
	job->expected[0] = job->shape->arg;
	job->expected_tasks = job->shape->arg + 1;
	job->first = WS_WIDE_PARENT | job->shape->arg;
	job->backlog = job->shape->arg;
	return 0;
}

const struct ws_workload ws_wide_workload = {
	.name = "wide",
	WS_FORM("one task pushes N others", WS_ARG("N", COUNT, 1, WS_WIDE_MAX)),
	.words = 1,
	.flat = true,
	.answers = { { .name = "items" } },
	.loops = &ws_wide_loops,
	.item = ws_wide_item,
	.setup = ws_wide_setup,
	.seed = ws_seed_first,
};
