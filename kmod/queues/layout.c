// SPDX-License-Identifier: GPL-2.0
/* Assigns addresses to the shared fields of queues. */
#include "queues/queue.h"

const struct ws_field ws_sealed_field = { "overflow", "thieves", 1 };

void ws_layout_init(struct ws_layout *layout, void *base, u32 pad, bool pad_fields)
{
	layout->base = base;
	layout->size = 0;
	layout->between_queues = max_t(u32, pad, sizeof(u64));
	layout->between_writers = pad_fields ? layout->between_queues : sizeof(u64);
}

static u64 *ws_layout_field(struct ws_layout *layout, const struct ws_field *field,
			    const struct ws_field *previous)
{
	size_t offset = layout->size;

	if (previous && strcmp(field->writer, previous->writer) != 0)
		offset = ALIGN(offset, layout->between_writers);
	if (field->align)
		offset = ALIGN(offset, field->align);
	layout->size = offset + field->words * sizeof(u64);
	return layout->base ? (u64 *)layout->base + offset / sizeof(u64) : NULL;
}

void ws_layout_add(struct ws_layout *layout, struct ws_queue *queue, const struct ws_design *design,
		   bool spills)
{
	const struct ws_field *previous = NULL;

	for (u32 i = 0; i < design->nr_fields; i++) {
		queue->field[i] = ws_layout_field(layout, &design->fields[i], previous);
		previous = &design->fields[i];
	}
	if (spills)
		queue->sealed = ws_layout_field(layout, &ws_sealed_field, previous);
	layout->size = ALIGN(layout->size, layout->between_queues);
}
