/* SPDX-License-Identifier: GPL-2.0 */
/* Ctrl-C, as a request to stop the run and keep what it has. */
#ifndef WS_INTERRUPT_H
#define WS_INTERRUPT_H

#include <poll.h>
#include <signal.h>

#include "base/platform.h"

/*
 * From here on, SIGINT, SIGTERM and SIGHUP only set a flag and end a blocking
 * call with EINTR. ws_backend_arm() calls this.
 */
void ws_catch_interrupts(void);

bool ws_interrupted(void);

/* Block those signals in this thread and any that it starts. @mask gets the old mask. */
void ws_block_interrupts(sigset_t *mask);

/*
 * Sleep until @fd is readable, a signal comes or @timeout_ns have passed. With @heed, return
 * false if there has been an interrupt. One that came just before the call is not missed,
 * and prevents the sleep.
 */
bool ws_sleep_on(int fd, u64 timeout_ns, bool heed);

/* The same, until any of @files is ready. */
bool ws_sleep_on_any(struct pollfd *files, nfds_t count, u64 timeout_ns, bool heed);

#endif
