// SPDX-License-Identifier: GPL-2.0
/* The hooks for a queue's instructions and basic blocks, and for the ways in which it gives up. */
#include "observe/image.h"

/* How the compiler's bounds check describes an array. */
struct bounds_data {
	const char *file;
	u32 line;
	u32 column;
	const struct {
		u16 kind;
		u16 info;
		char name[];
	} * array;
};

void ws_refuse_unseen(const void *site, const char *what)
{
	ws_complain_unseen(ws_image->path, ws_image_address(site), what);
	_exit(WS_EXIT_USAGE);
}

/* The names are the linker's. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */

/* The C++ library reads this to skip atomics in a process that has one thread. */
const char WS_WRAP(__libc_single_threaded);

/* No function that a queue may call sets errno, so its threads can share one. */
static int error_number;

int *WS_WRAP(__errno_location)(void)
{
	return &error_number;
}

bool ws_is_constant(const void *at)
{
	return ws_range_has(&ws_image->constants, at) || at == &WS_WRAP(__libc_single_threaded) ||
	       at == &error_number;
}

/* The inserted code calls this with its registers saved, and gets @at back. */
void *WS_WRAP(wsbench_instruction)(void *at, u32 code, const void *site)
{
	const enum ws_effect effect = code % 256;

	if (!ws_observer)
		return at;
	if (effect == WS_READS_THREAD_POINTER)
		return at + ws_thread_locals_shift();
	if (effect == WS_FENCES)
		ws_notify(fence, (int)code / 256, site);
	else if (effect == WS_PAUSES)
		ws_notify(pause);
	else
		ws_observer->instruction(&(struct ws_touch){ at, code / 256, WS_NOT_ATOMIC, site },
					 effect);
	return at;
}

void WS_WRAP(__sanitizer_cov_trace_pc)(void)
{
	ws_notify(block, WS_SITE);
}

void WS_WRAP(__tsan_func_entry)(void)
{
	ws_notify(enter);
}

void WS_WRAP(__tsan_func_exit)(void)
{
	ws_notify(leave);
}

/* Old C ends a struct with an array of one item, or none, and allocates more. */
void WS_WRAP(__ubsan_handle_out_of_bounds)(const struct bounds_data *data, long index)
{
	const char *type = data->array->name;

	if (!strstr(type, "[0]") && !strstr(type, "[1]"))
		ws_notify(out_of_bounds, index, WS_SITE);
}

/* No destructor of a file-scope or thread-local variable runs, since no thread or run exits. */
static int do_nothing(void)
{
	return 0;
}

#define DO_NOTHING(name) int WS_WRAP(name)(void) __attribute__((alias("do_nothing")))

DO_NOTHING(__tsan_init);
DO_NOTHING(__tsan_atomic_signal_fence);
DO_NOTHING(__cxa_atexit);
DO_NOTHING(__cxa_thread_atexit);
DO_NOTHING(atexit);

/* custom/instrument.c calls these in place of the code that would abort, or throw. */
void WS_WRAP(wsbench_abort)(void)
{
	ws_notify(abort, WS_SITE);
	abort();
}

void WS_WRAP(wsbench_throw)(void)
{
	ws_refuse_unseen(WS_SITE, "throws an exception");
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */
