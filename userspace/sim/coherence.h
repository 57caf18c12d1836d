/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Cache coherence: who holds each line, and how long it takes to get it.
 *
 * A line is in memory, or exclusive to one CPU, or shared by several. Caches never fill
 * up, so a line leaves a CPU only when another writes it. A line serves one request at a
 * time, and a request that finds it busy waits its turn.
 */
#ifndef WS_COHERENCE_H
#define WS_COHERENCE_H

#include "sim/memory.h"

/* When a request was granted, when the line arrives, and whether it came from another CPU. */
struct ws_grant {
	u64 start;
	u64 arrival;
	bool transfer;
};

void ws_coherence_init(const struct ws_model *model);

static inline bool ws_line_held(const struct ws_line *line, u32 cpu, bool write)
{
	return write ? line->owner == cpu + 1 : ws_set_has(line->sharers, cpu);
}

/* At time @now, @cpu asks for a line that it does not hold, or not exclusively. */
struct ws_grant ws_line_request(struct ws_line *line, u32 cpu, bool write, u64 now);

#endif
