// SPDX-License-Identifier: GPL-2.0
/* Cache coherence: who holds each line, and how long it takes to get it. */
#include "sim/memory.h"

#include "sim/core.h"

#define SET_WORDS (WS_MODEL_MAX_CPUS / 64)

/* Each CPU's node, and the CPUs with which it shares a last-level cache and a node. */
static struct neighbours {
	u32 node;
	u64 same_cache[SET_WORDS];
	u64 same_node[SET_WORDS];
} neighbours[WS_MODEL_MAX_CPUS];

void ws_coherence_init(const struct ws_model *model)
{
	const u32 nr_cpus = min_t(u32, ws_model_cpus(model), ws_memory.set_words * 64);

	memset(neighbours, 0, nr_cpus * sizeof(*neighbours));
	for (u32 cpu = 0; cpu < nr_cpus; cpu++) {
		neighbours[cpu].node = ws_model_node(model, cpu);
		for (u32 other = 0; other < nr_cpus; other++) {
			if (ws_model_cache(model, other) == ws_model_cache(model, cpu))
				ws_set_add(neighbours[cpu].same_cache, other);
			if (ws_model_node(model, other) == neighbours[cpu].node)
				ws_set_add(neighbours[cpu].same_node, other);
		}
	}
}

/*
 * A read is served by the nearest other holder, and a write must wait for the furthest
 * to give up its copy. This gives 0 if no other CPU holds the line.
 */
static u64 transfer_latency(const struct ws_line *line, u32 cpu, bool write)
{
	const struct neighbours *near = &neighbours[cpu];
	u64 in_cache = 0, in_node = 0, remote = 0;

	for (u32 i = 0; i < ws_memory.set_words; i++) {
		const u64 others = line->sharers[i] & ~(i == cpu / 64 ? BIT_ULL(cpu % 64) : 0);

		in_cache |= others & near->same_cache[i];
		in_node |= others & near->same_node[i] & ~near->same_cache[i];
		remote |= others & ~near->same_node[i];
	}
	if (remote && (write || !(in_cache | in_node)))
		return ws_costs.other_node;
	if (in_node && (write || !in_cache))
		return ws_costs.other_cache;
	return in_cache ? ws_costs.same_cache : 0;
}

struct ws_grant ws_line_request(struct ws_line *line, u32 cpu, bool write, u64 now)
{
	u64 latency = transfer_latency(line, cpu, write);
	struct ws_grant grant = { .start = max_t(u64, now, line->busy_until), .transfer = latency };
	const bool exclusive = write || !grant.transfer;
	const bool copy = !exclusive && !line->owner;

	if (!grant.transfer)
		latency = line->node == neighbours[cpu].node ? ws_costs.memory :
							       ws_costs.remote_memory;
	grant.arrival = grant.start + ws_jitter(latency);

	/* Further copies of a shared line go out one after another, without a round trip. */
	line->busy_until = copy ? grant.start + ws_costs.shared_read : grant.arrival;
	if (grant.transfer && write && line->contention < 255)
		line->contention++;
	line->owner = exclusive ? cpu + 1 : 0;
	if (exclusive)
		ws_set_make_only(line->sharers, cpu);
	else
		ws_set_add(line->sharers, cpu);
	return grant;
}
