// SPDX-License-Identifier: GPL-2.0
/*
 * <wsbench/split.h> as a program would embed it, in the same harness as every peer. The floor for
 * pushpop is here too: a plain array stack with bounds checks and its index in memory.
 */
#include <wsbench/split.h>

#include "peer.hpp"

#define WS_SLOTS 1024

struct ws_array {
	uint64_t length = 0;
	uint64_t slots[WS_SLOTS];

	void push(uint64_t task)
	{
		const uint64_t at = length;

		if (at == WS_SLOTS)
			abort();
		slots[at] = task;
		length = at + 1;
	}

	bool pop()
	{
		if (!length)
			return false;
		(void)*(volatile uint64_t *)&slots[--length];
		return true;
	}

	bool steal()
	{
		abort();
	}
};

struct ws_ring {
	ws_split queue;
	alignas(128) ws_split_word slots[WS_SLOTS];

	ws_ring()
	{
		ws_split_init(&queue, slots, WS_SLOTS, sizeof(uint64_t), WS_SPLIT_RESCUE_NS);
	}

	void push(uint64_t task)
	{
		if (!ws_split_push(&queue, &task, sizeof(task)))
			abort();
	}

	bool pop()
	{
		uint64_t task;

		return ws_split_pop(&queue, &task, sizeof(task));
	}

	bool steal()
	{
		uint64_t task;

		return ws_split_steal(&queue, &task, sizeof(task));
	}
};

struct ws_cursor {
	ws_split_cursor cursor;

	void push(uint64_t task)
	{
		if (!ws_split_cursor_push(&cursor, &task, sizeof(task)))
			abort();
	}

	bool pop()
	{
		uint64_t task;

		return ws_split_cursor_pop(&cursor, &task, sizeof(task));
	}
};

template <class Ring> struct ws_with_cursor : Ring {
	ws_cursor owner()
	{
		ws_cursor handle;

		ws_split_open(&handle.cursor, &this->queue);
		return handle;
	}
};

/* The thief pops the rest of each batch from its own queue, as a worker would. */
struct ws_batches : ws_ring {
	ws_ring own;

	uint64_t steal()
	{
		uint64_t task, taken = 1;

		if (!ws_split_steal_half(&queue, &own.queue, &task, sizeof(task)))
			return 0;
		while (own.pop())
			taken++;
		return taken;
	}
};

int main(int argc, char **argv)
{
	return ws_peer_main(argc, argv,
			    { { "alone", "array-stack", ws_pushpop<ws_array> },
			      { "alone", "header", ws_pushpop<ws_ring> },
			      { "alone", "cursor", ws_pushpop<ws_with_cursor<ws_ring>> },
			      { "thief", "cursor", ws_pushpop<ws_with_cursor<ws_batches>> },
			      { "thief", "header", ws_pushpop<ws_batches> },
			      { "thief", "header-steal-one", ws_pushpop<ws_ring> } });
}
