/* SPDX-License-Identifier: GPL-2.0 */
/* Where the shared fields of queues lie in memory: the meaning of pad and pad_scope. */
#ifndef WS_LAYOUT_H
#define WS_LAYOUT_H

#include "queues/queue.h"

/* Lays queues out one after another. If @base is NULL, it only works out their @size. */
struct ws_layout {
	void *base;
	size_t size;
	u32 between_queues; /* alignments, in bytes */
	u32 between_writers;
};

void ws_layout_init(struct ws_layout *layout, void *base, u32 pad, bool pad_fields);

/* Point @queue at its fields, and at the head of an overflow list if @spills. */
void ws_layout_add(struct ws_layout *layout, struct ws_queue *queue, const struct ws_design *design,
		   bool spills);

/* The head of an overflow list, as a field. */
extern const struct ws_field ws_sealed_field;

#endif
