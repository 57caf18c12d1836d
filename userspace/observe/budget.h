/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counts a queue's own memory against a run's limit. It is a header because the tool and the
 * simulator each have their own copy of the limits' code.
 */
#ifndef WS_BUDGET_H
#define WS_BUDGET_H

#include "base/limits.h"
#include "observe/image.h"

/* A thread draws this much in advance, so that few allocations touch the shared counts. */
#define WS_CREDIT_BYTES 4096

/*
 * A queue seldom survives a failed allocation. So one that passes the limit stops the run, but is
 * granted. That leaves room for an array to double. Beyond this multiple, the process ends.
 */
#define WS_MOST_OVERDRAFT 3

struct ws_budget {
	struct ws_limits *limits;
	s64 held;
	s64 peak; /* the most that was held, and so what the run was charged */
};

static inline void ws_budget_draw(struct ws_budget *budget, s64 bytes)
{
	const s64 held = __atomic_add_fetch(&budget->held, bytes, __ATOMIC_RELAXED);
	s64 peak = __atomic_load_n(&budget->peak, __ATOMIC_RELAXED);

	/* The queue has freed what a library allocated, which was never counted. */
	if (held < 0)
		__atomic_sub_fetch(&budget->held, held, __ATOMIC_RELAXED);
	while (held > peak && !__atomic_compare_exchange_n(&budget->peak, &peak, held, false,
							   __ATOMIC_RELAXED, __ATOMIC_RELAXED))
		;
	if (held > peak && !ws_limits_charge(budget->limits, held - peak) &&
	    held / WS_MOST_OVERDRAFT > budget->limits->limit_bytes)
		_exit(ws_complain(WS_EXIT_FAILED,
				  "memory: the queue allocates far more than memory=%llu allows",
				  budget->limits->limit_bytes));
}

/* Count @bytes, which are negative for a free. Each thread has its own *@credit, at first 0. */
static inline void ws_budget_spend(struct ws_budget *budget, s64 *credit, s64 bytes)
{
	*credit -= bytes;
	if (likely(*credit >= 0 && *credit <= 2 * WS_CREDIT_BYTES))
		return;
	ws_budget_draw(budget, WS_CREDIT_BYTES - *credit);
	*credit = WS_CREDIT_BYTES;
}

/* The size of a request as an amount to spend, however absurd it is. */
static inline s64 ws_budget_bytes(size_t size)
{
	return min_t(u64, size, BIT_ULL(52));
}

/* The count starts with what @image brought along. */
static inline void ws_budget_open(struct ws_budget *budget, struct ws_limits *limits,
				  const struct ws_image *image)
{
	*budget = (struct ws_budget){ limits };
	for (u32 i = 0; i < WS_NR_GLOBALS; i++)
		ws_budget_draw(budget, image->globals[i].size);
}

#endif
