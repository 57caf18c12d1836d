/* SPDX-License-Identifier: GPL-2.0 */
/* Running in a child process, so that a queue that crashes or hangs takes only its run with it. */
#ifndef WS_ISOLATE_H
#define WS_ISOLATE_H

#include "backend/backend.h"

/*
 * Do what ws_backend_run() and then ws_backend_describe_run() do. The backend must not be the
 * module. If the child crashes or hangs, this says so and returns WS_EXIT_FAILED.
 */
int ws_backend_run_isolated(struct ws_backend *backend, const struct ws_config *config,
			    struct ws_record **record, json_t **description);

#endif
