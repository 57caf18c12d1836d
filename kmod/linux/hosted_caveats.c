// SPDX-License-Identifier: GPL-2.0
/* Decides whether a run's times in the hosted kernel are those that a real kernel would give. */
#include <linux/cpumask.h>

#include "hosted.h"
#include "queues/designs.h"

/* A wake-up or a rescue may take this much longer than in a real kernel. */
#define WS_HOSTED_EXCESS_NS (20 * NSEC_PER_USEC)

/* They inflate a run if that could add up to one part in this many of its time. */
#define WS_INFLATED_PARTS 50

/* Taking turns on a CPU goes through this kernel's scheduler, or unseen through the host's. */
static bool shares_cpus(const struct ws_record *record)
{
	for (u32 i = 1; i < record->nr_rows; i++) {
		const u32 cpu = ws_hosted_place(record->rows[i].place.cpu)->cpu;

		for (u32 other = 0; other < i; other++) {
			if (ws_hosted_place(record->rows[other].place.cpu)->cpu == cpu)
				return true;
		}
	}
	return false;
}

static bool is_inflated(const struct ws_run *run, const struct ws_record *record)
{
	/* Work items, requests' latencies and pauses are made of wake-ups and interrupts. */
	if (ws_designs[record->config.deque]->traits & WS_IS_WORKQUEUE ||
	    ws_record_serves(record) || record->config.pause_us || shares_cpus(record))
		return true;
	return ws_run_sleeps_and_rescues(run) * WS_HOSTED_EXCESS_NS >
	       record->elapsed_ns / WS_INFLATED_PARTS;
}

u32 ws_hosted_flags(const struct ws_run *run, const struct ws_record *record)
{
	return WS_RECORD_HOSTED | (is_inflated(run, record) ? WS_RECORD_INFLATED : 0);
}
