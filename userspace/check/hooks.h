/* SPDX-License-Identifier: GPL-2.0 */
/* What the rest of the checker needs from the compiler's hooks. */
#ifndef WS_CHECK_HOOKS_H
#define WS_CHECK_HOOKS_H

/* Make the caller's last plain store take effect. Call this when a call on the queue returns. */
void ws_hooks_flush(void);

/* Undo any such store, after an execution that a fault cut short. */
void ws_hooks_reset(void);

#endif
