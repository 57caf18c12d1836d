// SPDX-License-Identifier: GPL-2.0
/* The stop flag, the deadline and the memory limit of a run. */
#include "base/limits.h"

#include "base/atomic.h"

void ws_limits_init(struct ws_limits *limits, u64 limit_bytes)
{
	*limits = (struct ws_limits){ .deadline_ns = WS_FOREVER, .limit_bytes = limit_bytes };
	ws_signal_init(&limits->stopped);
}

void ws_limits_start(struct ws_limits *limits, u64 from_ns, u64 timeout_ms)
{
	limits->timeout_ms = timeout_ms;
	limits->deadline_ns = from_ns + timeout_ms * NSEC_PER_MSEC;
}

void ws_limits_stop(struct ws_limits *limits, const char *format, ...)
{
	va_list arguments;

	if (ws_limits_stopped(limits) || cmpxchg(&limits->stop, 0, 1))
		return;
	va_start(arguments, format);
	vsnprintf(limits->reason.text, sizeof(limits->reason.text), format, arguments);
	va_end(arguments);
	/* Finish the text first. Pairs with the acquire in ws_limits_reason(). */
	smp_store_release(&limits->explained, 1);
	ws_signal_wake(&limits->stopped, WS_WAKE_ALL);
}

const char *ws_limits_reason(const struct ws_limits *limits)
{
	/* See the whole text. Pairs with the release in ws_limits_stop(). */
	while (!smp_load_acquire(&limits->explained))
		ws_yield();
	return limits->reason.text;
}

bool ws_limits_check(struct ws_limits *limits, u64 now)
{
	if (unlikely(now >= limits->deadline_ns))
		ws_limits_stop(limits, "timeout: still running after timeout_ms=%llu",
			       limits->timeout_ms);
	return ws_limits_stopped(limits);
}

bool ws_limits_poll(struct ws_limits *limits)
{
	ws_offer_cpu();
	return ws_limits_check(limits, ws_now_ns());
}

void ws_limits_sleep(struct ws_limits *limits, u64 length_ns)
{
	const u32 seen = ws_signal_read(&limits->stopped);

	if (!ws_limits_stopped(limits))
		ws_signal_wait(&limits->stopped, seen, length_ns);
}

bool ws_limits_charge(struct ws_limits *limits, u64 bytes)
{
	struct ws_text text;
	char limit[24];

	if (bytes <= limits->limit_bytes &&
	    ws_atomic_add(&limits->used_bytes, bytes) <= limits->limit_bytes)
		return true;
	text = ws_text_in(limit, sizeof(limit));
	ws_text_count(&text, limits->limit_bytes);
	ws_limits_stop(limits, "memory: the run needs more than memory=%s", limit);
	return false;
}

/* Return @memory. If it is NULL, make sure that the run stops with a reason. */
static void *ws_limits_require(struct ws_limits *limits, void *memory, size_t bytes)
{
	if (!memory && !ws_limits_check(limits, ws_now_ns()))
		ws_limits_stop(limits, "memory: this machine cannot spare %zu more bytes", bytes);
	return memory;
}

void *ws_limits_alloc(struct ws_limits *limits, size_t bytes, int node)
{
	const struct ws_cancel cancel = { &limits->stop, limits->deadline_ns };

	if (ws_limits_stopped(limits) || !ws_limits_charge(limits, bytes))
		return NULL;
	return ws_limits_require(limits, ws_alloc(bytes, node, &cancel), bytes);
}

void *ws_limits_alloc_spread(struct ws_limits *limits, size_t bytes, u64 nodes)
{
	const struct ws_cancel cancel = { &limits->stop, limits->deadline_ns };

	if (ws_limits_stopped(limits) || !ws_limits_charge(limits, bytes))
		return NULL;
	return ws_limits_require(limits, ws_alloc_spread(bytes, nodes, &cancel), bytes);
}

void *ws_limits_alloc_spare(struct ws_limits *limits, size_t bytes, int node)
{
	const struct ws_cancel cancel = { &limits->stop, limits->deadline_ns };
	void *memory;

	if (limits->used_bytes + bytes > limits->limit_bytes)
		return NULL;
	memory = ws_alloc(bytes, node, &cancel);
	if (memory)
		ws_atomic_add(&limits->used_bytes, bytes);
	return memory;
}
