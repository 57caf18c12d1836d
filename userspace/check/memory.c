// SPDX-License-Identifier: GPL-2.0
/* The weak memory model. memory.h describes it. It assumes a little-endian machine. */
#include "check/memory.h"

/* A load can lag by fewer stores than this. */
#define DEPTH 8
#define TABLE_BITS 12

/* The entries from @count on are 0. */
struct view {
	u32 count;
	u32 oldest[WS_MOST_CELLS];
};

struct store {
	u64 value;
	struct view view;
};

/* Store number n is in history[n % DEPTH], and number 0 is the initial value. */
struct cell {
	u8 *at;
	u32 size; /* 0 once a wider cell has taken its place */
	u32 stores;
	u64 initial;
	struct store history[DEPTH];
};

struct word {
	uintptr_t address;
	u64 epoch;   /* the entry is free unless this is the current one */
	u16 cell[8]; /* for each byte, the number of its cell plus 1, or 0 */
};

struct thread {
	struct view current;
	struct view acquirable; /* what an acquire fence would add */
	struct view released;	/* as of its last release fence */
};

static struct word words[1 << TABLE_BITS];
static struct cell cells[WS_MOST_CELLS];
static struct thread threads[WS_CHECK_THREADS];
static struct view global;
static u64 epoch = 1;
static u32 nr_cells;
static bool exhausted;

static u32 view_get(const struct view *view, u32 index)
{
	return index < view->count ? view->oldest[index] : 0;
}

static void view_raise(struct view *view, u32 index, u32 store)
{
	while (view->count <= index)
		view->oldest[view->count++] = 0;
	view->oldest[index] = max_t(u32, view->oldest[index], store);
}

static void view_merge(struct view *view, const struct view *other)
{
	const u32 common = min_t(u32, view->count, other->count);

	for (u32 i = 0; i < common; i++)
		view->oldest[i] = max_t(u32, view->oldest[i], other->oldest[i]);
	while (view->count < other->count) {
		view->oldest[view->count] = other->oldest[view->count];
		view->count++;
	}
}

static bool acquires(int order)
{
	return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}

static bool releases(int order)
{
	return order >= __ATOMIC_RELEASE;
}

static u64 low_bytes(u64 value, u32 size)
{
	return size < sizeof(value) ? value & (BIT_ULL(8 * size) - 1) : value;
}

static struct store *latest_of(struct cell *cell)
{
	return &cell->history[cell->stores % DEPTH];
}

/* The entry of the word that holds @at, or the free one that would become it. */
static struct word *find_word(const void *at)
{
	const uintptr_t address = (uintptr_t)at / 8;
	size_t i = address * 0x9e3779b97f4a7c15ULL >> (64 - TABLE_BITS);

	while (words[i].epoch == epoch && words[i].address != address)
		i = (i + 1) % ARRAY_SIZE(words);
	return &words[i];
}

/* A new cell replaces the narrower ones within it, and starts with their latest values. */
static struct cell *add_cell(struct word *word, u8 *at, u32 size)
{
	struct cell *cell = &cells[nr_cells++];
	struct store *first = cell->history;

	cell->at = at;
	cell->size = size;
	cell->stores = 0;
	cell->initial = ws_peek(at, size);
	first->value = cell->initial;
	first->view.count = 0;
	for (u32 i = 0; i < size; i++) {
		u16 *number = &word->cell[(uintptr_t)at % 8 + i];
		struct cell *old = *number ? &cells[*number - 1] : NULL;

		if (old && old->size) {
			memcpy((u8 *)&cell->initial + i, &old->initial, old->size);
			memcpy((u8 *)&first->value + i, &latest_of(old)->value, old->size);
			view_merge(&first->view, &latest_of(old)->view);
			old->size = 0;
		}
		*number = nr_cells;
	}
	return cell;
}

/* The cell that holds all of these bytes. It is NULL if none has been written, unless @writing. */
static struct cell *find_cell(const void *at, u32 size, bool writing)
{
	struct word *word = find_word(at);
	const u16 *numbers = &word->cell[(uintptr_t)at % 8];

	if (word->epoch == epoch) {
		if (numbers[0] && numbers[0] == numbers[size - 1])
			return &cells[numbers[0] - 1];
		for (u32 i = 0; i < size; i++)
			writing |= numbers[i];
	}
	exhausted |= writing && nr_cells == WS_MOST_CELLS;
	if (!writing || exhausted)
		return NULL;
	if (word->epoch != epoch)
		*word = (struct word){ (uintptr_t)at / 8, epoch };
	return add_cell(word, (u8 *)at, size);
}

static u64 part_of(const struct cell *cell, u64 value, const void *at, u32 size)
{
	return low_bytes(value >> 8 * ((const u8 *)at - cell->at), size);
}

void ws_cells_end(bool keep)
{
	for (struct cell *cell = cells; cell < cells + nr_cells; cell++) {
		if (cell->size)
			ws_poke(cell->at, cell->size,
				keep ? latest_of(cell)->value : cell->initial);
	}
	for (struct thread *thread = threads; thread < threads + WS_CHECK_THREADS; thread++) {
		thread->current.count = 0;
		thread->acquirable.count = 0;
		thread->released.count = 0;
	}
	global.count = 0;
	nr_cells = 0;
	epoch++;
}

bool ws_cells_get(u32 index, struct ws_written *written)
{
	struct cell *cell = &cells[index];

	if (index >= nr_cells)
		return false;
	*written = (struct ws_written){ cell->at, cell->size, cell->initial,
					latest_of(cell)->value };
	return true;
}

bool ws_cells_exhausted(void)
{
	return exhausted;
}

bool ws_cells_cover(const void *at)
{
	return find_word(at)->epoch == epoch;
}

u64 ws_cell_latest(const void *at, u32 size)
{
	struct cell *cell = find_cell(at, size, false);

	return cell ? part_of(cell, latest_of(cell)->value, at, size) : ws_peek(at, size);
}

u64 ws_cell_load(u32 thread, const void *at, u32 size, int order, u32 *age)
{
	struct cell *cell = find_cell(at, size, false);
	struct thread *reader = &threads[thread];
	const struct store *store;
	u32 index, oldest;

	if (!cell) {
		*age = 0;
		return ws_peek(at, size);
	}
	index = cell - cells;
	oldest = view_get(&reader->current, index);
	if (order == __ATOMIC_SEQ_CST)
		oldest = max_t(u32, oldest, view_get(&global, index));
	*age = min_t(u32, *age % DEPTH, cell->stores - oldest);
	store = &cell->history[(cell->stores - *age) % DEPTH];

	view_raise(&reader->current, index, cell->stores - *age);
	if (order == __ATOMIC_SEQ_CST)
		view_raise(&global, index, cell->stores - *age);
	view_merge(acquires(order) ? &reader->current : &reader->acquirable, &store->view);
	return part_of(cell, store->value, at, size);
}

void ws_cell_store(u32 thread, void *at, u32 size, int order, u64 value)
{
	struct cell *cell = find_cell(at, size, true);
	struct thread *writer = &threads[thread];
	const struct store *previous;
	struct store *store;

	if (!cell)
		return;
	previous = latest_of(cell);
	cell->stores++;
	store = latest_of(cell);
	store->value = previous->value;
	memcpy((u8 *)&store->value + ((u8 *)at - cell->at), &value, size);

	view_raise(&writer->current, cell - cells, cell->stores);
	if (order == __ATOMIC_SEQ_CST)
		view_raise(&global, cell - cells, cell->stores);
	store->view.count = 0;
	view_merge(&store->view, releases(order) ? &writer->current : &writer->released);
	view_merge(&store->view, &previous->view);
}

void ws_cell_update(u32 thread, void *at, u32 size, int order, u64 value)
{
	u32 age = 0;

	ws_cell_load(thread, at, size, order, &age);
	ws_cell_store(thread, at, size, order, value);
	if (order == __ATOMIC_SEQ_CST)
		ws_cells_fence(thread, order);
}

void ws_cells_fence(u32 thread, int order)
{
	struct thread *fencing = &threads[thread];

	if (acquires(order))
		view_merge(&fencing->current, &fencing->acquirable);
	if (order == __ATOMIC_SEQ_CST) {
		view_merge(&fencing->current, &global);
		view_merge(&global, &fencing->current);
	}
	if (releases(order))
		view_merge(&fencing->released, &fencing->current);
}

u32 ws_cell_stores_seen(u32 thread, const u64 *at)
{
	const struct cell *cell = find_cell(at, sizeof(*at), false);

	return cell ? view_get(&threads[thread].current, cell - cells) : 0;
}
