// SPDX-License-Identifier: GPL-2.0
/*
 * One long array of references to small objects, with a task for each reference.
 *
 * In depth-first order, a scan queues the index of each reference, and that task visits the
 * object. In breadth-first order, the scan visits the objects itself and queues them. Their
 * tasks then have nothing to do, because the objects hold no references.
 */
#include "workloads/scan.h"
#include "workloads/table.h"

#define WS_ARRAY_MAX BIT(30)
#define WS_ARRAY_STEP 1024

/* This value is the first task, which finds the array. Smaller values are indexes of elements. */
#define WS_ARRAY_HOLDER WS_ARRAY_MAX

struct ws_array {
	u32 *references; /* indexes of objects, like compressed pointers */
	u32 *objects;	 /* each holds 1 */
	struct ws_chunking chunking;
	u32 length;
	bool breadth;
};

static __always_inline u32 ws_array_visit(const struct ws_array *array, u32 element)
{
	return array->objects[array->references[element]];
}

static __always_inline void ws_array_task(struct ws_task_context *context,
					  const struct ws_task *task)
{
	const struct ws_array *array = context->state;
	struct ws_range range;

	if (likely(task->word[0] < WS_ARRAY_HOLDER)) {
		if (!array->breadth)
			context->tally[0] += ws_array_visit(array, task->word[0]);
		return;
	}
	if (ws_is_scan(task))
		range = ws_scan_resume(context, task, &array->chunking);
	else
		range = ws_scan_start(context, (struct ws_range){ 0, array->length },
				      &array->chunking);

	ws_scan_bound(context, &range, WS_ARRAY_STEP);
	for (u32 element = range.from; element < range.to; element++) {
		if (array->breadth)
			context->tally[0] += ws_array_visit(array, element);
		ws_push(context, &(struct ws_task){ { element } });
	}
}

WS_DEFINE_LOOPS(array, 1, ws_array_task, EACH_LEVEL);

static int ws_array_plan(const struct ws_job_params *params, const struct ws_graph *graph,
			 u64 *bytes, struct ws_error *error)
{
	const u64 length = params->shape.arg;

	*bytes = sizeof(struct ws_array) + 2 * length * sizeof(u32) +
		 ws_chunking_bytes(params, length, length);
	return 0;
}

static int ws_array_setup(struct ws_job *job)
{
	u32 length = job->shape->arg;
	struct ws_array *array = ws_job_alloc(job, sizeof(*array) + 2 * sizeof(u32) * length,
					      "workload: array");

	if (!array || ws_chunking_setup(&array->chunking, job, length, length))
		return -ENOMEM;
	array->references = (u32 *)(array + 1);
	array->objects = array->references + length;
	array->length = length;
	array->breadth = job->params.order == WS_ORDER_BREADTH;
	for (u32 i = 0; i < length && !ws_job_stopped(job, i); i++) {
		array->references[i] = i;
		array->objects[i] = 1;
	}
	job->state = array;
	job->first = WS_ARRAY_HOLDER;
	job->expected[0] = length;
	job->expected_tasks = 1 + ws_chunk_count(&array->chunking, length) + length;
	job->backlog = length < array->chunking.shortest ? length : array->chunking.length;
	return ws_job_status(job);
}

const struct ws_workload ws_array_workload = {
	.name = "array",
	WS_FORM("one array of N references, scanned in chunks",
		WS_ARG("N", COUNT, 1, WS_ARRAY_MAX)),
	.traits = WS_USES_CHUNK | WS_USES_ORDER,
	.words = 1,
	.flat = true,
	.groups = BIT(WS_GROUP_CHUNK),
	.chunk_bit = WS_SCAN_CHUNK,
	.answers = { { .name = "elements" } },
	.loops = &ws_array_loops,
	.plan = ws_array_plan,
	.setup = ws_array_setup,
	.seed = ws_seed_first,
};
