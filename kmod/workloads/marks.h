/* SPDX-License-Identifier: GPL-2.0 */
/* A bitmap of marks. Marking changes no object, so it needs no ordering. */
#ifndef WS_MARKS_H
#define WS_MARKS_H

#include "base/platform.h"

static __always_inline bool ws_is_marked(const u64 *marks, u32 item)
{
	return READ_ONCE(marks[item / 64]) & BIT_ULL(item % 64);
}

/* True for exactly one caller. Reading first keeps the line shared if the item is taken. */
static __always_inline bool ws_claim(u64 *marks, u32 item)
{
	u64 *word = &marks[item / 64];
	u64 bit = BIT_ULL(item % 64), seen = READ_ONCE(*word);

	while (!(seen & bit)) {
		u64 found = cmpxchg(word, seen, seen | bit);

		if (likely(found == seen))
			return true;
		seen = found;
	}
	return false;
}

/* ws_claim() for a sequential version, which needs no atomic. */
static __always_inline bool ws_claim_alone(u64 *marks, u32 item)
{
	u64 *word = &marks[item / 64];
	u64 bit = BIT_ULL(item % 64);

	if (*word & bit)
		return false;
	*word |= bit;
	return true;
}

#endif
