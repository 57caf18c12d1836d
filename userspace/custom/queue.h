/* SPDX-License-Identifier: GPL-2.0 */
/* The users' own queues that this command knows. Each is a further row of ws_designs[]. */
#ifndef WS_CUSTOM_QUEUE_H
#define WS_CUSTOM_QUEUE_H

#include "queues/designs.h"
#include "util/message.h"

#define WS_MAX_QUEUE_BYTES (1 << 20)
#define WS_QUEUE_NAME_SIZE 40
#define WS_QUEUE_HASH_DIGITS 64

struct ws_custom_queue {
	struct ws_design design;
	char name[WS_QUEUE_NAME_SIZE];
	char hash[WS_QUEUE_HASH_DIGITS + 1]; /* the file's SHA-256 */

	/* The file is read once, so editing it cannot change an experiment that is under way. */
	const char *path; /* NULL if only the module has this queue */
	char *text;
};

/* Add the queue in the file @path, and give its number as a design. Nothing is compiled yet. */
int ws_custom_add(const char *path, u64 *design);

/* Add the queues that the module has, from the text of its file "custom". Call this first. */
void ws_custom_add_listed(char *lines);

/* The queue that is design number @design, or NULL if that is built in or unused. */
const struct ws_custom_queue *ws_custom_queue(u64 design);

/*
 * The queue with this @hash, or NULL. Of several, one that is called @name is preferred. If another
 * file has that name, the two exchange names, so that the order of the files does not matter.
 */
const struct ws_custom_queue *ws_custom_find(const char *hash, const char *name);

/* Whether any queue has come from a file. */
bool ws_custom_has_files(void);

#endif
