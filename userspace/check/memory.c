// SPDX-License-Identifier: GPL-2.0
/* The weak memory model. memory.h describes it. */
#include "check/memory.h"

#include "observe/observer.h"

/* A load can lag by fewer stores than this. */
#define DEPTH 8
#define TABLE_BITS 10
#define MOST_CELLS (128 + WS_WIDEST_TOUCH)

/* A view has the threads' moments first, and then the cells. The entries past @count are 0. */
#define FIRST_CELL WS_CHECK_THREADS

/* Views are merged a vector at a time. No entry reaches 2^31. */
#define LANES 4
typedef s32 lanes __attribute__((__vector_size__(LANES * sizeof(s32))));

struct view {
	u32 count; /* of vectors */
	lanes oldest[(FIRST_CELL + MOST_CELLS) / LANES];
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
	struct store history[DEPTH];
	struct view
		heads[WS_CHECK_THREADS]; /* of each thread's release sequence that is unbroken */
};

struct word {
	uintptr_t address;
	u64 epoch;  /* the entry is free unless this is the current one */
	u8 cell[8]; /* for each byte, the number of its cell plus 1, or 0 */
};

struct thread {
	struct view current;
	struct view acquirable; /* what an acquire fence would add */
	struct view released;	/* as of its last release fence */
};

bool ws_only_updates_continue;

static struct word words[1 << TABLE_BITS];
static struct cell cells[MOST_CELLS];
static struct thread threads[WS_CHECK_THREADS];
static struct view global;
static u64 epoch = 1;
static u32 nr_cells;
static bool bypassed;

/* The latest moment, and the latest that is in every thread's past. */
static u32 now, settled;

static u32 view_get(const struct view *view, u32 index)
{
	return index / LANES < view->count ? view->oldest[index / LANES][index % LANES] : 0;
}

static void view_raise(struct view *view, u32 index, u32 store)
{
	while (view->count <= index / LANES)
		view->oldest[view->count++] = (lanes){};
	if (view_get(view, index) < store)
		view->oldest[index / LANES][index % LANES] = (s32)store;
}

static __always_inline void view_merge(struct view *view, const struct view *other)
{
	const u32 own = view->count, others = other->count;

	for (u32 i = 0; i < others; i++) {
		const lanes mine = i < own ? view->oldest[i] : (lanes){};
		const lanes later = other->oldest[i] > mine;

		view->oldest[i] = (other->oldest[i] & later) | (mine & ~later);
	}
	view->count = max_t(u32, own, others);
}

static bool acquires(int order)
{
	return order > __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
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

/* A new cell replaces the narrower ones within it. It passes on all that they did. */
static struct cell *add_cell(struct word *word, u8 *at, u32 size)
{
	struct cell *cell = &cells[nr_cells++];
	struct store *first = cell->history;

	cell->at = at;
	cell->size = size;
	cell->stores = 0;
	first->value = ws_peek(at, size);
	first->view.count = 0;
	for (u32 i = 0; i < size; i++) {
		u8 *number = &word->cell[(uintptr_t)at % 8 + i];
		struct cell *old = *number ? &cells[*number - 1] : NULL;

		if (old && old->size) {
			view_merge(&first->view, &latest_of(old)->view);
			old->size = 0;
		}
		*number = nr_cells;
	}
	for (u32 i = 0; i < WS_CHECK_THREADS; i++) {
		cell->heads[i].count = 0;
		view_merge(&cell->heads[i], &first->view);
	}
	return cell;
}

/* The cell that holds all of these bytes. It is NULL if none has been written, unless @writing. */
static struct cell *find_cell(const void *at, u32 size, bool writing)
{
	struct word *word;
	const u8 *numbers;

	if (bypassed)
		return NULL;
	word = find_word(at);
	numbers = &word->cell[(uintptr_t)at % 8];
	if (word->epoch == epoch) {
		if (numbers[0] && numbers[0] == numbers[size - 1])
			return &cells[numbers[0] - 1];
		for (u32 i = 0; i < size; i++)
			writing |= numbers[i];
	}
	if (!writing)
		return NULL;
	if (word->epoch != epoch)
		*word = (struct word){ (uintptr_t)at / 8, epoch };
	return add_cell(word, (u8 *)at, size);
}

static u32 index_of(const struct cell *cell)
{
	return FIRST_CELL + (cell - cells);
}

static u64 part_of(const struct cell *cell, u64 value, const void *at, u32 size)
{
	return low_bytes(value >> 8 * ((const u8 *)at - cell->at), size);
}

void ws_cells_forget(void)
{
	for (struct thread *thread = threads; thread < threads + WS_CHECK_THREADS; thread++) {
		thread->current.count = 0;
		thread->acquirable.count = 0;
		thread->released.count = 0;
	}
	global.count = 0;
	nr_cells = 0;
	epoch++;
	settled = now;
}

void ws_cells_bypass(bool direct)
{
	ws_cells_forget();
	bypassed = direct;
}

bool ws_cells_bypassed(void)
{
	return bypassed;
}

void ws_cells_make_room(void)
{
	if (nr_cells > MOST_CELLS - WS_WIDEST_TOUCH)
		ws_cells_forget();
}

static const struct store *choose_store(u32 thread, const struct cell *cell, int order, u32 *age)
{
	u32 oldest = view_get(&threads[thread].current, index_of(cell));

	if (order == __ATOMIC_SEQ_CST)
		oldest = max_t(u32, oldest, view_get(&global, index_of(cell)));
	*age = min_t(u32, *age % DEPTH, cell->stores - oldest);
	return &cell->history[(cell->stores - *age) % DEPTH];
}

u64 ws_cell_peek(u32 thread, const void *at, u32 size, int order, u32 *age)
{
	const struct cell *cell = find_cell(at, size, false);

	if (cell)
		return part_of(cell, choose_store(thread, cell, order, age)->value, at, size);
	*age = 0;
	return ws_peek(at, size);
}

u64 ws_cell_load(u32 thread, const void *at, u32 size, int order, u32 *age)
{
	const struct cell *cell = find_cell(at, size, false);
	const struct store *store;
	struct thread *reader;

	if (!cell) {
		*age = 0;
		return ws_peek(at, size);
	}
	reader = &threads[thread];
	store = choose_store(thread, cell, order, age);
	view_raise(&reader->current, index_of(cell), cell->stores - *age);
	if (order == __ATOMIC_SEQ_CST)
		view_raise(&global, index_of(cell), cell->stores - *age);
	view_merge(acquires(order) ? &reader->current : &reader->acquirable, &store->view);
	return part_of(cell, store->value, at, size);
}

/* The rest of a cell that is only partly written still belongs to the earlier store. */
static void attach_view(struct cell *cell, u32 thread, int order, bool continues)
{
	const struct store *previous = &cell->history[(cell->stores - 1) % DEPTH];
	struct view *view = &latest_of(cell)->view, *head = &cell->heads[thread];
	const struct thread *writer = &threads[thread];

	for (u32 i = 0; !continues && i < WS_CHECK_THREADS; i++) {
		if (i != thread || ws_only_updates_continue)
			cell->heads[i].count = 0;
	}
	if (releases(order))
		view_merge(head, &writer->current);
	view->count = 0;
	view_merge(view, head);
	view_merge(view, &writer->released);
	if (continues)
		view_merge(view, &previous->view);
}

void ws_cell_store(u32 thread, void *at, u32 size, int order, u64 value, bool update)
{
	struct cell *cell = find_cell(at, size, true);

	ws_journal_note(at, size, true);
	ws_poke(at, size, value);
	if (!cell)
		return;
	cell->stores++;
	latest_of(cell)->value = ws_peek(cell->at, cell->size);
	view_raise(&threads[thread].current, index_of(cell), cell->stores);
	if (order == __ATOMIC_SEQ_CST)
		view_raise(&global, index_of(cell), cell->stores);
	attach_view(cell, thread, order, update || size < cell->size);
}

void ws_cells_fence(u32 thread, int order)
{
	struct thread *fencing = &threads[thread % WS_CHECK_THREADS];

	if (bypassed)
		return;
	if (acquires(order))
		view_merge(&fencing->current, &fencing->acquirable);
	if (order == __ATOMIC_SEQ_CST) {
		view_merge(&fencing->current, &global);
		view_merge(&global, &fencing->current);
	}
	if (releases(order))
		view_merge(&fencing->released, &fencing->current);
}

u32 ws_cells_moment(u32 thread)
{
	if (!bypassed)
		view_raise(&threads[thread].current, thread, ++now);
	return now;
}

bool ws_cells_in_past(u32 thread, u32 other, u32 moment, bool if_fenced)
{
	return moment <= settled || moment <= view_get(&threads[thread].current, other) ||
	       (if_fenced && moment <= view_get(&threads[thread].acquirable, other));
}
