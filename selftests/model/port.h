/* SPDX-License-Identifier: GPL-2.0 */
/* The platform for checking: every shared access and barrier becomes a call into model.h. */
#ifndef WS_PORT_H
#define WS_PORT_H

#include "kernel_types.h"
#include "model.h"
#include "module_only.h"

/* Only whole words are shared between threads here. */
#define READ_ONCE(x) \
	(sizeof(x) == sizeof(u64) ? (__typeof__(x))ws_model_load((const u64 *)&(x), NULL) : (x))
#define WRITE_ONCE(x, value) ws_model_store(&(x), value, NULL)
#define smp_load_acquire(at) ws_model_load(at, WS_HERE)
#define smp_store_release(at, value) ws_model_store(at, value, WS_HERE)
#define cmpxchg(at, old, new) ws_model_cmpxchg(at, old, new)

#define smp_mb() ws_model_fence(WS_FENCE_FULL, WS_HERE)
#define smp_rmb() ws_model_fence(WS_FENCE_READ, WS_HERE)
#define ws_light_barrier() ws_model_fence(WS_FENCE_LIGHT, WS_HERE)
#define ws_heavy_barrier(peer) ws_model_interrupt(peer, WS_HERE)
#define ws_multi_copy_atomic() ws_rig_multi_copy_atomic()

#define WS_BWOS_BLOCKS 4
#define WS_BWOS_BLOCK_WORDS 4
#define WS_MUTEX_MOST_POLLS 1
#define WS_UNPAID_STEALS 2

#define cpu_relax() ((void)0)
#define ws_ticks() 0

static inline u64 ws_atomic_add(u64 *word, u64 n)
{
	u64 old = READ_ONCE(*word), seen;

	while ((seen = cmpxchg(word, old, old + n)) != old)
		old = seen;
	return old + n;
}

struct ws_signal {
	u64 count;
};

#endif
