/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one way to open an output. A file takes its name only once it is whole, so
 * that no failure harms an old one. An input of the command is refused.
 */
#ifndef WS_ATOMIC_FILE_H
#define WS_ATOMIC_FILE_H

#include "util/destination.h"

struct ws_draft {
	FILE *out;
	struct ws_destination to;
	char *scratch; /* NULL for a descriptor, a device or a pipe, which is simply written */
	bool keep_old; /* move an old file to FILE.old; this is also done after Ctrl-C */
};

/* "-" is standard output. @path must outlive @draft. The umask and an old file limit @mode. */
int ws_draft_open(struct ws_draft *draft, const char *path, mode_t mode);

/* After a good open, call one of these. */
int ws_draft_keep(struct ws_draft *draft);
void ws_draft_drop(struct ws_draft *draft);

#endif
