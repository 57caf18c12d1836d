/* SPDX-License-Identifier: GPL-2.0 */
/* Ctrl-C, as a request to stop the run and keep what it has. */
#ifndef WS_INTERRUPT_H
#define WS_INTERRUPT_H

#include <stdbool.h>

/*
 * From here on, SIGINT, SIGTERM and SIGHUP only set a flag and end a blocking
 * call with EINTR. ws_backend_arm() calls this.
 */
void ws_catch_interrupts(void);

bool ws_interrupted(void);

#endif
