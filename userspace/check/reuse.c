// SPDX-License-Identifier: GPL-2.0
/* Remembers the latest reads of tasks. Only a read whose task was kept can be at fault. */
#include "check/execution.h"

#include "check/memory.h"

#define MOST_READS 16

static struct read {
	const void *at; /* NULL if the entry is free */
	u64 task;
	u32 thread;
	u32 moment;
	bool kept;
	bool overtaken;
} reads[MOST_READS];

static u32 next;

/* The first task that was overtaken, and the length of the trace then. */
static u64 culprit;
static u32 nr_steps;

static void accuse(const struct read *read)
{
	if (culprit || !read->kept || !read->overtaken)
		return;
	culprit = read->task;
	nr_steps = ws_trace.count;
}

void ws_reuse_read(const void *at, u64 value)
{
	const u32 thread = ws_execution_identity();

	if (ws_cells_bypassed || !ws_is_task(value))
		return;
	/* A task that is read twice in one call is taken from the later read. */
	for (struct read *read = reads; read < reads + MOST_READS; read++) {
		if (read->thread == thread && read->task == value && !read->kept)
			read->at = NULL;
	}
	reads[next++ % MOST_READS] = (struct read){ at, value, thread, ws_cells_moment(thread) };
}

void ws_reuse_write(const void *at, u64 value, const void *site)
{
	const u32 thread = ws_execution_identity();

	if (ws_cells_bypassed)
		return;
	for (struct read *read = reads; read < reads + MOST_READS; read++) {
		if (read->at != at || read->task == value ||
		    ws_cells_in_past(thread, read->thread, read->moment, false))
			continue;
		if (!ws_cells_in_past(thread, read->thread, read->moment, true))
			read->overtaken = true;
		else if (read->kept)
			ws_coverage.dependent_write = site;
		accuse(read);
	}
}

void ws_reuse_keep(u64 task)
{
	const u32 thread = ws_execution_identity();

	if (ws_cells_bypassed)
		return;
	for (struct read *read = reads; read < reads + MOST_READS; read++) {
		if (!read->at || read->thread != thread || read->kept)
			continue;
		read->kept = read->task == task;
		if (!read->kept)
			read->at = NULL;
		accuse(read);
	}
}

void ws_reuse_judge(void)
{
	if (!culprit)
		return;
	ws_trace.count = nr_steps;
	ws_execution_fault(WS_FAULT_OVERTAKEN, culprit);
}

void ws_reuse_reset(void)
{
	memset(reads, 0, sizeof(reads));
	next = 0;
	culprit = 0;
}
