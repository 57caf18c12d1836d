/* SPDX-License-Identifier: GPL-2.0 */
/* A hash table from 64-bit ids to 64-bit values. A zeroed map is empty. */
#ifndef WS_ID_MAP_H
#define WS_ID_MAP_H

#include "base/platform.h"

struct ws_id_map {
	struct ws_id_entry {
		u64 id;
		u64 value; /* 0 marks a free entry */
	} * entries;
	size_t capacity;
	size_t count;
};

/* The value of @id, or 0. */
u64 ws_id_map_get(const struct ws_id_map *map, u64 id);

/* @value must not be 0. This exits if memory runs out. */
void ws_id_map_set(struct ws_id_map *map, u64 id, u64 value);

void ws_id_map_free(struct ws_id_map *map);

#endif
