// SPDX-License-Identifier: GPL-2.0
/*
 * A branch predictor after Seznec's GEHL: it adds up counters that are chosen by the branch
 * and by histories of geometrically growing lengths, and predicts by the sign of the sum.
 */
#include "sim/core.h"

#define INDEX_BITS 13
#define COUNTER_MOST 7

static const u64 history_masks[] = { 0, BIT_ULL(6) - 1, BIT_ULL(14) - 1, BIT_ULL(30) - 1, U64_MAX };

#define NR_TABLES ARRAY_SIZE(history_masks)

u32 ws_successors[WS_BRANCH_BLOCKS];
static signed char counters[NR_TABLES][1U << INDEX_BITS];

void ws_branch_init(void)
{
	memset(ws_successors, 0, sizeof(ws_successors));
	memset(counters, 0, sizeof(counters));
}

static signed char *counter_of(const struct ws_path *path, u32 table)
{
	const u64 key = (path->history & history_masks[table]) ^ (u64)path->block << 40;

	return &counters[table][key * 0x9e3779b97f4a7c15ULL >> (64 - INDEX_BITS)];
}

bool ws_branch_resolve(struct ws_path *path, u32 next)
{
	u32 *first = &ws_successors[path->block];
	const bool taken = (*first & ~WS_BRANCH_VARIES) != next;
	const int direction = taken ? 1 : -1;
	int agreement = 0;

	if (path->unpredicted)
		return false;
	if (!*first) {
		*first = next;
		return false;
	}
	*first |= WS_BRANCH_VARIES;
#pragma GCC unroll 8
	for (u32 i = 0; i < NR_TABLES; i++)
		agreement += *counter_of(path, i) * direction;

	/* Only a wrong or a narrow prediction trains the counters. */
	for (u32 i = 0; agreement <= (int)NR_TABLES && i < NR_TABLES; i++) {
		signed char *counter = counter_of(path, i);

		if (*counter * direction < COUNTER_MOST)
			*counter = (signed char)(*counter + direction);
	}
	path->history = path->history << 1 | taken;
	return agreement < taken;
}
