// SPDX-License-Identifier: GPL-2.0
/* Finds the counters in a queue's memory, and moves them on. execution.h says why. */
#include "check/execution.h"

#include "check/journal.h"

/* A counter may be this many tasks ahead of the tasks that have passed, or behind them. */
#define SLACK 128

#define MOST_COUNTERS 512

/* The words that changed in the lap that was learnt, and in the latest play. */
static struct changes {
	u32 count;
	struct word {
		void *at;
		u32 size;
		u64 step;
	} words[MOST_COUNTERS];
} lap, now;

static u64 wrap(u64 value, u32 size)
{
	return size < sizeof(value) ? value % BIT_ULL(8 * size) : value;
}

/* By address, and the older first. */
static int by_address(const void *a, const void *b)
{
	const struct ws_undo *first = *(const void *const *)a, *second = *(const void *const *)b;

	if (first->at != second->at)
		return first->at < second->at ? -1 : 1;
	return (first > second) - (first < second);
}

/* Copies of tasks are no counters, and neither are pointers, or words that have been freed. */
static bool may_count(const struct ws_undo *undo)
{
	const u64 value = ws_peek(undo->at, undo->size);

	return undo->by_queue && !ws_is_task(value) && !ws_is_task(~value) &&
	       ws_heap_place((void *)(uintptr_t)value).holder != WS_BLOCK &&
	       !ws_heap_judge(undo->at, undo->size);
}

/* List the words that the lap changed. If they are too many, list none. */
static void list_changes(struct changes *changes)
{
	size_t count, chosen = 0;
	const struct ws_undo *entries = ws_journal_entries(&count);
	const struct ws_undo **sorted = ws_need(calloc(count + 1, sizeof(void *)));

	for (size_t i = 0; i < count; i++) {
		if (may_count(&entries[i]))
			sorted[chosen++] = &entries[i];
	}
	qsort(sorted, chosen, sizeof(void *), by_address);
	changes->count = 0;
	for (size_t i = 0; i < chosen; i++) {
		const struct ws_undo *undo = sorted[i];
		const u64 step = wrap(ws_peek(undo->at, undo->size) - undo->old, undo->size);

		if (!step || (i && sorted[i - 1]->at == undo->at))
			continue;
		if (changes->count == MOST_COUNTERS) {
			changes->count = 0;
			break;
		}
		changes->words[changes->count++] = (struct word){ undo->at, undo->size, step };
	}
	free(sorted);
}

bool ws_leap_learn(u64 laps)
{
	list_changes(&lap);
	for (u32 i = 0; i < lap.count; i++) {
		const struct word *word = &lap.words[i];
		const u64 rate = word->step / WS_LAP_TASKS;

		/* Only a field that grows by a power of two wraps where the caller looks. */
		if (word->step % WS_LAP_TASKS || rate & (rate << 1 | rate << 2 | rate << 3) ||
		    wrap(ws_peek(word->at, word->size) - word->step * laps + rate * SLACK,
			 word->size) > 2 * rate * SLACK)
			return false;
	}
	return lap.count;
}

u32 ws_leap_excess(u32 turns)
{
	list_changes(&now);
	for (u32 i = 0; i < now.count; i++) {
		if (now.words[i].step - turns < SLACK / 4)
			return now.words[i].step - turns;
	}
	return 0;
}

bool ws_leap_holds(void)
{
	u32 matches = 0;

	list_changes(&now);
	for (u32 i = 0; i < lap.count; i++) {
		for (u32 j = 0; j < now.count; j++)
			matches += now.words[j].at == lap.words[i].at &&
				   now.words[j].step == lap.words[i].step;
	}
	return matches == lap.count && matches == now.count;
}

void ws_leap_over(u64 laps)
{
	for (const struct word *word = lap.words; word < lap.words + lap.count; word++)
		ws_poke(word->at, word->size, ws_peek(word->at, word->size) + word->step * laps);
}
