/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Shared memory under C11's rules, after the view-based models of Kang, Hur, Lahav, Vafeiadis and
 * Dreyer (POPL 2017), without their promises. Real memory always has the latest values.
 *
 *   cell     a piece of memory that has been written; it keeps its latest few stores, and for each
 *            the moment at which each thread first saw it
 *   view     a vector clock: for each thread, its latest moment that is known to be in the past
 *
 * 1. A load may read any store that no store known to its view has replaced. So a store can seem to
 *    wait in a store buffer, and two stores can arrive out of order.
 * 2. A release attaches its thread's view to the store, and an acquire merges that into its own.
 * 3. A later store passes that view on only if it is a read-modify-write or, before C++20, is by
 *    the thread that released.
 * 4. Sequentially consistent fences merge with one global view, both ways. Any other sequentially
 *    consistent operation does so for its own cell alone.
 *
 * An access is to one piece, as in journal.h. A plain one counts as relaxed.
 */
#ifndef WS_CHECK_MEMORY_H
#define WS_CHECK_MEMORY_H

#include "check/journal.h"
#include "check/subject.h"

/* Whether rule 3 is C++20's. */
extern bool ws_only_updates_continue;

/* Reserve the tables. Call this once, before anything else here. */
void ws_cells_open(void);

/*
 * Let every thread see all that has happened. While @direct, every later store is seen at once too,
 * which is much faster.
 */
void ws_cells_bypass(bool direct);
extern bool ws_cells_bypassed;

/* These bytes begin a new life, so no load may find a value from the last. */
void ws_cells_drop(const void *at, size_t size);

/* Call this before each access. It is a full barrier for all threads if the cells have run out. */
void ws_cells_make_room(void);

/* The store that is *@age stores old, or the oldest allowed. *@age becomes its real age. */
u64 ws_cell_peek(u32 thread, const void *at, u32 size, int order, u32 *age);

/* Read that store, with the effect that this has on views. */
u64 ws_cell_load(u32 thread, const void *at, u32 size, int order, u32 *age);

/* For the second half of a read-modify-write, set @update. */
void ws_cell_store(u32 thread, void *at, u32 size, int order, u64 value, bool update);
void ws_cells_fence(u32 thread, int order);

/* A new moment, which follows all that @thread has done. */
u32 ws_cells_moment(u32 thread);

/*
 * Whether that @moment of the thread @other happens before the next step of @thread. With
 * @if_fenced, whether it would after an acquire fence.
 */
bool ws_cells_in_past(u32 thread, u32 other, u32 moment, bool if_fenced);

#endif
