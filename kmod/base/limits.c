// SPDX-License-Identifier: GPL-2.0
/* The stop flag, the deadline and the memory limit of a run. */
#include "base/limits.h"

#include "base/atomic.h"

void ws_guard_init(struct ws_guard *guard, u64 limit_bytes)
{
	*guard = (struct ws_guard){ .deadline_ns = WS_FOREVER, .limit_bytes = limit_bytes };
}

void ws_guard_start(struct ws_guard *guard, u64 from_ns, u64 timeout_ms)
{
	guard->timeout_ms = timeout_ms;
	guard->deadline_ns = from_ns + timeout_ms * NSEC_PER_MSEC;
}

void ws_guard_trip(struct ws_guard *guard, const char *format, ...)
{
	va_list arguments;

	if (ws_guard_stopped(guard) || cmpxchg(&guard->stop, 0, 1))
		return;
	va_start(arguments, format);
	vsnprintf(guard->reason.text, sizeof(guard->reason.text), format, arguments);
	va_end(arguments);
	/* Finish the text first. Pairs with the acquire in ws_guard_reason(). */
	smp_store_release(&guard->explained, 1);
}

const char *ws_guard_reason(const struct ws_guard *guard)
{
	/* See the whole text. Pairs with the release in ws_guard_trip(). */
	while (!smp_load_acquire(&guard->explained))
		ws_yield();
	return guard->reason.text;
}

bool ws_guard_check(struct ws_guard *guard, u64 now)
{
	if (unlikely(now >= guard->deadline_ns))
		ws_guard_trip(guard, "timeout: still running after timeout_ms=%llu",
			      guard->timeout_ms);
	return ws_guard_stopped(guard);
}

bool ws_guard_poll(struct ws_guard *guard)
{
	if (ws_should_yield())
		ws_yield();
	return ws_guard_check(guard, ws_now_ns());
}

bool ws_guard_charge(struct ws_guard *guard, u64 bytes)
{
	struct ws_text text;
	char limit[24];

	if (bytes <= guard->limit_bytes &&
	    ws_atomic_add(&guard->used_bytes, bytes) <= guard->limit_bytes)
		return true;
	ws_text_init(&text, limit, sizeof(limit));
	ws_text_count(&text, guard->limit_bytes);
	ws_guard_trip(guard, "memory: the run needs more than memory=%s", limit);
	return false;
}

void *ws_guard_alloc(struct ws_guard *guard, size_t bytes, int node)
{
	const struct ws_cancel cancel = { &guard->stop, guard->deadline_ns };
	void *memory;

	if (ws_guard_stopped(guard) || !ws_guard_charge(guard, bytes))
		return NULL;
	memory = ws_alloc(bytes, node, &cancel);
	if (!memory && !ws_guard_check(guard, ws_now_ns()))
		ws_guard_trip(guard, "memory: this machine cannot spare %zu more bytes", bytes);
	return memory;
}
