/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Branch prediction. The simulator sees basic blocks and not instructions, so a block's
 * branch counts as taken if the next block is not the one that first followed it. A block
 * with only one successor so far costs nothing and stays out of the history, as on a real core.
 */
#ifndef WS_BRANCH_H
#define WS_BRANCH_H

#include "base/platform.h"

#define WS_BRANCH_BLOCKS (1U << 18)
#define WS_BRANCH_CALLS 32

/* One thread's path through the code. A block is a number, and 0 is none. */
struct ws_path {
	u32 block;
	u32 depth;
	bool unpredicted; /* its branches cost nothing, and teach the predictor nothing */
	u64 history;	  /* the latest outcomes, newest in bit 0 */
	u32 callers[WS_BRANCH_CALLS]; /* the blocks to which calls will return */
};

/* For each block, the one that first followed it, and WS_BRANCH_VARIES once another has. */
#define WS_BRANCH_VARIES BIT(31)
extern u32 ws_successors[WS_BRANCH_BLOCKS];

/* Forget all that has been learnt. All simulated CPUs share one predictor. */
void ws_branch_init(void);

/* Predict the way out of @path's block, and learn that it led to @next. True if that was wrong. */
bool ws_branch_resolve(struct ws_path *path, u32 next);

/*
 * The thread enters the block at @site. True if that was mispredicted. @origin is in the same file
 * as the block, which keeps the numbers the same wherever that is loaded.
 */
static __always_inline bool ws_path_enter(struct ws_path *path, const void *site,
					  const void *origin)
{
	const u32 next = ((uintptr_t)site - (uintptr_t)origin) / 4 % WS_BRANCH_BLOCKS;
	const bool wrong = ws_successors[path->block] != next && path->block &&
			   ws_branch_resolve(path, next);

	path->block = next;
	return wrong;
}

/* Calls and returns are always predicted. */
static __always_inline void ws_path_call(struct ws_path *path)
{
	path->callers[path->depth++ % WS_BRANCH_CALLS] = path->block;
	path->block = 0;
}

static __always_inline void ws_path_return(struct ws_path *path)
{
	path->block = path->callers[--path->depth % WS_BRANCH_CALLS];
}

#endif
