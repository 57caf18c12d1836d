// SPDX-License-Identifier: GPL-2.0
/* Open addressing with linear probing, in a table that is at most half full. */
#include "util/id_map.h"

#include "base/random.h"
#include "util/message.h"

#define FIRST_CAPACITY 64

static struct ws_id_entry *find(const struct ws_id_map *map, u64 id)
{
	size_t at = ws_mix(id) & (map->capacity - 1);

	while (map->entries[at].value && map->entries[at].id != id)
		at = (at + 1) & (map->capacity - 1);
	return &map->entries[at];
}

u64 ws_id_map_get(const struct ws_id_map *map, u64 id)
{
	return map->capacity ? find(map, id)->value : 0;
}

static void grow(struct ws_id_map *map)
{
	const struct ws_id_map old = *map;

	map->capacity = max_t(size_t, 2 * old.capacity, FIRST_CAPACITY);
	map->entries = ws_need(calloc(map->capacity, sizeof(*map->entries)));
	for (size_t i = 0; i < old.capacity; i++) {
		if (old.entries[i].value)
			*find(map, old.entries[i].id) = old.entries[i];
	}
	free(old.entries);
}

void ws_id_map_set(struct ws_id_map *map, u64 id, u64 value)
{
	struct ws_id_entry *entry;

	if (2 * map->count >= map->capacity)
		grow(map);
	entry = find(map, id);
	map->count += !entry->value;
	*entry = (struct ws_id_entry){ id, value };
}

void ws_id_map_free(struct ws_id_map *map)
{
	free(map->entries);
	*map = (struct ws_id_map){};
}
