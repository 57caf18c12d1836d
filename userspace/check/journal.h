/* SPDX-License-Identifier: GPL-2.0 */
/* Remembers what an execution overwrites, so that the next one can start from the same state. */
#ifndef WS_JOURNAL_H
#define WS_JOURNAL_H

#include "base/platform.h"

/* A piece has 1, 2, 4 or 8 aligned bytes. The machine is little-endian. */
struct ws_undo {
	void *at;
	u64 old;
	u32 size;
	bool by_queue; /* and not the checker's own bookkeeping */
};

/* The size of the largest piece at @at within @size bytes. */
static inline u32 ws_piece_at(const void *at, size_t size)
{
	u32 piece = sizeof(u64);

	while (piece > size || (uintptr_t)at & (piece - 1))
		piece /= 2;
	return piece;
}

#define ws_for_each_piece(offset, piece, at, size)                                               \
	for (size_t offset = 0, piece;                                                           \
	     offset < (size) && (piece = ws_piece_at((const u8 *)(at) + offset, (size)-offset)); \
	     offset += piece)

static inline u64 ws_peek(const void *at, u32 size)
{
	u64 value = 0;

	if (size == sizeof(value))
		return *(const u64 *)at;
	memcpy(&value, at, size);
	return value;
}

static inline void ws_poke(void *at, u32 size, u64 value)
{
	if (size == sizeof(value))
		*(u64 *)at = value;
	else
		memcpy(at, &value, size);
}

/* Call this before writing the bytes. */
void ws_journal_note(void *at, size_t size, bool by_queue);

#define ws_journal_set(place, value)                             \
	do {                                                     \
		ws_journal_note(&(place), sizeof(place), false); \
		(place) = (value);                               \
	} while (0)

/* The entries so far, oldest first. A piece may have several. */
const struct ws_undo *ws_journal_entries(size_t *number);

/* Start afresh. Unless the writes are to be kept, undo them first. */
void ws_journal_end(bool keep);

#endif
