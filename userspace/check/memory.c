// SPDX-License-Identifier: GPL-2.0
/* The weak memory model. memory.h describes it. */
#include "check/memory.h"

#include "check/execution.h"

/* A load can lag by fewer stores than this. */
#define DEPTH 8

/* This is enough for a queue to copy 2^15 tasks as it grows. */
#define TABLE_BITS 18
#define MOST_CELLS (1U << (TABLE_BITS - 1))

/* The sequentially consistent accesses have a clock too, as if they were one more thread's. */
#define IN_ORDER WS_CHECK_THREADS
#define NEVER U32_MAX

struct view {
	u32 of[WS_CHECK_THREADS + 1];
};

struct store {
	u64 value;
	struct view view;
	struct view seen;
};

/* Store number n is in history[n % DEPTH], and number 0 is the initial value. */
struct cell {
	u8 *at;
	u32 size;
	u32 stores;
	struct view heads[WS_CHECK_THREADS]; /* of each thread's unbroken release sequence */
	struct store history[DEPTH];
};

struct word {
	uintptr_t address;
	u64 epoch;   /* the entry is free unless this is the current one */
	u32 cell[8]; /* for each byte, the number of its cell plus 1, or 0 */
};

struct thread {
	struct view current;
	struct view acquirable; /* what an acquire fence would add */
	struct view released;	/* as of its last release fence */
};

bool ws_only_updates_continue;
bool ws_cells_bypassed;

static struct word *words;
static struct cell *cells;
static struct thread threads[WS_CHECK_THREADS];
static struct view global;
static u64 epoch = 1;
static u32 nr_cells;

/* The latest moment, and the latest that is in every thread's past. */
static u32 now, settled;

static __always_inline void view_merge(struct view *view, const struct view *other)
{
	for (u32 i = 0; i < ARRAY_SIZE(view->of); i++)
		view->of[i] = max_t(u32, view->of[i], other->of[i]);
}

static bool acquires(int order)
{
	return order > __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}

static bool releases(int order)
{
	return order >= __ATOMIC_RELEASE;
}

static struct store *store_of(struct cell *cell, u32 age)
{
	return &cell->history[(cell->stores - age) % DEPTH];
}

/* The entry of the word that holds @at, or the free one that would become it. */
static struct word *find_word(const void *at)
{
	const uintptr_t address = (uintptr_t)at / 8;
	size_t i = address * 0x9e3779b97f4a7c15ULL >> (64 - TABLE_BITS);

	while (words[i].epoch == epoch && words[i].address != address)
		i = (i + 1) % BIT(TABLE_BITS);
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
	*first = (struct store){ ws_peek(at, size) };
	for (u32 i = 0; i < size; i++) {
		u32 *number = &word->cell[(uintptr_t)at % 8 + i];

		if (*number)
			view_merge(&first->view, &store_of(&cells[*number - 1], 0)->view);
		*number = nr_cells;
	}
	for (u32 i = 0; i < WS_CHECK_THREADS; i++)
		cell->heads[i] = first->view;
	return cell;
}

/* The cell that holds all of these bytes. It is NULL if none has been written, unless @writing. */
static struct cell *find_cell(const void *at, u32 size, bool writing)
{
	struct word *word;
	const u32 *numbers;

	if (ws_cells_bypassed)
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

static u64 part_of(const struct cell *cell, u64 value, const void *at, u32 size)
{
	value >>= 8 * ((const u8 *)at - cell->at);
	return size < sizeof(value) ? value & (BIT_ULL(8 * size) - 1) : value;
}

void ws_cells_open(void)
{
	words = ws_reserve(BIT(TABLE_BITS) * sizeof(*words));
	cells = ws_reserve(MOST_CELLS * sizeof(*cells));
}

void ws_cells_bypass(bool direct)
{
	memset(threads, 0, sizeof(threads));
	global = (struct view){};
	nr_cells = 0;
	epoch++;
	settled = now;
	ws_cells_bypassed = direct;
}

void ws_cells_drop(const void *at, size_t size)
{
	for (size_t offset = 0; nr_cells && offset < size; offset += sizeof(u64))
		memset(find_word(at + offset)->cell, 0, sizeof(words->cell));
}

void ws_cells_make_room(void)
{
	if (nr_cells > MOST_CELLS - WS_WIDEST_TOUCH)
		ws_cells_bypass(false);
}

u32 ws_cells_moment(u32 thread)
{
	if (!ws_cells_bypassed)
		threads[thread].current.of[thread] = ++now;
	return now;
}

bool ws_cells_in_past(u32 thread, u32 other, u32 moment, bool if_fenced)
{
	return moment <= settled || moment <= threads[thread].current.of[other] ||
	       (if_fenced && moment <= threads[thread].acquirable.of[other]);
}

static bool is_known(const struct store *store, const struct view *view)
{
	bool known = false;

	for (u32 i = 0; i < ARRAY_SIZE(view->of); i++)
		known |= store->seen.of[i] <= view->of[i];
	return known;
}

/* The initial value has been seen from the start. */
static struct store *choose_store(u32 thread, struct cell *cell, int order, u32 *age)
{
	const u32 wanted = *age % DEPTH;
	struct view view;

	*age = 0;
	if (!wanted)
		return store_of(cell, 0);
	view = threads[thread].current;
	if (order == __ATOMIC_SEQ_CST) {
		view_merge(&view, &global);
		view.of[IN_ORDER] = now;
	}
	while (*age < wanted && !is_known(store_of(cell, *age), &view))
		++*age;
	return store_of(cell, *age);
}

static void see(u32 thread, struct store *store, int order)
{
	if (store->seen.of[thread] == NEVER)
		store->seen.of[thread] = ws_cells_moment(thread);
	if (order == __ATOMIC_SEQ_CST && store->seen.of[IN_ORDER] == NEVER)
		store->seen.of[IN_ORDER] = ++now;
}

u64 ws_cell_peek(u32 thread, const void *at, u32 size, int order, u32 *age)
{
	struct cell *cell = find_cell(at, size, false);

	if (cell)
		return part_of(cell, choose_store(thread, cell, order, age)->value, at, size);
	*age = 0;
	return ws_peek(at, size);
}

u64 ws_cell_load(u32 thread, const void *at, u32 size, int order, u32 *age)
{
	struct cell *cell = find_cell(at, size, false);
	struct store *store;

	if (!cell) {
		*age = 0;
		return ws_peek(at, size);
	}
	store = choose_store(thread, cell, order, age);
	see(thread, store, order);
	view_merge(acquires(order) ? &threads[thread].current : &threads[thread].acquirable,
		   &store->view);
	return part_of(cell, store->value, at, size);
}

static void attach_view(struct cell *cell, u32 thread, int order, bool continues)
{
	struct view *view = &store_of(cell, 0)->view, *head = &cell->heads[thread];
	const struct thread *writer = &threads[thread];

	for (u32 i = 0; !continues && i < WS_CHECK_THREADS; i++) {
		if (i != thread || ws_only_updates_continue)
			cell->heads[i] = (struct view){};
	}
	if (releases(order))
		view_merge(head, &writer->current);
	*view = *head;
	view_merge(view, &writer->released);
	if (continues)
		view_merge(view, &store_of(cell, 1)->view);
}

/* The rest of a cell that is only partly written still belongs to the earlier store. */
void ws_cell_store(u32 thread, void *at, u32 size, int order, u64 value, bool update)
{
	struct cell *cell = find_cell(at, size, true);
	struct store *store;

	ws_journal_note(at, size, true);
	ws_poke(at, size, value);
	if (!cell)
		return;
	cell->stores++;
	store = store_of(cell, 0);
	store->value = ws_peek(cell->at, cell->size);
	memset(&store->seen, 0xff, sizeof(store->seen));
	see(thread, store, order);
	attach_view(cell, thread, order, update || size < cell->size);
}

void ws_cells_fence(u32 thread, int order)
{
	struct thread *fencing;

	if (ws_cells_bypassed)
		return;
	fencing = &threads[thread];
	if (acquires(order))
		view_merge(&fencing->current, &fencing->acquirable);
	if (order == __ATOMIC_SEQ_CST) {
		global.of[IN_ORDER] = now;
		view_merge(&fencing->current, &global);
		global = fencing->current;
	}
	if (releases(order))
		fencing->released = fencing->current;
}
