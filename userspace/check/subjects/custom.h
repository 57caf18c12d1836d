/* SPDX-License-Identifier: GPL-2.0 */
/* A user's queue, as the subject of a check. */
#ifndef WS_CUSTOM_SUBJECT_H
#define WS_CUSTOM_SUBJECT_H

#define WS_TASK_WORDS 2
#include "custom/source.h"

#include "check/subject.h"

_Static_assert(WS_TASK_WORDS == WS_CHECK_WORDS, "the width of a task");

static struct wsq ws_queue;
static wsq_task ws_slots[WS_CHECK_MOST_SLOTS];

static void ws_subject_init(unsigned int slots, unsigned long long origin)
{
	__builtin_memset(&ws_queue, 0, sizeof(ws_queue));
	__builtin_memset(ws_slots, 0, sizeof(ws_slots));
	wsq_init(&ws_queue, ws_slots, slots);
}

static bool ws_subject_push(const unsigned long long *task)
{
	return wsq_push(&ws_queue, (wsq_task){ { task[0], task[1] } });
}

static bool ws_subject_pop(unsigned int thread, unsigned long long *task)
{
	return !thread && wsq_pop(&ws_queue, (wsq_task *)task);
}

static bool ws_subject_steal(unsigned int thread, unsigned int victim, unsigned long long *task)
{
	return wsq_steal(&ws_queue, (wsq_task *)task);
}

static unsigned long long ws_subject_size(void)
{
	return wsq_size(&ws_queue);
}

#define WS_PART_ROW(name) { #name, &ws_queue.name, sizeof(ws_queue.name) },

/* clang-format off */
static const struct ws_part ws_parts[] = {
	WS_CUSTOM_MEMBERS(WS_PART_ROW)
	{ "wsq", &ws_queue, sizeof(ws_queue) },
	{ "slots", ws_slots, sizeof(ws_slots), sizeof(wsq_task) },
	{},
};

/* clang-format on */

const struct ws_subject ws_plugin = {
	.init = ws_subject_init,
	.push = ws_subject_push,
	.pop = ws_subject_pop,
	.steal = ws_subject_steal,
	.size = ws_subject_size,
	.parts = ws_parts,
};

#endif
