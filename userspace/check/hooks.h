/* SPDX-License-Identifier: GPL-2.0 */
/* The checker, as the observer of a queue. */
#ifndef WS_CHECK_HOOKS_H
#define WS_CHECK_HOOKS_H

#include "observe/observer.h"

extern const struct ws_observer ws_check_observer;

/* Finish the caller's last plain access. Call this when a call on the queue returns. */
void ws_hooks_flush(void);

/* Undo any such access, after an execution that a fault cut short. */
void ws_hooks_reset(void);

#endif
