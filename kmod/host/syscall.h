/* SPDX-License-Identifier: GPL-2.0 */
/* The system calls of a Linux host, for user threads and for the module in the hosted kernel. */
#ifndef WS_HOST_SYSCALL_H
#define WS_HOST_SYSCALL_H

/* Make a system call of the host, on the calling thread. A failure is a negative errno. */
long ws_host_syscall(long number, long a, long b, long c, long d, long e, long f);

#endif
