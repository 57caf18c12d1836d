// SPDX-License-Identifier: GPL-2.0
/* The user backend: the engine on this process's threads, within the CPUs that it may use. */
#include "backend/ops.h"
#include "machine/machine.h"
#include "util/interrupt.h"

/* The backend's state is its last run, or NULL. */

static void pass_window(void *context, bool open)
{
	const struct ws_backend *backend = context;

	if (backend->window)
		backend->window(backend->context, open);
}

static bool user_done(struct ws_backend *backend)
{
	return !backend->state || ws_run_state(backend->state) == WS_STATE_DONE;
}

static int user_arm(struct ws_backend *backend, const struct ws_config *config)
{
	const struct ws_host host = {
		.topology = &backend->topology,
		.graph = backend->graph,
		.window = pass_window,
		.changed = ws_backend_wake,
		.context = backend,
	};
	struct ws_error error;
	struct ws_run *run;
	sigset_t mask;
	int err;

	ws_run_destroy(backend->state);
	backend->state = NULL;

	/* The run's threads inherit the mask, which leaves Ctrl-C to this one. */
	ws_block_interrupts(&mask);
	err = ws_run_create(&run, config, &host, &error);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	if (err)
		return ws_complain(WS_EXIT_UNABLE, "%s", error.text);

	backend->state = run;
	while (!ws_run_ready(run) && !user_done(backend))
		ws_backend_sleep(backend, WS_FOREVER);
	return WS_EXIT_OK;
}

static int user_start(struct ws_backend *backend)
{
	ws_run_start(backend->state);
	return WS_EXIT_OK;
}

static void user_stop(struct ws_backend *backend)
{
	if (backend->state)
		ws_run_stop(backend->state,
			    ws_interrupted() ? "interrupted" : "stopped on request");
}

static int user_record(struct ws_backend *backend, struct ws_record **record)
{
	if (backend->state)
		*record = ws_need(ws_run_record(backend->state, true));
	return WS_EXIT_OK;
}

static int user_layout(struct ws_backend *backend, void (*visit)(void *, const struct ws_place *),
		       void *context)
{
	if (backend->state)
		ws_run_layout(backend->state, visit, context);
	return WS_EXIT_OK;
}

static void user_close(struct ws_backend *backend)
{
	ws_run_destroy(backend->state);
}

static const struct ws_backend_ops user_ops = {
	.name = "user",
	.arm = user_arm,
	.start = user_start,
	.stop = user_stop,
	.done = user_done,
	.record = user_record,
	.layout = user_layout,
	.close = user_close,
};

int ws_user_open(struct ws_backend *backend)
{
	backend->ops = &user_ops;
	return ws_machine_topology(&backend->topology, true);
}
