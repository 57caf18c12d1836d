/* SPDX-License-Identifier: GPL-2.0 */
/* The part of wsbench's own source that the tool carries, to compile a user's queue with. */
#ifndef WS_CARRIED_H
#define WS_CARRIED_H

struct ws_carried_file {
	const char *path; /* from the top of the tree */
	const char *text;
};

/* It ends with a NULL path. */
extern const struct ws_carried_file ws_carried[];

/* The text of the file whose path is the end of @path, or NULL. */
const char *ws_carried_text(const char *path);

#endif
