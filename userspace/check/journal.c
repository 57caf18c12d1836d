// SPDX-License-Identifier: GPL-2.0
/* An undo log, with a small cache that keeps most repeated writes out of it. */
#include "check/journal.h"

#include "check/execution.h"

#define MOST_ENTRIES (16 << 20)
#define RECENT 4096

static struct ws_undo *entries;
static size_t count;

/* For each hash of an address, the number of an entry that may have it. */
static u32 recent[RECENT];

void ws_journal_note(void *at, size_t size, bool by_queue)
{
	if (unlikely(!entries))
		entries = ws_reserve(MOST_ENTRIES * sizeof(*entries));
	ws_for_each_piece(offset, piece, at, size) {
		void *start = at + offset;
		u32 *known = &recent[((uintptr_t)start / 4 ^ (uintptr_t)start >> 14) % RECENT];

		if (*known < count && entries[*known].at == start && entries[*known].size >= piece)
			continue;
		if (unlikely(count == MOST_ENTRIES))
			ws_execution_outgrow_journal();
		if (by_queue)
			ws_execution_progress();
		*known = count;
		entries[count++] = (struct ws_undo){ start, ws_peek(start, piece), piece,
						     by_queue };
	}
}

const struct ws_undo *ws_journal_entries(size_t *number)
{
	*number = count;
	return entries;
}

void ws_journal_end(bool keep)
{
	while (!keep && count--)
		ws_poke(entries[count].at, entries[count].size, entries[count].old);
	count = 0;
}
