// SPDX-License-Identifier: GPL-2.0
/* Fibonacci numbers the slow way, a task for each call: the smallest tasks that still branch. */
#include "task/loop.h"
#include "workloads/table.h"

#define WS_FIB_MAX 90

static __always_inline void ws_fib_task(struct ws_task_context *context, const struct ws_task *task)
{
	u64 n = task->word[0];

	if (n < 2) {
		context->tally[0] += n;
		return;
	}
	ws_push(context, &(struct ws_task){ { n - 1 } });
	ws_push(context, &(struct ws_task){ { n - 2 } });
}

WS_DEFINE_LOOPS(fib, 1, ws_fib_task, EACH_LEVEL);
WS_DEFINE_ITEM(fib, 1, ws_fib_task);

static int ws_fib_setup(struct ws_job *job)
{
	u64 value = 0, next = 1;

	for (u64 n = 0; n < job->shape->arg; n++) {
		next += value;
		value = next - value;
	}
	job->expected[0] = value;
	job->expected_tasks = 2 * next - 1;
	return 0;
}

static int ws_fib_sequential(struct ws_job *job, u64 answers[WS_MAX_ANSWERS])
{
	u64 stack[WS_FIB_MAX + 1], value = 0;
	u32 length = 0;

	stack[length++] = job->shape->arg;
	for (u64 calls = 1; length; calls++) {
		const u64 n = stack[--length];

		if (n < 2) {
			value += n;
		} else {
			stack[length++] = n - 1;
			stack[length++] = n - 2;
		}
		if (!(calls % BIT(18)) && ws_limits_poll(job->limits))
			return -EINTR;
	}
	answers[0] = value;
	return 0;
}

const struct ws_workload ws_fib_workload = {
	.name = "fib",
	WS_FORM("the Nth Fibonacci number, with a task for each call",
		WS_ARG("N", NUMBER, 0, WS_FIB_MAX)),
	.words = 1,
	.answers = { { .name = "value" } },
	.loops = &ws_fib_loops,
	.item = ws_fib_item,
	.setup = ws_fib_setup,
	.sequential = ws_fib_sequential,
	.seed = ws_seed_first,
};
