// SPDX-License-Identifier: GPL-2.0
/*
 * Stranded work. Worker 0 pushes a few tasks and then stays in one task, without
 * touching its queue. Whatever the others cannot take has to wait for it.
 */
#include "task/loop.h"
#include "workloads/table.h"

#define WS_STALL_TASKS 64
#define WS_STALL_MOST_US (3600ULL * 1000 * 1000)

/*
 * This bit flags worker 0's long task, which is never queued. The rest of its word is the time
 * at which it ends, or 0 before it has started.
 */
#define WS_STALL_OWNER BIT_ULL(63)

static __always_inline void ws_stall_task(struct ws_task_context *context,
					  const struct ws_task *task)
{
	u64 until = task->word[0] & ~WS_STALL_OWNER;

	if (!(task->word[0] & WS_STALL_OWNER)) {
		context->tally[0]++;
		return;
	}
	if (!until) {
		for (u64 i = 0; i < WS_STALL_TASKS; i++)
			ws_push(context, &(struct ws_task){ { i } });
		until = ws_now_ns() + context->worker->job->shape->arg * NSEC_PER_USEC;
	}
	if (ws_now_ns() < until) {
		cpu_relax();
		ws_suspend(context, &(struct ws_task){ { WS_STALL_OWNER | until } });
	}
}

WS_DEFINE_LOOPS(stall, 1, ws_stall_task, ANY_LEVEL);

static int ws_stall_setup(struct ws_job *job)
{
	job->expected[0] = WS_STALL_TASKS;
	job->expected_tasks = WS_STALL_TASKS;
	return 0;
}

static void ws_stall_seed(struct ws_worker *worker, u32 phase)
{
	if (!worker->index)
		ws_begin(worker, &(struct ws_task){ { WS_STALL_OWNER } });
}

const struct ws_workload ws_stall_workload = {
	.name = "stall",
	WS_FORM("worker 0 pushes 64 tasks, then stays in one task for US microseconds",
		WS_ARG("US", NUMBER, 0, WS_STALL_MOST_US)),
	.words = 1,
	.answers = { { .name = "items" } },
	.loops = &ws_stall_loops,
	.setup = ws_stall_setup,
	.seed = ws_stall_seed,
};
