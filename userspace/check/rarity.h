/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Notices when an execution does something that few have done, such as shrinking an array. A deed
 * is a basic block, or an allocation or a free of some size.
 */
#ifndef WS_RARITY_H
#define WS_RARITY_H

#include "base/platform.h"

#define WS_DEEDS (1U << 14)

/* For each deed, how many executions have done it, and the number of the last of those. */
extern struct ws_rarity {
	u32 execution;
	u32 fewest; /* the least count of any deed that this execution has done */
	struct {
		u32 count;
		u32 last;
	} deeds[WS_DEEDS];
} ws_rarity;

static inline void ws_rarity_begin(void)
{
	ws_rarity.execution++;
	ws_rarity.fewest = U32_MAX;
}

static inline void ws_rarity_note(u64 deed)
{
	__typeof__(*ws_rarity.deeds) *entry = &ws_rarity.deeds[deed % WS_DEEDS];

	if (entry->last == ws_rarity.execution)
		return;
	entry->last = ws_rarity.execution;
	ws_rarity.fewest = min_t(u32, ws_rarity.fewest, entry->count++);
}

#endif
