// SPDX-License-Identifier: GPL-2.0
/* Reading and writing lists of CPUs. */
#include "base/topology.h"

u32 ws_cpu_set_count(const struct ws_cpu_set *set)
{
	u32 count = 0, i;

	for (i = 0; i < ARRAY_SIZE(set->bits); i++)
		count += hweight64(set->bits[i]);
	return count;
}

static bool ws_parse_range(struct ws_span range, u64 *first, u64 *last)
{
	struct ws_span start;

	if (!ws_span_next(&range, '-', &start) || !ws_parse_number(start, first))
		return false;
	*last = *first;
	if (range.at && !ws_parse_number(range, last))
		return false;
	return *first <= *last && *last < WS_MAX_CPUS;
}

/* Without a @set, only check. */
static bool ws_add_ranges(struct ws_cpu_set *set, struct ws_span list)
{
	struct ws_span range;
	u64 cpu, last;

	while (ws_span_next(&list, ',', &range)) {
		if (!ws_parse_range(range, &cpu, &last))
			return false;
		for (; set && cpu <= last; cpu++)
			ws_cpu_set_add(set, cpu);
	}
	return true;
}

bool ws_cpu_set_parse(struct ws_cpu_set *set, struct ws_span list)
{
	/* Two passes, because a scratch set would fill half a kernel stack frame. */
	if (!ws_add_ranges(NULL, list))
		return false;
	memset(set, 0, sizeof(*set));
	return ws_add_ranges(set, list);
}

void ws_cpu_set_print(const struct ws_cpu_set *set, struct ws_text *text)
{
	const char *comma = "";
	u32 cpu, first;

	for (cpu = 0; cpu < WS_MAX_CPUS; cpu++) {
		if (!ws_cpu_set_has(set, cpu))
			continue;
		first = cpu;
		while (ws_cpu_set_has(set, cpu + 1))
			cpu++;
		ws_text_printf(text, "%s%u", comma, first);
		if (cpu > first)
			ws_text_printf(text, "-%u", cpu);
		comma = ",";
	}
}
