/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tells true sharing from false. For a line that is fought over, this follows each 8-byte
 * word as if it had a line to itself. A transfer was true sharing if the CPU went on to use
 * a word that would have missed even then. Otherwise padding would have avoided it.
 */
#ifndef WS_SHARING_H
#define WS_SHARING_H

#include "sim/memory.h"

#define WS_LINE_WORDS (WS_LINE_BYTES / 8)

struct ws_sharing {
	u32 transfers; /* within the window, since the line has been followed */
	u32 true_transfers;
	u16 word_owner[WS_LINE_WORDS]; /* as in a line */
	u8 used_words;		       /* a bit for each word that was read or written */
	u64 sets[];		       /* of CPUs: see enum ws_sharing_set */
};

enum ws_sharing_set {
	WS_READERS,
	WS_WRITERS,
	WS_UNEXPLAINED,	 /* those whose last transfer has not yet turned out to be true sharing */
	WS_WORD_HOLDERS, /* the first of a set for each word */
	WS_NR_SHARING_SETS = WS_WORD_HOLDERS + WS_LINE_WORDS
};

static inline u64 *ws_sharing_set(const struct ws_sharing *sharing, u32 which)
{
	return (u64 *)sharing->sets + (size_t)which * ws_memory.set_words;
}

/* @line has been transferred to @cpu within the measured window. */
void ws_sharing_transfer(struct ws_line *line, u32 cpu);

/* @cpu reads or writes word number @word of a line that is followed. */
void ws_sharing_access(struct ws_sharing *sharing, u32 cpu, u32 word, bool write);

void ws_sharing_release(void);

#endif
