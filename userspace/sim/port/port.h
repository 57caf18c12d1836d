/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's vocabulary on the simulated machine. The compiler reports every access and
 * atomic by itself, so only what it cannot see is a call to the simulator here.
 */
#ifndef WS_PORT_H
#define WS_PORT_H

#include "port/kernel_types.h"
#include "port/module_only.h"

#define barrier() __asm__ __volatile__("" : : : "memory")

#define READ_ONCE(x) (*(const volatile __typeof__(x) *)&(x))
#define WRITE_ONCE(x, value) ((void)(*(volatile __typeof__(x) *)&(x) = (value)))

#define smp_mb() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define smp_rmb() barrier()
#define smp_wmb() barrier()
#define smp_load_acquire(at) __atomic_load_n(at, __ATOMIC_ACQUIRE)
#define smp_store_release(at, value) __atomic_store_n(at, value, __ATOMIC_RELEASE)
#define cmpxchg(at, old, new) __sync_val_compare_and_swap(at, old, new)

#define ws_atomic_add(word, n) __sync_add_and_fetch(word, n)
#define ws_light_barrier() barrier()

void cpu_relax(void);
u64 ws_ticks(void);

/* base/simulation.h describes these. */
#define WS_PORT_IS_SIMULATED
void ws_prefetch(const void *address);
#define ws_prefetch_to_write(address) ws_prefetch(address)
void ws_churn(u64 iterations);
bool ws_skip_time(u64 ns);
void ws_spend_instructions(u32 instructions);
void ws_note_progress(void);
void ws_note_window_open(void);
void ws_note_window_closed(void);
void ws_name_block(const void *address, size_t bytes, const char *name, int thread);
void ws_name_field(const void *address, size_t bytes, const char *name, int thread);

#ifdef WS_INSTRUMENTED
#define ws_note_arithmetic(instructions) ws_spend_instructions(instructions)

/* Libraries are not instrumented, so their work would go unseen. libgcc counts bits in software. */
#define hweight64(word) (ws_note_arithmetic(20), hweight64(word))
int ws_observed_memcmp(const void *one, const void *other, size_t bytes);
void *ws_observed_memset(void *to, int byte, size_t bytes) __asm__("__tsan_memset");
void *ws_observed_memmove(void *to, const void *from, size_t bytes) __asm__("__tsan_memmove");
#define memset(to, byte, bytes) ws_observed_memset(to, byte, bytes)
#define memcpy(to, from, bytes) ws_observed_memmove(to, from, bytes)
#define memmove(to, from, bytes) ws_observed_memmove(to, from, bytes)
#define memcmp(one, other, bytes) ws_observed_memcmp(one, other, bytes)
#else
#define ws_note_arithmetic(instructions) ((void)0)
#endif

struct ws_signal {
	u32 count;
	void *sleepers[2]; /* the scheduler's */
};

#endif
