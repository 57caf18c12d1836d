/* SPDX-License-Identifier: GPL-2.0 */
/* The loaded module's last run, whoever started it. */
#ifndef WS_LAST_RUN_H
#define WS_LAST_RUN_H

#include "result/result.h"

/* Make a result of that one run. It is an error if the module has run nothing. */
int ws_read_last_run(struct ws_result **result);

#endif
