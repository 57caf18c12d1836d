// SPDX-License-Identifier: GPL-2.0
/* Each task pushes the next, so one worker has work and all the others can only get in its way. */
#include "task/loop.h"
#include "workloads/table.h"

#define WS_LIST_MAX BIT_ULL(40)

/* A task is the number of items left, itself included. */
static __always_inline void ws_list_task(struct ws_task_context *context,
					 const struct ws_task *task)
{
	context->tally[0]++;
	if (likely(task->word[0] > 1))
		ws_push(context, &(struct ws_task){ { task->word[0] - 1 } });
}

WS_DEFINE_LOOPS(list, 1, ws_list_task, EACH_LEVEL);

const struct ws_workload ws_list_workload = {
	.name = "list",
	WS_FORM("N tasks, of which each pushes the next", WS_ARG("N", COUNT, 1, WS_LIST_MAX)),
	.words = 1,
	.answers = { { .name = "items" } },
	.loops = &ws_list_loops,
	.setup = ws_job_expect_items,
	.seed = ws_seed_first,
};
