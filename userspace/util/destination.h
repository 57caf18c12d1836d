/* SPDX-License-Identifier: GPL-2.0 */
/* What the name of an output leads to, and whether it may be written. */
#ifndef WS_DESTINATION_H
#define WS_DESTINATION_H

#include <limits.h>

#include "util/input.h"

enum ws_destination_kind {
	WS_TO_FILE,	  /* a regular file, or none yet: it is replaced whole */
	WS_TO_DESCRIPTOR, /* "-", /dev/stdout, /dev/fd/N or a link to one */
	WS_TO_STREAM,	  /* a device, a pipe or another process's open file: it is appended to */
};

struct ws_destination {
	const char *name;    /* as the user gave it */
	char path[PATH_MAX]; /* after following links */
	enum ws_destination_kind kind;
	int fd;	   /* for WS_TO_DESCRIPTOR */
	int error; /* why there is no such file, or 0 */
	struct stat old;
};

/* Find what @name leads to, without changing anything. @name must outlive @to. */
void ws_destination_find(struct ws_destination *to, const char *name);

/* Refuse to harm one of the command's inputs. */
int ws_destination_spare_inputs(const struct ws_destination *to);

/* Refuse to harm an input, and also refuse a destination that cannot be written. */
int ws_destination_check(const struct ws_destination *to);

/* @mode, less the permissions that an old file lacks. */
static inline mode_t ws_destination_mode(const struct ws_destination *to, mode_t mode)
{
	return to->error ? mode : mode & to->old.st_mode;
}

#endif
