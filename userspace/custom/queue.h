/* SPDX-License-Identifier: GPL-2.0 */
/* The users' own queues that this command knows. Each is a further row of ws_designs[]. */
#ifndef WS_CUSTOM_QUEUE_H
#define WS_CUSTOM_QUEUE_H

#include "custom/source.h"
#include "queues/designs.h"

#define WS_QUEUE_NAME_SIZE 40

struct ws_custom_queue {
	struct ws_design design;
	char name[WS_QUEUE_NAME_SIZE];
	struct ws_queue_source source; /* if only the module has this queue, just its hash is set */
};

/*
 * Add the queue in the file @path, which is compiled with @flags, and give its number as a design.
 * Nothing is compiled yet.
 */
int ws_custom_add(const char *path, const char *flags, u64 *design);

/* Add the queues that the module has, from the text of its file "custom". Call this first. */
void ws_custom_add_listed(char *lines);

/* The queue that is design number @design, or NULL if that is built in or unused. */
const struct ws_custom_queue *ws_custom_queue(u64 design);

/*
 * The queue with this @hash, or NULL. Of several, one that is called @name is preferred. If another
 * file has that name, the two exchange names, so that the order of the files does not matter. With
 * @file_only, the hash is that of the queue's main file.
 */
const struct ws_custom_queue *ws_custom_find(const char *hash, const char *name, bool file_only);

/* Whether any queue has come from a file. */
bool ws_custom_has_files(void);

#endif
