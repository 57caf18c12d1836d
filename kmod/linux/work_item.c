// SPDX-License-Identifier: GPL-2.0
/* The slow paths of the caches of work items. work_item.h describes them. */
#include "work_item.h"

static struct ws_item *take_from_depot(struct ws_item_depot *depot)
{
	struct ws_item *magazine;

	if (!READ_ONCE(depot->full))
		return NULL;
	spin_lock(&depot->lock);
	magazine = depot->full;
	if (magazine)
		WRITE_ONCE(depot->full, magazine->next_magazine);
	spin_unlock(&depot->lock);
	return magazine;
}

/* Make a magazine of @segment, which may be NULL. */
static struct ws_item *cut_up(struct ws_segment *segment)
{
	struct ws_item *items;

	if (!segment)
		return NULL;
	items = (void *)segment + WS_ITEM_BYTES;
	for (u32 i = 0; i + 1 < WS_MAGAZINE_ITEMS; i++)
		items[i].next = &items[i + 1];
	return items;
}

bool ws_item_cache_reload(struct ws_item_cache *cache)
{
	cache->loaded = cache->spare ?: take_from_depot(cache->depot);
	cache->spare = NULL;
	if (!cache->loaded)
		cache->loaded = cut_up(ws_segment_cache_get(cache->segments));
	if (cache->loaded)
		cache->nr_loaded = WS_MAGAZINE_ITEMS;
	return cache->loaded;
}

void ws_item_cache_unload(struct ws_item_cache *cache)
{
	struct ws_item_depot *depot = cache->depot;

	if (cache->spare) {
		spin_lock(&depot->lock);
		cache->spare->next_magazine = depot->full;
		WRITE_ONCE(depot->full, cache->spare);
		spin_unlock(&depot->lock);
	}
	cache->spare = cache->loaded;
	cache->nr_loaded = 0;
}
