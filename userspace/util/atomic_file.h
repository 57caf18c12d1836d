/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every output is opened through this. A file takes its name only once it is complete, so a
 * failure never harms an old file of that name. Writing to an input is refused.
 */
#ifndef WS_ATOMIC_FILE_H
#define WS_ATOMIC_FILE_H

#include "util/destination.h"

struct ws_atomic_file {
	FILE *out;
	struct ws_destination to;
	char *scratch; /* NULL for a descriptor, a device or a pipe, which is simply written */
	bool derived; /* set this if it holds no measurement; only an earlier result is kept */
};

/* "-" is standard output. @path must outlive @output. The umask and an old file limit @mode. */
int ws_atomic_file_open(struct ws_atomic_file *output, const char *path, mode_t mode);

/* After a successful open, call exactly one of these. */
int ws_atomic_file_commit(struct ws_atomic_file *output);
void ws_atomic_file_discard(struct ws_atomic_file *output);

/*
 * Give the file at @path the first free name of PATH.old, PATH.old.1 and so on, unless it is
 * missing or empty. The caller may then replace or remove @path. False, with errno set, if not.
 */
bool __must_check ws_keep_old(const char *path);

#endif
