/* SPDX-License-Identifier: GPL-2.0 */
/* What each backend supplies. */
#ifndef WS_BACKEND_OPS_H
#define WS_BACKEND_OPS_H

#include "backend/backend.h"

/* Each operation does what the function of the same name in backend.h does. */
struct ws_backend_ops {
	const char *name;

	/*
	 * Set @backend->ops, ->state and ->topology. If @request names no backend and the
	 * module is not loaded, the kernel backend succeeds without setting them.
	 */
	int (*open)(struct ws_backend *backend, const struct ws_backend_request *request);

	/* Hand @backend->graph to whatever executes the runs. This may be NULL. */
	int (*send_graph)(struct ws_backend *backend);

	/* Make a user's own queue ready for the resolved @config, and set @backend->custom. */
	int (*prepare)(struct ws_backend *backend, const struct ws_config *config);

	/* The caller has resolved @config, and has waited for the last run to end. */
	int (*arm)(struct ws_backend *backend, const struct ws_config *config);
	int (*start)(struct ws_backend *backend);
	void (*stop)(struct ws_backend *backend);

	/* Called at least once in each WS_WATCH_PERIOD_NS of a wait. May be NULL. */
	void (*watch)(struct ws_backend *backend);

	/* If this returns false, the backend must call ws_backend_wake() once the run is done. */
	bool (*done)(struct ws_backend *backend);

	int (*record)(struct ws_backend *backend, struct ws_record **record);

	/* This may be NULL. */
	void (*describe_run)(struct ws_backend *backend, json_t *run);

	/* Add each shared field to @map. */
	int (*layout)(struct ws_backend *backend, struct ws_map *map);

	/* The caller then frees @backend->state. */
	void (*close)(struct ws_backend *backend);
};

extern const struct ws_backend_ops ws_kernel_ops;
extern const struct ws_backend_ops ws_user_ops;
extern const struct ws_backend_ops ws_hosted_user_ops; /* ws_user_ops in the hosted kernel */
extern const struct ws_backend_ops ws_simulator_ops;

/* End a ws_backend_sleep(). Any thread may call this. */
void ws_backend_wake(void *backend);

/* Sleep until woken, or for at most @timeout_ns. Ctrl-C stops the run. */
void ws_backend_sleep(struct ws_backend *backend, u64 timeout_ns);

/* hosted_user.c: what the user backend in the hosted kernel asks its host to run. */
struct ws_run_request {
	struct ws_config config; /* resolved, with the guest's numbers for CPUs */
	u64 graph_hash;		 /* names the graph's file, or is 0 */
};

/*
 * isolate.c:
 * Running in a child process, so that a queue that crashes or hangs takes only its run with it.
 */

/*
 * Do what ws_backend_run() and then ws_backend_describe_run() do. The backend must not be the
 * module. If the child crashes or hangs, this says so and returns WS_EXIT_FAILED. The caller
 * drops *@description in any case.
 */
int ws_backend_run_isolated(struct ws_backend *backend, const struct ws_config *config,
			    struct ws_record **record, json_t **description);

#endif
