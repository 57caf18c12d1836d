/* SPDX-License-Identifier: GPL-2.0 */
/* Where a run's shared fields lie in memory, and which of them meet on a cache line. */
#ifndef WS_MAP_H
#define WS_MAP_H

#include "backend/backend.h"

/* More fields than the largest run has. */
#define WS_MAX_PLACES (1 << 18)

/*
 * @places own their strings. Once settled, they are sorted by address and do not
 * overlap. @line_bytes is a power of two, and the caller's to set.
 */
struct ws_map {
	struct ws_region *places;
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

/* Each fills an empty @map and settles it. Free it whatever they return. */
int ws_map_take(struct ws_map *map, struct ws_backend *backend);
int ws_map_read(struct ws_map *map, FILE *in, const char *name);
void ws_map_free(struct ws_map *map);

/* In the form of the module's file, and like it only for its owner's eyes. */
int ws_map_save(const struct ws_map *map, const char *path);

/* The field that holds @address, or NULL. */
const struct ws_region *ws_map_find(const struct ws_map *map, u64 address);

/* The line that holds @address. It may have no fields. */
struct ws_line ws_map_line(const struct ws_map *map, u64 address);

/* The owner of one queue is not the owner of another, and likewise its thieves. */
bool ws_same_writer(const struct ws_region *a, const struct ws_region *b);

/* Whether @line has fields of more than one writer. */
bool ws_line_mixed(struct ws_line line);

/* Draw each line, and return how many are mixed. */
size_t ws_map_draw(const struct ws_map *map, FILE *out);

/* Copy @in to @out, with a comment on each line that has an address of ours. */
int ws_map_label(const struct ws_map *map, FILE *in, const char *name, FILE *out);

#endif
