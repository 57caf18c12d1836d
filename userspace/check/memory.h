/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Shared memory under C11's rules, after the view-based models of Kang, Hur, Lahav, Vafeiadis and
 * Dreyer (POPL 2017), without their promises.
 *
 *   cell     a word, or part of one, that has been written; it keeps its latest few stores
 *   view     for each cell, the oldest of those stores that may still be read
 *
 * 1. A load may read any store from its thread's view on. So a store can seem to wait in a store
 *    buffer, and two stores can arrive out of order.
 * 2. A release attaches its thread's view to the store, and an acquire merges that into its own.
 * 3. Sequentially consistent fences merge with one global view, both ways.
 *
 * Where C11 leaves room for doubt the model is the stricter, so that it raises no false alarm: a
 * store continues any release sequence, and a sequentially consistent read-modify-write ends with a
 * full fence. An access has 1, 2, 4 or 8 aligned bytes, and an @order is one of __ATOMIC_*.
 */
#ifndef WS_CHECK_MEMORY_H
#define WS_CHECK_MEMORY_H

#include "check/subject.h"
#include "base/platform.h"

#define WS_MOST_CELLS 512

/* A cell, as of now. */
struct ws_written {
	void *at;
	u32 size;
	u64 initial;
	u64 latest;
};

/* Forget every cell. Real memory keeps their latest values if @keep, and their initial if not. */
void ws_cells_end(bool keep);

/* Describe cell number @index. False past the last. */
bool ws_cells_get(u32 index, struct ws_written *written);

/* True once more cells were needed than there are. */
bool ws_cells_exhausted(void);

/* Whether any byte of the word at @at is in a cell. */
bool ws_cells_cover(const void *at);

/* The value of the latest store. Reading it has no effect on any view. */
u64 ws_cell_latest(const void *at, u32 size);

/* Read the store that is @age stores old, or the oldest allowed, and set @age to its real age. */
u64 ws_cell_load(u32 thread, const void *at, u32 size, int order, u32 *age);
void ws_cell_store(u32 thread, void *at, u32 size, int order, u64 value);

/* The write of a read-modify-write, which has read ws_cell_latest(). */
void ws_cell_update(u32 thread, void *at, u32 size, int order, u64 value);
void ws_cells_fence(u32 thread, int order);

/* How many stores to the word at @at happen before the next step of @thread. */
u32 ws_cell_stores_seen(u32 thread, const u64 *at);

static inline u64 ws_peek(const void *at, u32 size)
{
	u64 value = 0;

	if (size == sizeof(value))
		return *(const u64 *)at;
	memcpy(&value, at, size);
	return value;
}

/* This writes only if the value differs, because the memory may be read-only. */
static inline void ws_poke(void *at, u32 size, u64 value)
{
	if (ws_peek(at, size) != value)
		memcpy(at, &value, size);
}

#endif
