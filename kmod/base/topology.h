/* SPDX-License-Identifier: GPL-2.0 */
/* The CPUs that a run may use and what they share, as the platform reports them. */
#ifndef WS_TOPOLOGY_H
#define WS_TOPOLOGY_H

#include "base/text.h"

#define WS_MAX_CPUS 8192
#define WS_MAX_WORKERS 1024
#define WS_MAX_PRODUCERS 256

/* A set of CPUs. cpu_set.c reads and writes its spelling as a list: 0-3,8. */
struct ws_cpu_set {
	u64 bits[WS_MAX_CPUS / 64];
};

static inline bool ws_cpu_set_has(const struct ws_cpu_set *set, u32 cpu)
{
	return cpu < WS_MAX_CPUS && set->bits[cpu / 64] & BIT_ULL(cpu % 64);
}

/* @cpu is below WS_MAX_CPUS. */
static inline void ws_cpu_set_add(struct ws_cpu_set *set, u32 cpu)
{
	set->bits[cpu / 64] |= BIT_ULL(cpu % 64);
}

u32 ws_cpu_set_count(const struct ws_cpu_set *set);

/* A list names at least one CPU. A refusal leaves @set as it was. */
bool __must_check ws_cpu_set_parse(struct ws_cpu_set *set, struct ws_span list);
void ws_cpu_set_print(const struct ws_cpu_set *set, struct ws_text *text);

/* Two CPUs share a core, a last-level cache or a node when that id is equal. */
struct ws_cpu {
	u32 cpu;
	u32 core;
	u32 cache;
	u32 node;
};

struct ws_topology {
	const struct ws_cpu *cpus; /* in rising order of CPU number, which may have holes */
	u32 nr_cpus;
	struct ws_cpu_set reserved;  /* those of @cpus that a run uses only if it names them */
	struct ws_cpu_set forbidden; /* online, but outside the cpuset and so not in @cpus */
};

/* Add to @set the CPUs that a run uses if it names none. */
static inline void ws_add_default_cpus(struct ws_cpu_set *set, const struct ws_topology *topology)
{
	for (u32 i = 0; i < topology->nr_cpus; i++) {
		const u32 cpu = topology->cpus[i].cpu;

		if (cpu < WS_MAX_CPUS && !ws_cpu_set_has(&topology->reserved, cpu))
			ws_cpu_set_add(set, cpu);
	}
}

enum ws_distance {
	WS_SAME_CORE,
	WS_SAME_CACHE,
	WS_SAME_NODE,
	WS_REMOTE,
	WS_NR_DISTANCES
};

static inline enum ws_distance ws_distance(const struct ws_cpu *a, const struct ws_cpu *b)
{
	if (a->node != b->node)
		return WS_REMOTE;
	if (a->core == b->core)
		return WS_SAME_CORE;
	return a->cache == b->cache ? WS_SAME_CACHE : WS_SAME_NODE;
}

#endif
