// SPDX-License-Identifier: GPL-2.0
/* The job that holds a workload's data during a run. */
#include "task/job.h"

void ws_job_init(struct ws_job *job, struct ws_job_params params, const struct ws_graph *graph,
		 struct ws_limits *limits)
{
	memset(job, 0, sizeof(*job));
	job->params = params;
	job->workload = params.workload;
	job->shape = &job->params.shape;
	job->graph = graph;
	job->limits = limits;
	job->first = params.shape.arg;
	for (u32 i = 0; i < WS_MAX_ANSWERS; i++)
		job->expected[i] = WS_UNKNOWN;
	job->expected_tasks = WS_UNKNOWN;
	job->phases[0] = "run";
	job->nr_phases = 1;
	job->latencies.load = WS_NO_LOAD;
}

int ws_job_expect_items(struct ws_job *job)
{
	job->expected[0] = job->shape->arg;
	job->expected_tasks = job->shape->arg;
	return 0;
}

void *ws_job_alloc(struct ws_job *job, size_t bytes, const char *name)
{
	void *memory;

	if (job->nr_blocks == WS_JOB_BLOCKS) {
		ws_limits_stop(job->limits, "memory: the workload asked for too many blocks");
		return NULL;
	}
	bytes = max_t(size_t, bytes, 1);
	memory = ws_limits_alloc_spread(job->limits, bytes, job->nodes);
	if (memory) {
		ws_name_block(memory, bytes, name, -1);
		job->blocks[job->nr_blocks].memory = memory;
		job->blocks[job->nr_blocks++].bytes = bytes;
	}
	return memory;
}

void ws_job_release(struct ws_job *job)
{
	while (job->nr_blocks) {
		job->nr_blocks--;
		ws_free(job->blocks[job->nr_blocks].memory, job->blocks[job->nr_blocks].bytes);
	}
	job->state = NULL;
}
