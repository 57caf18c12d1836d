// SPDX-License-Identifier: GPL-2.0
/*
 * A queue's atomics. ThreadSanitizer's instrumentation turns each into a call that keeps its memory
 * order. One that is too wide for an instruction is a call of libatomic's instead.
 */
#include "observe/observer.h"

typedef unsigned __int128 u128;

static u128 combine(u128 value, u128 operand, const struct ws_update *update)
{
	const u128 results[] = {
		[WS_ADD] = value + operand, [WS_SUB] = value - operand,
		[WS_AND] = value & operand, [WS_OR] = value | operand,
		[WS_XOR] = value ^ operand, [WS_NAND] = ~(value & operand),
	};

	return results[update->operation];
}

bool ws_update_apply(void *at, size_t size, const struct ws_update *update, void *old)
{
	u128 value = 0, operand = 0;

	memcpy(old, at, size);
	if (update->expected && memcmp(old, update->expected, size) != 0)
		return false;
	if (update->operation == WS_EXCHANGE) {
		memcpy(at, update->operand, size);
		return true;
	}
	memcpy(&value, old, size);
	memcpy(&operand, update->operand, size);
	value = combine(value, operand, update);
	memcpy(at, &value, size);
	return true;
}

void ws_touch_load(const struct ws_touch *touch, void *value)
{
	if (ws_observer)
		ws_observer->load(touch, value);
	else
		memcpy(value, touch->at, touch->size);
}

void ws_touch_store(const struct ws_touch *touch, const void *value)
{
	if (ws_observer)
		ws_observer->store(touch, value);
	else
		memcpy(touch->at, value, touch->size);
}

bool ws_touch_update(const struct ws_touch *touch, const struct ws_update *update, void *old)
{
	if (ws_observer)
		return ws_observer->update(touch, update, old);
	return ws_update_apply(touch->at, touch->size, update, old);
}

/* The access that the enclosing hook reports. An order's higher bits are hints for lock elision. */
#define TOUCH(at, size, order) (&(struct ws_touch){ at, size, (order) % 8, WS_SITE })

/* The size of an object that libatomic is given by its address. */
static size_t checked(size_t size, const void *site)
{
	if (size > WS_WIDEST_TOUCH)
		ws_refuse_unseen(site, "uses an atomic of more than 64 bytes");
	return size;
}

/* The operands that an atomic takes by address may be in shared memory too. */
static void fetch(const struct ws_touch *touch, const void *from, void *value)
{
	ws_touch_load(&(struct ws_touch){ (void *)from, touch->size, WS_NOT_ATOMIC, touch->site },
		      value);
}

static void deliver(const struct ws_touch *touch, void *to, const void *value)
{
	ws_touch_store(&(struct ws_touch){ to, touch->size, WS_NOT_ATOMIC, touch->site }, value);
}

static bool cas(const struct ws_touch *touch, void *expected, const void *value, int failure_order,
		bool weak)
{
	u8 wanted[WS_WIDEST_TOUCH], old[WS_WIDEST_TOUCH];

	fetch(touch, expected, wanted);
	if (ws_touch_update(touch,
			    &(struct ws_update){ WS_EXCHANGE, value, wanted, failure_order, weak },
			    old))
		return true;
	deliver(touch, expected, old);
	return false;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,bugprone-macro-parentheses) */

void WS_WRAP(__tsan_atomic_thread_fence)(int order)
{
	ws_notify(fence, order, WS_SITE);
}

void WS_WRAP(__atomic_load)(size_t size, void *at, void *result, int order)
{
	const struct ws_touch *touch = TOUCH(at, checked(size, WS_SITE), order);
	u8 value[WS_WIDEST_TOUCH];

	ws_touch_load(touch, value);
	deliver(touch, result, value);
}

void WS_WRAP(__atomic_store)(size_t size, void *at, const void *from, int order)
{
	const struct ws_touch *touch = TOUCH(at, checked(size, WS_SITE), order);
	u8 value[WS_WIDEST_TOUCH];

	fetch(touch, from, value);
	ws_touch_store(touch, value);
}

void WS_WRAP(__atomic_exchange)(size_t size, void *at, const void *from, void *result, int order)
{
	const struct ws_touch *touch = TOUCH(at, checked(size, WS_SITE), order);
	u8 value[WS_WIDEST_TOUCH], old[WS_WIDEST_TOUCH];

	fetch(touch, from, value);
	ws_touch_update(touch, &(struct ws_update){ WS_EXCHANGE, value }, old);
	deliver(touch, result, old);
}

bool WS_WRAP(__atomic_compare_exchange)(size_t size, void *at, void *expected, const void *from,
					int order, int failure_order)
{
	const struct ws_touch *touch = TOUCH(at, checked(size, WS_SITE), order);
	u8 value[WS_WIDEST_TOUCH];

	fetch(touch, from, value);
	return cas(touch, expected, value, failure_order, false);
}

/* clang-format off */
#define TSAN(bits, name) WS_WRAP(__tsan_atomic##bits##_##name)

/* Clang calls libatomic's function for a size if it doubts the alignment. */
#define ALIAS(bytes, name, bits, other)							\
	__typeof__(TSAN(bits, other)) WS_WRAP(__atomic_##name##_##bytes)		\
		__attribute__((alias("__wrap___tsan_atomic" #bits "_" #other)));

#define DEFINE_UPDATE(bytes, bits, name, operation)					\
	u##bits TSAN(bits, name)(u##bits *at, u##bits value, int order)			\
	{										\
		u##bits old;								\
											\
		ws_touch_update(TOUCH(at, bytes, order),				\
				&(struct ws_update){ operation, &value }, &old);	\
		return old;								\
	}										\
	ALIAS(bytes, name, bits, name)

#define DEFINE_CAS(bytes, bits, name, weak)						\
	bool TSAN(bits, name)(u##bits *at, u##bits *expected, u##bits value, int order,	\
			      int failure_order)					\
	{										\
		return cas(TOUCH(at, bytes, order), expected, &value,			\
			   failure_order, weak);					\
	}

#define DEFINE_ATOMICS(bytes, bits)							\
	u##bits TSAN(bits, load)(u##bits *at, int order)				\
	{										\
		u##bits value;								\
											\
		ws_touch_load(TOUCH(at, bytes, order), &value);				\
		return value;								\
	}										\
											\
	void TSAN(bits, store)(u##bits *at, u##bits value, int order)			\
	{										\
		ws_touch_store(TOUCH(at, bytes, order), &value);			\
	}										\
											\
	u##bits TSAN(bits, compare_exchange_val)(u##bits *at, u##bits expected,		\
						 u##bits value, int order, int failure_order) \
	{										\
		cas(TOUCH(at, bytes, order), &expected, &value, failure_order, false);	\
		return expected;							\
	}										\
											\
	DEFINE_CAS(bytes, bits, compare_exchange_strong, false)				\
	DEFINE_CAS(bytes, bits, compare_exchange_weak, true)				\
	DEFINE_UPDATE(bytes, bits, exchange, WS_EXCHANGE)				\
	DEFINE_UPDATE(bytes, bits, fetch_add, WS_ADD)					\
	DEFINE_UPDATE(bytes, bits, fetch_sub, WS_SUB)					\
	DEFINE_UPDATE(bytes, bits, fetch_and, WS_AND)					\
	DEFINE_UPDATE(bytes, bits, fetch_or, WS_OR)					\
	DEFINE_UPDATE(bytes, bits, fetch_xor, WS_XOR)					\
	DEFINE_UPDATE(bytes, bits, fetch_nand, WS_NAND)					\
	ALIAS(bytes, load, bits, load)							\
	ALIAS(bytes, store, bits, store)						\
	ALIAS(bytes, compare_exchange, bits, compare_exchange_strong)

DEFINE_ATOMICS(1, 8)
DEFINE_ATOMICS(2, 16)
DEFINE_ATOMICS(4, 32)
DEFINE_ATOMICS(8, 64)
DEFINE_ATOMICS(16, 128)
/* clang-format on */

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,bugprone-macro-parentheses) */
