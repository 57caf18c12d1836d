// SPDX-License-Identifier: GPL-2.0
/*
 * The functions that the instrumented queue calls, as in sim/hooks.c, but on weak memory.
 *
 * A hook performs an atomic access itself. A plain access is made by the queue after its hook has
 * returned, on real memory. So the hook of a load first puts there the value that it should see,
 * and the value of a store is picked up from there at the next hook.
 */
#include "check/hooks.h"

#include "check/memory.h"
#include "check/execution.h"

#define SITE __builtin_return_address(0)
#define HOOK(name) ws_check___tsan_##name

/* Of a longer copy, only this much goes through the model. A ring in a check is no larger. */
#define MOST_BYTES 1024

/* The running thread's plain store that has yet to be picked up. */
static struct pending {
	u8 *at;
	size_t size;
	const void *site;
	bool deferred;
} pending;

static u8 before_store[MOST_BYTES];

/* The size of the largest aligned access at @at within @size bytes. */
static u32 piece_at(const void *at, size_t size)
{
	u32 piece = sizeof(u64);

	while (piece > size || (uintptr_t)at % piece)
		piece /= 2;
	return piece;
}

#define for_each_piece(offset, piece, at, size)                                               \
	for (size_t offset = 0, piece;                                                        \
	     offset < (size) && (piece = piece_at((const u8 *)(at) + offset, (size)-offset)); \
	     offset += piece)

static u64 load(const void *at, u32 size, int order, const void *site)
{
	u32 age;
	u64 value;

	ws_execution_step();
	age = ws_execution_draw_age();
	value = ws_cell_load(ws_execution_identity(), at, size, order, &age);
	ws_execution_record((struct ws_step){ WS_STEP_READ, .size = size, .site = site, .at = at,
					      .value = value,
					      .stale = age && value != ws_cell_latest(at, size) });
	return value;
}

static void store(void *at, u32 size, int order, u64 value, const void *site)
{
	ws_execution_step();
	ws_cell_store(ws_execution_identity(), at, size, order, value);
	ws_execution_record((struct ws_step){ WS_STEP_WRITE, .size = size, .site = site, .at = at,
					      .value = value });
}

void ws_hooks_flush(void)
{
	const struct pending write = pending;
	u8 bytes[MOST_BYTES];

	if (!write.size)
		return;
	pending.size = 0;
	memcpy(bytes, write.at, write.size);
	/* Other threads must not find the new value before the model has it. */
	memcpy(write.at, before_store, write.size);
	for_each_piece(offset, piece, write.at, write.size)
		store(write.at + offset, piece, __ATOMIC_RELAXED, ws_peek(bytes + offset, piece),
		      write.site);
}

void ws_hooks_reset(void)
{
	if (pending.size)
		memcpy(pending.at, before_store, pending.size);
	pending.size = 0;
}

/* Note that the caller will now write these bytes. A store to a bit-field reads them first. */
static void expect_store(u8 *at, size_t size, const void *site, bool deferred)
{
	for_each_piece(offset, piece, at, size)
		ws_poke(at + offset, piece, ws_cell_latest(at + offset, piece));
	memcpy(before_store, at, size);
	pending = (struct pending){ at, size, site, deferred };
}

static void plain_store(void *at, size_t size, const void *site)
{
	if (!ws_execution_shares(at))
		return;
	ws_hooks_flush();
	expect_store(at, min_t(size_t, size, MOST_BYTES), site, false);
}

/*
 * For a copy, GCC calls the store's hook, then the load's, and only then copies. So a store of the
 * same size that has changed nothing so far stays pending for one more hook.
 */
static void plain_load(const void *at, size_t size, const void *site)
{
	const struct pending copy = pending;
	const bool copying = copy.size == size && !copy.deferred && copy.at != at &&
			     !memcmp(copy.at, before_store, size);
	u8 bytes[MOST_BYTES];

	if (!ws_execution_shares(at))
		return;
	if (copying)
		pending.size = 0;
	ws_hooks_flush();
	size = min_t(size_t, size, MOST_BYTES);
	for_each_piece(offset, piece, at, size) {
		const u64 value = load(at + offset, piece, __ATOMIC_RELAXED, site);

		memcpy(bytes + offset, &value, piece);
	}
	if (memcmp(at, bytes, size) != 0)
		memcpy((void *)at, bytes, size);
	if (copying)
		expect_store(copy.at, size, copy.site, true);
}

static u64 atomic_load(const void *at, u32 size, int order, const void *site)
{
	if (!ws_execution_shares(at))
		return ws_peek(at, size);
	ws_hooks_flush();
	return load(at, size, order, site);
}

static void atomic_store(void *at, u32 size, int order, u64 value, const void *site)
{
	if (!ws_execution_shares(at)) {
		ws_poke(at, size, value);
		return;
	}
	ws_hooks_flush();
	store(at, size, order, value, site);
}

/* A read-modify-write has two halves, between which no other thread runs. */
static u64 begin_update(const void *at, u32 size)
{
	if (!ws_execution_shares(at))
		return ws_peek(at, size);
	ws_hooks_flush();
	ws_execution_step();
	return ws_cell_latest(at, size);
}

static void end_update(struct ws_step step, int order)
{
	u32 age = 0;

	step.kind = WS_STEP_UPDATE;
	if (!ws_execution_shares(step.at)) {
		ws_poke((void *)step.at, step.size, step.failed ? step.old : step.value);
		return;
	}
	if (step.failed)
		ws_cell_load(ws_execution_identity(), step.at, step.size, order, &age);
	else
		ws_cell_update(ws_execution_identity(), (void *)step.at, step.size, order,
			       step.value);
	ws_execution_record(step);
}

/* A weak CAS fails now and then for no reason, as on a CPU with load-linked instructions. */
static bool cas(void *at, u32 size, u64 *expected, u64 value, const int orders[2], bool weak,
		const void *site)
{
	const u64 old = begin_update(at, size);
	const bool failed = old != *expected ||
			    (weak && ws_execution_shares(at) && ws_execution_draw_age() == 1);

	end_update((struct ws_step){ .size = size,
				     .failed = failed,
				     .site = site,
				     .at = at,
				     .old = old,
				     .value = value },
		   orders[failed]);
	*expected = old;
	return !failed;
}

void ws_check_interrupt(unsigned int thread)
{
	ws_hooks_flush();
	ws_execution_step();
	ws_cells_fence(ws_execution_identity(), __ATOMIC_SEQ_CST);
	ws_cells_fence(thread, __ATOMIC_SEQ_CST);
	ws_cells_fence(ws_execution_identity(), __ATOMIC_SEQ_CST);
	ws_execution_record((struct ws_step){ WS_STEP_INTERRUPT, .site = SITE, .value = thread });
}

/* custom/compile.c points the compiler's names at these. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,bugprone-macro-parentheses) */

void ws_check_plugin_block(void)
{
	ws_execution_spend();
}

void HOOK(init)(void)
{
}

void HOOK(func_entry)(void *caller)
{
}

void HOOK(func_exit)(void)
{
}

void HOOK(read_range)(const void *at, size_t size)
{
	plain_load(at, size, SITE);
}

void HOOK(write_range)(void *at, size_t size)
{
	plain_store(at, size, SITE);
}

void *HOOK(memset)(void *to, int byte, size_t size)
{
	plain_store(to, size, SITE);
	return memset(to, byte, size);
}

void *HOOK(memmove)(void *to, const void *from, size_t size)
{
	u8 bytes[MOST_BYTES];

	if (size > MOST_BYTES)
		return memmove(to, from, size);
	plain_load(from, size, SITE);
	memcpy(bytes, from, size);
	plain_store(to, size, SITE);
	return memcpy(to, bytes, size);
}

void *HOOK(memcpy)(void *to, const void *from, size_t size)
	__attribute__((alias("ws_check___tsan_memmove")));

void HOOK(atomic_thread_fence)(int order)
{
	if (!ws_execution_shares(NULL))
		return;
	ws_hooks_flush();
	ws_cells_fence(ws_execution_identity(), order);
	ws_execution_record((struct ws_step){ WS_STEP_FENCE, .site = SITE, .value = order });
}

void HOOK(atomic_signal_fence)(int order)
{
	ws_hooks_flush();
}

/* clang-format off */
#define DEFINE_PLAIN(prefix, bytes)							\
	void HOOK(prefix##read##bytes)(const void *at)					\
	{										\
		plain_load(at, bytes, SITE);						\
	}										\
											\
	void HOOK(prefix##write##bytes)(void *at)					\
	{										\
		plain_store(at, bytes, SITE);						\
	}

#define DEFINE_UPDATE(bits, name, result)						\
	u##bits HOOK(atomic##bits##_##name)(u##bits *at, u##bits value, int order)	\
	{										\
		const u##bits old = begin_update(at, (bits) / 8), next = result;		\
											\
		end_update((struct ws_step){ .size = (bits) / 8, .site = SITE, .at = at,	\
					     .old = old, .value = next }, order);	\
		return old;								\
	}

#define DEFINE_CAS(bits, name, weak)							\
	bool HOOK(atomic##bits##_compare_exchange_##name)(u##bits *at, u##bits *old,	\
							  u##bits new, int on_success,	\
							  int on_failure)		\
	{										\
		const int orders[2] = { on_success, on_failure };			\
		u64 seen = *old;							\
											\
		if (cas(at, (bits) / 8, &seen, new, orders, weak, SITE))			\
			return true;							\
		*old = seen;								\
		return false;								\
	}

#define DEFINE_ATOMICS(bits)								\
	u##bits HOOK(atomic##bits##_load)(const u##bits *at, int order)			\
	{										\
		return atomic_load(at, (bits) / 8, order, SITE);				\
	}										\
											\
	void HOOK(atomic##bits##_store)(u##bits *at, u##bits value, int order)		\
	{										\
		atomic_store(at, (bits) / 8, order, value, SITE);				\
	}										\
											\
	u##bits HOOK(atomic##bits##_compare_exchange_val)(u##bits *at, u##bits expected, \
							  u##bits new, int on_success,	\
							  int on_failure)		\
	{										\
		const int orders[2] = { on_success, on_failure };			\
		u64 seen = expected;							\
											\
		cas(at, (bits) / 8, &seen, new, orders, false, SITE);			\
		return seen;								\
	}										\
											\
	DEFINE_CAS(bits, strong, false)							\
	DEFINE_CAS(bits, weak, true)							\
	DEFINE_UPDATE(bits, exchange, value)						\
	DEFINE_UPDATE(bits, fetch_add, old + value)					\
	DEFINE_UPDATE(bits, fetch_sub, old - value)					\
	DEFINE_UPDATE(bits, fetch_and, old & value)					\
	DEFINE_UPDATE(bits, fetch_or, old | value)					\
	DEFINE_UPDATE(bits, fetch_xor, old ^ value)					\
	DEFINE_UPDATE(bits, fetch_nand, ~(old & value))

DEFINE_PLAIN(, 1)
DEFINE_PLAIN(, 2)
DEFINE_PLAIN(, 4)
DEFINE_PLAIN(, 8)
DEFINE_PLAIN(, 16)
DEFINE_PLAIN(unaligned_, 2)
DEFINE_PLAIN(unaligned_, 4)
DEFINE_PLAIN(unaligned_, 8)
DEFINE_PLAIN(unaligned_, 16)
DEFINE_ATOMICS(8)
DEFINE_ATOMICS(16)
DEFINE_ATOMICS(32)
DEFINE_ATOMICS(64)
/* clang-format on */

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,bugprone-macro-parentheses) */
