/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the programs of scripts/fork_join.sh share. A case that needs another worker waits for it
 * without a time limit, so no case depends on speed, and a lost wake-up never ends.
 */
#ifndef WS_CASES_H
#define WS_CASES_H

#include <sched.h>

/* These are small, so that the cases run out of both. */
#define WS_FRAMES 40
#define WS_STACK_BYTES (1 << 20)

#include <wsbench/fork_join.h>

#define EXPECT(condition) ((condition) ? (void)0 : ws_team_abort("failed: " #condition))

static inline int get(const int *flag)
{
	return __atomic_load_n(flag, __ATOMIC_ACQUIRE);
}

static inline void add(int *flag)
{
	__atomic_fetch_add(flag, 1, __ATOMIC_ACQ_REL);
}

/* To the team, this is a long task. */
static inline void await(const int *flag, int value)
{
	while (get(flag) < value)
		sched_yield();
}

static inline unsigned int draw(unsigned int *seed, unsigned int bound)
{
	*seed = *seed * 1664525 + 1013904223;
	return (*seed >> 12) % bound;
}

#ifdef __cplusplus
extern "C" {
#endif

/* other.c, which is always C. */
WS_DECLARE_TASK(long, fib, int, n);
struct ws_team *start_team(size_t workers);
long run_fib(struct ws_team *team, int n);

#ifdef __cplusplus
}
#endif

#endif
