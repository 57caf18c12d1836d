// SPDX-License-Identifier: GPL-2.0
/* Counts the work that no worker owns, wherever it lies. */
#include "queues/unowned.h"

#include "queues/global.h"
#include "queues/inbox.h"

u64 ws_unowned_length(const struct ws_queue_set *set)
{
	u64 length = set->global ? ws_global_length(set) : 0;

	for (u32 i = 0; i < set->nr_inboxes; i++)
		length += ws_inbox_design.length(&set->inboxes[i]);
	return length;
}

u64 ws_unowned_steals(const struct ws_queue_set *set)
{
	u64 steals = set->global ? min_t(u64, ws_global_length(set), set->nr_queues) : 0;

	for (u32 i = 0; i < set->nr_inboxes; i++)
		steals += DIV_ROUND_UP(ws_inbox_design.length(&set->inboxes[i]), WS_INBOX_BATCH);
	return steals;
}

u64 ws_unowned_left(const struct ws_queue_set *set, u32 thread)
{
	if (set->global)
		return thread ? 0 : ws_global_length(set) + set->global->dropped;
	if (set->nr_inboxes && thread >= set->nr_queues)
		return ws_inbox_design.length(&set->inboxes[thread - set->nr_queues]);
	return 0;
}
