// SPDX-License-Identifier: GPL-2.0
/* Finds the counters in a queue's memory, and moves them on. leap.h says why. */
#include "check/leap.h"

#include "check/trace.h"

/* A counter may be this many tasks ahead of the tasks that have passed, or behind them. */
#define SLACK 128

static u64 wrap(u64 value, u32 size)
{
	return size < sizeof(value) ? value % BIT_ULL(8 * size) : value;
}

/* List the words that the lap changed. Copies of tasks do not count. */
static void list_changes(struct ws_leap *leap, u64 *values)
{
	struct ws_written cell;

	leap->count = 0;
	for (u32 i = 0; ws_cells_get(i, &cell); i++) {
		if (!cell.size || cell.latest == cell.initial || ws_is_task(cell.latest) ||
		    ws_is_task(~cell.latest))
			continue;
		values[leap->count] = cell.latest;
		leap->words[leap->count++] = (struct ws_counter_word){
			cell.at, cell.size, wrap(cell.latest - cell.initial, cell.size)
		};
	}
}

bool ws_leap_learn(struct ws_leap *leap, u64 laps)
{
	u64 values[WS_MOST_CELLS];

	list_changes(leap, values);
	for (u32 i = 0; i < leap->count; i++) {
		const struct ws_counter_word *word = &leap->words[i];
		const u64 rate = word->step / WS_LAP_TASKS;

		/* Only a field that grows by a power of two wraps where the caller looks. */
		if (word->step % WS_LAP_TASKS || rate & (rate << 1 | rate << 2 | rate << 3) ||
		    wrap(values[i] - word->step * laps + rate * SLACK, word->size) >
			    2 * rate * SLACK)
			return false;
	}
	return leap->count;
}

u32 ws_leap_excess(u32 turns)
{
	static struct ws_leap now;
	u64 values[WS_MOST_CELLS];

	list_changes(&now, values);
	for (u32 i = 0; i < now.count; i++) {
		if (now.words[i].step - turns < SLACK / 4)
			return now.words[i].step - turns;
	}
	return 0;
}

bool ws_leap_holds(const struct ws_leap *leap)
{
	static struct ws_leap now;
	u64 values[WS_MOST_CELLS];
	u32 matches = 0;

	list_changes(&now, values);
	for (u32 i = 0; i < leap->count; i++) {
		for (u32 j = 0; j < now.count; j++)
			matches += now.words[j].at == leap->words[i].at &&
				   now.words[j].step == leap->words[i].step;
	}
	return matches == leap->count && matches == now.count;
}

void ws_leap_over(const struct ws_leap *leap, u64 laps)
{
	for (const struct ws_counter_word *word = leap->words; word < leap->words + leap->count;
	     word++)
		ws_poke(word->at, word->size,
			wrap(ws_peek(word->at, word->size) + word->step * laps, word->size));
}
