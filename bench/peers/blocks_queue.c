// SPDX-License-Identifier: GPL-2.0
/* Lays out one queue of the design bwos without the engine, which C++ cannot include. */
#include "blocks_queue.h"

#include "queues/bwos.h"

#define WS_BLOCKS_SLOTS 1024

struct ws_blocks_memory {
	u64 slots[WS_BLOCKS_SLOTS] __aligned(WS_ALIGN);
	u64 table[WS_BWOS_BLOCKS * WS_BWOS_BLOCK_WORDS] __aligned(WS_ALIGN);

	u64 bottom __aligned(WS_ALIGN);
	u64 floor;

	u64 oldest __aligned(WS_ALIGN);
	struct ws_cursor cursor __aligned(WS_ALIGN);
};

static struct ws_blocks_memory ws_blocks;

static const struct ws_queue ws_blocks_queue = {
	.slots = ws_blocks.slots,
	.mask = WS_BLOCKS_SLOTS - 1,
	.words = 1,
	.field = { [WS_BWOS_BOTTOM] = &ws_blocks.bottom,
		   [WS_BWOS_FLOOR] = &ws_blocks.floor,
		   [WS_BWOS_OLDEST] = &ws_blocks.oldest,
		   [WS_BWOS_TABLE] = ws_blocks.table },
};

void ws_blocks_init(void)
{
	ws_bwos_design.init(&ws_blocks_queue, 0);
	ws_bwos_loop_open(&ws_blocks.cursor, &ws_blocks_queue);
}

bool ws_blocks_push(uint64_t task)
{
	return ws_bwos_loop_push(&ws_blocks.cursor, &(struct ws_task){ { task } }, 1);
}

bool ws_blocks_pop(void)
{
	struct ws_task task;

	return ws_bwos_loop_pop(&ws_blocks.cursor, &task, 1, NULL) != WS_POP_EMPTY;
}

bool ws_blocks_steal(void)
{
	struct ws_steal_result stolen;

	return ws_bwos_design.steal(&ws_blocks_queue, NULL, &stolen) == WS_STEAL_SUCCESS;
}
