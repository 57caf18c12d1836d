/* SPDX-License-Identifier: GPL-2.0 */
/* The heap of the refine workload, with its card table and its remembered set. */
#ifndef WS_REFINE_H
#define WS_REFINE_H

#include "base/platform.h"

/* A card is 512 bytes of references, as in G1. A reference is the number of a slot. */
#define WS_CARD_SLOTS 64
#define WS_REGION_SLOTS (64 * WS_CARD_SLOTS)

enum ws_card_state {
	WS_CARD_CLEAN,
	WS_CARD_DIRTY
};

struct ws_card_heap {
	u64 *slots;
	u8 *cards;
	u64 *remembered; /* for each card, a bit for each slot seen to leave its region */
	u32 *log;	 /* the card of each store; a task is a buffer, a stretch of this log */
	u64 nr_stores;
	u64 again;
	u64 seed;
	u32 nr_cards;
	u32 buffer;
};

#endif
