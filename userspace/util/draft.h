/* SPDX-License-Identifier: GPL-2.0 */
/* An output file that takes its name only once it is whole, so that no failure harms an old one. */
#ifndef WS_DRAFT_H
#define WS_DRAFT_H

#include <sys/types.h>

#include "util/message.h"

struct ws_draft {
	FILE *out;
	char *path;
	char *scratch; /* NULL for standard output, a device or a pipe, which is simply written */
};

/* "-" is standard output. @mode is cut by the umask, and by an old file's. */
int ws_draft_open(struct ws_draft *draft, const char *path, mode_t mode);

/* After a good open, call one of these. */
int ws_draft_keep(struct ws_draft *draft);
void ws_draft_drop(struct ws_draft *draft);

#endif
