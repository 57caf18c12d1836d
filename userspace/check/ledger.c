// SPDX-License-Identifier: GPL-2.0
/* A table of the pending tasks, by their numbers. */
#include "check/execution.h"

#include "check/memory.h"

#define MOST_NUMBERS (1U << 26)

struct ws_ledger ws_ledger;

static struct entry {
	u32 moment; /* at which it was made */
	u16 maker;
	bool pending;
} * entries;

void ws_ledger_reset(void)
{
	if (!entries)
		entries = ws_reserve(MOST_NUMBERS * sizeof(*entries));
	ws_ledger = (struct ws_ledger){ .oldest = 1 };
}

void ws_ledger_make(u64 task[WS_CHECK_WORDS])
{
	const u32 thread = ws_execution_identity();

	if (ws_ledger.made + 1 == MOST_NUMBERS)
		ws_execution_give_up();
	ws_journal_note(&ws_ledger, sizeof(ws_ledger), false);
	ws_ledger.made++;
	ws_ledger.pending++;
	ws_journal_set(entries[ws_ledger.made],
		       ((struct entry){ ws_cells_moment(thread), thread, true }));
	task[0] = WS_TASK_TAG + ws_ledger.made;
	task[1] = ~task[0];
}

void ws_ledger_run(const u64 task[WS_CHECK_WORDS], u32 words)
{
	const u64 number = task[0] - WS_TASK_TAG;
	struct entry *entry;

	if (number - 1 >= ws_ledger.made || (words > 1 && task[1] != ~task[0]))
		ws_execution_fault(WS_FAULT_CORRUPT, task[0]);
	entry = &entries[number];
	if (!entry->pending)
		ws_execution_fault(WS_FAULT_DOUBLED, task[0]);
	if (!ws_cells_in_past(ws_execution_identity(), entry->maker, entry->moment, false))
		ws_execution_fault(WS_FAULT_UNPUBLISHED, task[0]);
	ws_journal_note(entry, sizeof(*entry), false);
	entry->pending = false;
	ws_journal_set(ws_ledger.pending, ws_ledger.pending - 1);
}

void ws_ledger_close(void)
{
	for (u64 number = ws_ledger.oldest; ws_ledger.pending; number++) {
		if (entries[number].pending)
			ws_execution_fault(WS_FAULT_LOST, WS_TASK_TAG + number);
	}
	ws_journal_set(ws_ledger.oldest, ws_ledger.made + 1);
}
