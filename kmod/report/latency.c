// SPDX-License-Identifier: GPL-2.0
/* The table of latencies, which debugfs and the tool share. */
#include "report/latency.h"

static const struct {
	const char *name;
	size_t offset;
	const char *meaning;
} ws_latencies[WS_NR_LATENCIES] = {
	[WS_LATENCY_WAIT] = { "wait", offsetof(struct ws_record, wait), "from due to start" },
	[WS_LATENCY_FINISH] = { "finish", offsetof(struct ws_record, finish),
				"from due to the last task's end" },
	[WS_LATENCY_SPAWN_WAIT] = { "spawn_wait", offsetof(struct ws_record, spawn_wait),
				    "from a task's spawn to its start" },
	[WS_LATENCY_LATE] = { "late", offsetof(struct ws_record, late),
			      "from due to the producer's push" },
};

const char *ws_latency_name(enum ws_latency kind)
{
	return ws_latencies[kind].name;
}

const char *ws_latency_meaning(enum ws_latency kind)
{
	return ws_latencies[kind].meaning;
}

struct ws_percentiles *ws_record_latency(const struct ws_record *record, enum ws_latency kind)
{
	return (struct ws_percentiles *)((const char *)record + ws_latencies[kind].offset);
}
