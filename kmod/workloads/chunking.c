// SPDX-License-Identifier: GPL-2.0
/* The settings of array chunking. common.h describes the two kinds. */
#include "workloads/common.h"

/* HotSpot's breadth-first order never chunks. */
static u64 ws_shortest_split(const struct ws_job_params *params)
{
	if (!params->chunk || params->order == WS_ORDER_BREADTH)
		return U64_MAX;
	if (params->chunking == WS_CHUNKING_FANOUT)
		return params->chunk;
	return params->chunk + params->chunk / 2 + 1;
}

bool ws_chunking_splits(const struct ws_job_params *params, u64 length)
{
	return length >= ws_shortest_split(params);
}

u64 ws_chunking_bytes(const struct ws_job_params *params, u64 references, u64 longest)
{
	if (params->chunking != WS_CHUNKING_FANOUT || !ws_chunking_splits(params, longest))
		return 0;
	return references / params->chunk * sizeof(u64);
}

int ws_chunking_setup(struct ws_chunking *chunking, struct ws_job *job, u64 references, u64 longest)
{
	const struct ws_job_params *params = &job->params;
	const u64 bytes = ws_chunking_bytes(params, references, longest);
	const u32 log2_workers = fls64(params->workers) - 1;

	*chunking = (struct ws_chunking){
		.length = params->chunk,
		.shortest = ws_shortest_split(params),
		.most_tasks = params->workers,
	};
	if (params->chunking == WS_CHUNKING_FANOUT)
		chunking->fan_out = log2_workers + (log2_workers < 2);
	if (!bytes)
		return 0;
	chunking->indexes = ws_job_alloc(job, bytes, "workload: chunk indexes");
	return chunking->indexes ? 0 : -ENOMEM;
}

u64 ws_chunk_count(const struct ws_chunking *chunking, u64 length)
{
	if (length < chunking->shortest)
		return 0;
	if (chunking->fan_out)
		return length / chunking->length;
	return 2 + (length - chunking->shortest) / chunking->length;
}
