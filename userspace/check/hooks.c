// SPDX-License-Identifier: GPL-2.0
/*
 * Gives the queue weak memory, and checks each address that it uses.
 *
 * A hook performs an atomic access itself. A plain access is made by the queue after its hook has
 * returned, on real memory. So the hook of a load puts there the value that it should see, and the
 * next hook picks up what a store has left, and puts the latest value back.
 */
#include "check/execution.h"

#include <signal.h>

#include "check/memory.h"

/* The running thread's plain access that has yet to be finished. Its size is 0 if there is none. */
static struct {
	struct ws_touch touch;
	bool writes;
	u8 latest[WS_WIDEST_TOUCH];
} pending;

static void check_address(const struct ws_touch *touch, enum ws_step_kind kind)
{
	const enum ws_fault fault = ws_heap_judge(touch->at, touch->size);
	struct ws_step step;

	if (likely(!fault))
		return;
	step = (struct ws_step){ kind, .size = touch->size, .invalid = true, .site = touch->site,
				 .at = touch->at };
	if (ws_heap_is_near(touch->at))
		ws_execution_fail(step, fault);

	/* A pointer that leads nowhere at all is a crash. */
	ws_execution_record_always(step);
	(void)*(const volatile u8 *)touch->at;
	ws_refuse_unseen(touch->site, "uses another thread's stack, or a library's memory");
}

/* An overrun of a member array may stay within the struct. No task belongs in its padding. */
static void check_slot(const struct ws_touch *touch, void *at)
{
	static u64 start, end; /* of the member that held the last task */
	const struct ws_place place = ws_heap_place(at);

	if (place.holder == WS_QUEUE && place.offset - start >= end - start &&
	    !ws_types_find_member(ws_image->types, place.offset, &start, &end))
		ws_execution_fail((struct ws_step){ WS_STEP_WRITE, .size = sizeof(u64),
						    .site = touch->site, .at = at },
				  WS_FAULT_OUT_OF_BOUNDS);
}

/*
 * Other threads may run before each piece of a plain access, but only before all of an atomic one.
 */
static void approach(const struct ws_touch *touch, size_t offset, enum ws_step_kind kind)
{
	if (offset && touch->order != WS_NOT_ATOMIC)
		return;
	ws_execution_step();
	ws_cells_make_room();
	check_address(touch, kind);
}

/* Read the piece at @offset, which is up to *@age stores old. */
static u64 read_piece(const struct ws_touch *touch, size_t offset, u32 size, u32 *age, bool shown)
{
	const void *at = touch->at + offset;
	const u64 value = ws_cell_load(ws_execution_identity(), at, size, touch->order, age);

	if (shown)
		ws_execution_record((struct ws_step){ WS_STEP_READ, .size = size, .stale = *age,
						      .site = touch->site, .at = at,
						      .value = value });
	ws_reuse_read(at, value);
	return value;
}

/* Return whether the result may differ from what real memory has now. */
static bool load(const struct ws_touch *touch, void *result)
{
	u32 age = 0;

	ws_for_each_piece(offset, piece, touch->at, touch->size) {
		u64 value;

		approach(touch, offset, WS_STEP_READ);
		if (!offset || touch->order == WS_NOT_ATOMIC)
			age = ws_execution_draw_age();
		value = read_piece(touch, offset, piece, &age, true);
		ws_poke(result + offset, piece, value);
	}
	return age || touch->size != ws_piece_at(touch->at, touch->size);
}

static void store(const struct ws_touch *touch, const void *bytes)
{
	ws_for_each_piece(offset, piece, touch->at, touch->size) {
		const u64 value = ws_peek(bytes + offset, piece);
		void *at = touch->at + offset;

		approach(touch, offset, WS_STEP_WRITE);
		if (ws_is_task(value))
			check_slot(touch, at);
		ws_cell_store(ws_execution_identity(), at, piece, touch->order, value, false);
		ws_execution_record((struct ws_step){
			WS_STEP_WRITE, .size = piece, .ordered = touch->order > __ATOMIC_RELAXED,
			.site = touch->site, .at = at, .value = value });
		ws_reuse_write(at, value, touch->site);
	}
}

void ws_hooks_reset(void)
{
	if (pending.touch.size)
		memcpy(pending.touch.at, pending.latest, pending.touch.size);
	pending.touch.size = 0;
}

void ws_hooks_flush(void)
{
	u8 bytes[WS_WIDEST_TOUCH];
	struct ws_touch touch;

	if (!pending.touch.size)
		return;
	touch = pending.touch;
	memcpy(bytes, touch.at, touch.size);
	ws_hooks_reset();
	if (pending.writes)
		store(&touch, bytes);
}

/*
 * Whether the access may go straight to memory. It may if that is the thread's own or constant, and
 * in a cycle, which has most of a check's accesses. Any other finishes the one before it.
 */
static bool goes_straight(const struct ws_touch *touch, bool writes)
{
	if (ws_execution_on_own_stack(touch->at) || ws_is_constant(touch->at))
		return true;
	ws_hooks_flush();
	if (!ws_execution_step_unseen() || ws_heap_judge(touch->at, touch->size))
		return false;
	if (writes)
		ws_journal_note(touch->at, touch->size, true);
	return true;
}

static void on_instruction(const struct ws_touch *touch, enum ws_effect effect)
{
	u8 bytes[WS_WIDEST_TOUCH];

	if (effect == WS_PREFETCHES || goes_straight(touch, effect != WS_READS))
		return;
	if (effect == WS_WRITES)
		check_address(touch, WS_STEP_WRITE);
	else if (!load(touch, bytes) && effect == WS_READS)
		return;

	memcpy(pending.latest, touch->at, touch->size);
	pending.touch = *touch;
	pending.writes = effect != WS_READS;
	if (effect != WS_WRITES)
		memcpy(touch->at, bytes, touch->size);
}

static void on_load(const struct ws_touch *touch, void *value)
{
	if (goes_straight(touch, false))
		memcpy(value, touch->at, touch->size);
	else
		load(touch, value);
}

static void on_store(const struct ws_touch *touch, const void *value)
{
	if (goes_straight(touch, true))
		memcpy(touch->at, value, touch->size);
	else
		store(touch, value);
}

/*
 * A CAS that fails is only a load, so it may be stale. A weak one also fails now and then for no
 * reason, as on a CPU with load-linked instructions. Return whether it fails in one of these ways.
 */
static bool fails_oddly(const struct ws_touch *touch, const struct ws_update *update, u32 *age)
{
	*age = ws_execution_draw_age();
	if (*age && touch->size == ws_piece_at(touch->at, touch->size) &&
	    ws_cell_peek(ws_execution_identity(), touch->at, touch->size, update->failure_order,
			 age) != ws_peek(update->expected, touch->size))
		return true;
	*age = 0;
	return update->weak && ws_execution_draw_age() == 1;
}

static bool on_update(const struct ws_touch *touch, const struct ws_update *update, void *old)
{
	u8 next[WS_WIDEST_TOUCH];
	struct ws_touch reading = *touch;
	u32 age = 0;
	bool writes;

	if (goes_straight(touch, true))
		return ws_update_apply(touch->at, touch->size, update, old);
	approach(touch, 0, WS_STEP_UPDATE);
	memcpy(next, touch->at, touch->size);
	writes = !(update->expected && fails_oddly(touch, update, &age)) &&
		 ws_update_apply(next, touch->size, update, old);
	if (!writes)
		reading.order = update->failure_order;

	ws_for_each_piece(offset, piece, touch->at, touch->size) {
		struct ws_step step = { WS_STEP_UPDATE,	     .size = piece,
					.failed = !writes,   .ordered = writes,
					.site = touch->site, .at = touch->at + offset };

		step.old = read_piece(&reading, offset, piece, &age, false);
		step.stale = age;
		step.value = ws_peek(next + offset, piece);
		ws_poke(old + offset, piece, step.old);
		if (writes)
			ws_cell_store(ws_execution_identity(), touch->at + offset, piece,
				      touch->order, step.value, true);
		ws_execution_record(step);
	}
	return writes;
}

static void on_fence(int order, const void *site)
{
	ws_hooks_flush();
	ws_cells_fence(ws_execution_identity(), order);
	ws_execution_record((struct ws_step){ WS_STEP_FENCE, .ordered = true, .site = site,
					      .value = order });
}

/* A built-in design calls this for a full barrier in its own thread and in @thread. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*) */
void WS_WRAP(wsbench_interrupt)(unsigned int thread)
{
	ws_hooks_flush();
	ws_execution_step();
	ws_cells_fence(ws_execution_identity(), __ATOMIC_SEQ_CST);
	ws_cells_fence(thread, __ATOMIC_SEQ_CST);
	ws_cells_fence(ws_execution_identity(), __ATOMIC_SEQ_CST);
	ws_execution_record((struct ws_step){ WS_STEP_INTERRUPT, .site = WS_SITE,
					      .value = thread });
}

static void on_sleep(u64 ns)
{
	ws_hooks_flush();
	ws_execution_give_way();
}

static void on_wait(u32 *word, u32 seen)
{
	on_sleep(0);
}

static void on_block(const void *site)
{
	ws_rarity_note(ws_image_address(site) / 4);
	ws_execution_spend();
}

static void *thread_locals(void)
{
	return ws_heap_thread_locals(ws_execution_identity());
}

static void on_abort(const void *site)
{
	ws_hooks_flush();
	ws_execution_record_always((struct ws_step){ WS_STEP_ABORT, .site = site });
	ws_execution_fault(WS_FAULT_CRASH, SIGABRT);
}

static void on_out_of_bounds(long index, const void *site)
{
	ws_hooks_flush();
	ws_execution_fail((struct ws_step){ WS_STEP_INDEX, .site = site, .value = index },
			  WS_FAULT_OUT_OF_BOUNDS);
}

const struct ws_observer ws_check_observer = {
	.instruction = on_instruction,
	.load = on_load,
	.store = on_store,
	.update = on_update,
	.fence = on_fence,
	.sleep = on_sleep,
	.wait = on_wait,
	.block = on_block,
	.thread = ws_execution_identity,
	.thread_locals = thread_locals,
	.abort = on_abort,
	.out_of_bounds = on_out_of_bounds,
};
