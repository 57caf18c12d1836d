/* SPDX-License-Identifier: GPL-2.0 */
/* Where a run's shared fields lie in memory, and which of them meet on a cache line. */
#ifndef WS_MAP_H
#define WS_MAP_H

#include "report/record.h"
#include "util/message.h"

/* More fields than the largest run has. */
#define WS_MAX_REGIONS (1 << 18)

/*
 * @regions own their strings. Once settled, they are sorted by address and do not
 * overlap. @line_bytes is a power of two, and the caller's to set.
 */
struct ws_map {
	struct ws_region *regions;
	size_t count;
	size_t capacity;
	u64 line_bytes;
};

/* The fields on one line: from @first up to, and without, @end. */
struct ws_line {
	u64 address;
	const struct ws_region *first;
	const struct ws_region *end;
};

/* Add a copy of @region, unless its size is 0. */
void ws_map_add(struct ws_map *map, const struct ws_region *region);

/* Sort the regions. Refuse a map that is empty or has overlaps, calling it @name. */
int ws_map_sort(struct ws_map *map, const char *name);

/* Fill an empty @map from a file, and sort it. Free @map whatever this returns. */
int ws_map_load(struct ws_map *map, const char *path);
void ws_map_free(struct ws_map *map);

/* The field that holds @address, or NULL. */
const struct ws_region *ws_map_find(const struct ws_map *map, u64 address);

/* The line that holds @address. It may have no fields. */
struct ws_line ws_map_line(const struct ws_map *map, u64 address);

/* The owner of one queue is not the owner of another, and likewise its thieves. */
bool ws_same_writer(const struct ws_region *a, const struct ws_region *b);

/* Whether @line has fields of more than one writer. */
bool ws_line_mixed(struct ws_line line);

#endif
