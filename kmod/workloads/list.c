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

static void ws_list_seed(struct ws_worker *worker, u32 phase)
{
	if (!worker->index)
		ws_seed(worker, &(struct ws_task){ { worker->job->shape->arg } });
}

static const struct ws_form ws_list_form = {
	.meaning = "N tasks, of which each pushes the next",
	.arg = { .name = "N", .kind = WS_VALUE_COUNT, .min = 1, .max = WS_LIST_MAX },
};

const struct ws_workload ws_list_workload = {
	.name = "list",
	.forms = &ws_list_form,
	.nr_forms = 1,
	.words = 1,
	.answers = { { .name = "items" } },
	.loops = &ws_list_loops,
	.setup = ws_job_expect_items,
	.seed = ws_list_seed,
};
