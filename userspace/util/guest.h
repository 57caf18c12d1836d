/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tool inside a guest of scripts/vm that can reach the host's files, which lie under /host.
 * Such a guest's own folder, /work, stands for the folder in which scripts/vm was started.
 */
#ifndef WS_GUEST_H
#define WS_GUEST_H

#define WS_HOST_ROOT "/host"

/* The name that the guest's @path has on the host, as a new string. NULL outside such a guest. */
char *ws_guest_host_name(const char *path);

/*
 * Return, as a new string, where to write the output @path so that it outlives the guest. That is
 * the host's file of that name, and @path becomes a link to it. It is @path itself outside such a
 * guest, for a device or a pipe, and if the host has no such folder.
 */
char *ws_guest_output(const char *path);

#endif
