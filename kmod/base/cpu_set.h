/* SPDX-License-Identifier: GPL-2.0 */
/* A set of CPUs, and its spelling as a list: 0-3,8. */
#ifndef WS_CPU_SET_H
#define WS_CPU_SET_H

#include "base/text.h"

#define WS_MAX_CPUS 8192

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

#endif
