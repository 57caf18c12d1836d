/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tool inside a guest of scripts/vm --kernel hosted, whose output files go to the host. The
 * host's files lie under /host. The guest's own folder, /work, stands for the folder in which
 * scripts/vm was started.
 */
#ifndef WS_GUEST_H
#define WS_GUEST_H

#include <stdbool.h>

#define WS_HOST_ROOT "/host"

/* Whether this is such a guest: the hosted kernel, or the one in QEMU that stands in for it. */
bool ws_in_guest(void);

/*
 * Return where to write the output @path so that it outlives the guest. That is the host's file of
 * that name, which is copied to @path when the tool exits. It is @path itself outside such a
 * guest, for a device or a pipe, and if the host has no such folder.
 */
const char *ws_guest_output(const char *path);

#endif
