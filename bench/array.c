// SPDX-License-Identifier: GPL-2.0
/* The floor for pushpop: a plain array stack with bounds checks and its index in memory. */
#include <err.h>
#include <stdlib.h>

#include "bench.h"

#define WS_ARRAY_BURST 256
#define WS_ARRAY_SLOTS 1024

struct ws_array {
	u64 tasks;
	u64 ns;
	u64 length;
	u64 slot[WS_ARRAY_SLOTS];
};

static __always_inline bool ws_array_push(struct ws_array *array, u64 task)
{
	const u64 length = array->length;

	if (unlikely(length == WS_ARRAY_SLOTS))
		return false;
	array->slot[length] = task;
	array->length = length + 1;
	return true;
}

static __always_inline bool ws_array_pop(struct ws_array *array, u64 *task)
{
	if (unlikely(!array->length))
		return false;
	array->length--;
	*task = READ_ONCE(array->slot[array->length]);
	return true;
}

static void ws_array_main(void *argument)
{
	struct ws_array *array = argument;
	const u64 start = ws_now_ns();
	u64 left = array->tasks, items = 0, task;

	while (left) {
		const u64 end = left - min_t(u64, left, WS_ARRAY_BURST);

		do {
			if (!ws_array_push(array, left))
				abort();
			barrier();
		} while (--left != end);
		while (ws_array_pop(array, &task)) {
			items++;
			barrier();
		}
	}
	array->ns = ws_now_ns() - start;
	if (items != array->tasks)
		abort();
}

void ws_run_array(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	static struct ws_array array;
	struct ws_thread *thread;

	if (!ws_parse_count(ws_span_of(entrant->words), &array.tasks) ||
	    ws_thread_start(&thread, ws_array_main, &array, ws_bench.topology.cpus[0].cpu, "array"))
		errx(1, "cannot start the array stack");
	ws_thread_join(thread);
	lap->ns = (double)array.ns / (2 * array.tasks);
}
