/* SPDX-License-Identifier: GPL-2.0 */
/* One queue of wsbench's design bwos, for the C++ harness. Link-time optimization inlines these. */
#ifndef WS_BLOCKS_QUEUE_H
#define WS_BLOCKS_QUEUE_H

#include <stdbool.h>
#include <stdint.h>

void ws_blocks_init(void);
bool ws_blocks_push(uint64_t task);
bool ws_blocks_pop(void);
bool ws_blocks_steal(void);

#endif
