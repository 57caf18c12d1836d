/* SPDX-License-Identifier: GPL-2.0 */
/* The part of wsbench's own source that the tool carries, to compile a user's queue with. */
#ifndef WS_SOURCES_H
#define WS_SOURCES_H

struct ws_source {
	const char *path; /* from the top of the tree */
	const char *text;
};

/* It ends with a NULL path. */
extern const struct ws_source ws_sources[];

#endif
