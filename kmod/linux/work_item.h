/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Work items, and a cache of free ones for each CPU, after Bonwick and Adams's magazines.
 *
 *   cache: loaded -> item -> item      depot -> magazine -> magazine
 *          spare  -> a full magazine
 *
 * A CPU takes the depot's lock at most once for each magazine of items, and only if it frees more
 * than it queues, or fewer. New items are cut from the run's segments. So they count against its
 * memory limit, and come from the same reserve as the other designs' tasks do.
 */
#ifndef WS_WORK_ITEM_H
#define WS_WORK_ITEM_H

#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include "queues/designs.h"

struct ws_seat;

struct ws_item {
	struct work_struct work;
	union {
		struct ws_seat *seat;	    /* in a per-CPU workqueue: that of its CPU */
		struct ws_workqueue *queue; /* in an unbound one */
	};
	union {
		u64 word[WS_ITEM_WORDS];
		struct {
			struct ws_item *next;	       /* in its magazine */
			struct ws_item *next_magazine; /* in the depot */
		};
	};
} __aligned(WS_ITEM_BYTES);

/* A magazine holds as many items as a segment does, after its header. */
#define WS_MAGAZINE_ITEMS ((sizeof(struct ws_segment) - WS_ITEM_BYTES) / sizeof(struct ws_item))

struct ws_item_depot {
	spinlock_t lock; /* guards @full */
	struct ws_item *full;
};

/* Only one thread at a time may use a cache. */
struct ws_item_cache {
	struct ws_item *loaded;
	u32 nr_loaded;
	struct ws_item *spare;
	struct ws_item_depot *depot;
	struct ws_segment_cache *segments;
};

/* Load a full magazine into an empty cache. This may sleep. After false, the run has stopped. */
bool __must_check ws_item_cache_reload(struct ws_item_cache *cache);

/* Set the full loaded magazine aside. */
void ws_item_cache_unload(struct ws_item_cache *cache);

static inline struct ws_item *__must_check ws_item_get(struct ws_item_cache *cache)
{
	struct ws_item *item;

	if (unlikely(!cache->nr_loaded) && !ws_item_cache_reload(cache))
		return NULL;
	item = cache->loaded;
	cache->loaded = item->next;
	cache->nr_loaded--;
	return item;
}

static inline void ws_item_put(struct ws_item_cache *cache, struct ws_item *item)
{
	if (unlikely(cache->nr_loaded == WS_MAGAZINE_ITEMS))
		ws_item_cache_unload(cache);
	item->next = cache->loaded;
	cache->loaded = item;
	cache->nr_loaded++;
}

#endif
