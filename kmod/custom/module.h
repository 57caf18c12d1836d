/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module has no link-time optimisation, so there a user's queue shares a translation unit with
 * our loops. This includes the queue, which is plain C11, before any header of ours or the
 * kernel's. The includer defines WS_CUSTOM_FILE, WS_TASK_WORDS, and what entry.h needs.
 */
#ifndef WS_CUSTOM_MODULE_H
#define WS_CUSTOM_MODULE_H

typedef struct {
	unsigned long long word[WS_TASK_WORDS];
} wsq_task;

/* The file may well define these names too, so it gets its own. */
#define u8 wsq_u8
#define u16 wsq_u16
#define u32 wsq_u32
#define u64 wsq_u64
#define s32 wsq_s32
#define s64 wsq_s64
#define int64_t wsq_int64_t
#define uint64_t wsq_uint64_t
#define cpu_relax wsq_cpu_relax
#define spinlock wsq_spinlock
#define spinlock_t wsq_spinlock_t
#define spin_lock wsq_spin_lock
#define spin_trylock wsq_spin_trylock
#define spin_unlock wsq_spin_unlock

/* kbuild has already made macros of these, which are the names of attributes. */
#pragma push_macro("noinline")
#pragma push_macro("fallthrough")
#undef noinline
#undef fallthrough

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include WS_CUSTOM_FILE

#define WS_ENTRY static inline
#include "custom/calls.h"
#include "custom/entry.h"

#undef u8
#undef u16
#undef u32
#undef u64
#undef s32
#undef s64
#pragma pop_macro("noinline")
#pragma pop_macro("fallthrough")
#undef int64_t
#undef uint64_t
#undef cpu_relax
#undef spinlock
#undef spinlock_t
#undef spin_lock
#undef spin_trylock
#undef spin_unlock

/* The kernel has other meanings for these names from the standard headers. */
#undef bool
#undef true
#undef false
#undef atomic_fetch_add
#undef atomic_fetch_sub
#undef atomic_fetch_and
#undef atomic_fetch_or
#undef atomic_fetch_xor

#endif
