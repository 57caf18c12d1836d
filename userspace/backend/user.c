// SPDX-License-Identifier: GPL-2.0
/* The user backend: the engine on this process's threads, within the CPUs that it may use. */
#include "backend/ops.h"
#include "custom/compile.h"
#include "machine/machine.h"
#include "util/exchange.h"
#include "util/process.h"

/*
 * The last run, and the pauses and throttling that the process suffered during it. The
 * engine cannot see those.
 */
struct user_state {
	struct ws_run *run; /* may be NULL */
	struct ws_pause_watch pauses;
	bool has_quota;
	u64 throttles; /* the cgroup's count of throttles when the window opened */
	bool throttled;
};

static struct ws_run *run_of(const struct ws_backend *backend)
{
	return ((struct user_state *)backend->state)->run;
}

static void pass_window(void *context, bool open)
{
	const struct ws_backend *backend = context;
	struct user_state *state = backend->state;

	if (state->has_quota && !open && ws_read_quota("").throttles != state->throttles)
		WRITE_ONCE(state->throttled, true);
	if (backend->window)
		backend->window(backend->context, open);
	if (state->has_quota && open)
		state->throttles = ws_read_quota("").throttles;
}

static bool user_done(struct ws_backend *backend)
{
	return ws_run_state(run_of(backend)) == WS_STATE_DONE;
}

static void forget_run(struct ws_backend *backend)
{
	struct user_state *state = backend->state;

	ws_run_destroy(state->run);
	ws_pause_watch_end(&state->pauses);
	*state = (struct user_state){};
}

static int user_prepare(struct ws_backend *backend, const struct ws_config *config)
{
	return ws_compile_queue(config->deque, config->workload.workload, WS_FOR_THREADS,
				&backend->custom);
}

static int user_arm(struct ws_backend *backend, const struct ws_config *config)
{
	const struct ws_host host = {
		.topology = &backend->topology,
		.graph = backend->graph,
		.design = backend->custom,
		.window = pass_window,
		.changed = ws_backend_wake,
		.context = backend,
	};
	struct user_state *state = backend->state;
	struct ws_error error;
	struct ws_run *run;
	sigset_t mask;
	int err;

	forget_run(backend);
	state->has_quota = ws_read_quota("").cpus > 0;

	/* The run's threads inherit the signal mask, so only this thread receives Ctrl-C. */
	ws_block_interrupts(&mask);
	err = ws_run_create(&run, config, &host, &error);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	if (err)
		return ws_complain(WS_EXIT_UNABLE, "%s", error.text);

	state->run = run;
	while (!ws_run_ready(run) && !user_done(backend))
		ws_backend_sleep(backend, WS_FOREVER);
	return WS_EXIT_OK;
}

static int user_start(struct ws_backend *backend)
{
	struct user_state *state = backend->state;
	const int err = ws_pause_watch_start(&state->pauses);

	if (err)
		return ws_complain(WS_EXIT_UNABLE, "cannot watch for pauses: %s; %s",
				   strerror(-err), "raise the limit on threads or on open files");
	ws_run_start(state->run);
	return WS_EXIT_OK;
}

static void user_stop(struct ws_backend *backend)
{
	ws_run_stop(run_of(backend), ws_interrupted() ? "interrupted" : "stopped on request");
}

static void user_watch(struct ws_backend *backend)
{
	ws_run_watch(run_of(backend));
}

static int user_record(struct ws_backend *backend, struct ws_record **record)
{
	struct user_state *state = backend->state;

	*record = ws_need(ws_run_record(state->run, true));
	if (READ_ONCE(state->throttled))
		(*record)->flags |= WS_RECORD_THROTTLED;
	if ((*record)->state == WS_STATE_DONE && ws_pause_watch_end(&state->pauses))
		(*record)->flags |= WS_RECORD_PAUSED;
	return WS_EXIT_OK;
}

static int user_layout(struct ws_backend *backend, struct ws_map *map)
{
	ws_run_layout(run_of(backend), ws_map_add, map);
	return WS_EXIT_OK;
}

static int user_open(struct ws_backend *backend, const struct ws_backend_request *request)
{
	if (ws_hosted())
		return ws_hosted_user_ops.open(backend, request);
	backend->ops = &ws_user_ops;
	backend->state = ws_need(calloc(1, sizeof(struct user_state)));
	return ws_machine_topology(&backend->topology, true);
}

const struct ws_backend_ops ws_user_ops = {
	.name = "user",
	.open = user_open,
	.prepare = user_prepare,
	.arm = user_arm,
	.start = user_start,
	.stop = user_stop,
	.watch = user_watch,
	.done = user_done,
	.record = user_record,
	.layout = user_layout,
	.close = forget_run,
};
