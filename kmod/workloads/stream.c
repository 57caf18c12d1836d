// SPDX-License-Identifier: GPL-2.0
/* Tasks that arrive from outside. Producers push them as fast as the workers allow. */
#include "task/loop.h"
#include "workloads/table.h"

/*
 * One task in this many carries the time of its push instead of its number. It is a prime, so
 * that the samples fall at every position in a batch.
 */
#define WS_STREAM_SAMPLE 61
#define WS_STREAM_STAMPED BIT_ULL(63)

static noinline void ws_stream_sample(const struct ws_worker *worker, u64 pushed_ns)
{
	ws_latency_add(worker->job, worker->index, WS_LATENCY_WAIT, pushed_ns, ws_now_ns());
}

static __always_inline void ws_stream_task(struct ws_task_context *context,
					   const struct ws_task *task)
{
	context->tally[0]++;
	if (unlikely(task->word[0] & WS_STREAM_STAMPED))
		ws_stream_sample(context->worker, task->word[0] & ~WS_STREAM_STAMPED);
}

WS_DEFINE_LOOPS(stream, 1, ws_stream_task, ANY_LEVEL);

static void ws_stream_produce(struct ws_worker *producer, u32 index)
{
	const struct ws_job *job = producer->job;
	u32 countdown = 1;

	for (u64 item = index; item < job->shape->arg; item += job->params.producers) {
		struct ws_task task = { { item } };

		if (!--countdown) {
			task.word[0] = WS_STREAM_STAMPED | ws_now_ns();
			countdown = WS_STREAM_SAMPLE;
		}
		if (!ws_submit(producer, &task))
			return;
	}
}

static int ws_stream_plan(const struct ws_job_params *params, const struct ws_graph *graph,
			  u64 *bytes, struct ws_error *error)
{
	*bytes = ws_latencies_bytes(params, BIT(WS_LATENCY_WAIT));
	return 0;
}

static int ws_stream_setup(struct ws_job *job)
{
	return ws_job_expect_items(job) ?: ws_latencies_alloc(job, BIT(WS_LATENCY_WAIT));
}

const struct ws_workload ws_stream_workload = {
	.name = "stream",
	WS_FORM("producers push N tasks from outside", WS_ARG("N", COUNT, 1, BIT_ULL(48))),
	.traits = WS_USES_PRODUCERS,
	.words = 1,
	.answers = { { .name = "items" } },
	.loops = &ws_stream_loops,
	.plan = ws_stream_plan,
	.setup = ws_stream_setup,
	.produce = ws_stream_produce,
};
