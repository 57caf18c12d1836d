// SPDX-License-Identifier: GPL-2.0
/*
 * The user backend in the hosted kernel. That kernel runs only one thread of a process at a time,
 * so the tool on the host makes each run, on the CPUs that the kernel is pinned to.
 */
#include <fcntl.h>

#include "backend/ops.h"
#include "machine/machine.h"
#include "util/exchange.h"
#include "util/file.h"

struct hosted_user {
	struct ws_run_request request;
	struct ws_letter *reply; /* NULL until the run is done */
	bool pending;
};

static int hosted_send_graph(struct ws_backend *backend)
{
	struct hosted_user *state = backend->state;
	char *path __free(free) = ws_sprintf(WS_EXCHANGE_GRAPH, WS_EXCHANGE, backend->graph->hash);
	const int fd __free(close) = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	if (fd < 0 || !ws_write_all(fd, backend->graph, backend->graph->bytes))
		return ws_complain(WS_EXIT_UNABLE, "cannot hand the graph to the host: %m");
	state->request.graph_hash = backend->graph->hash;
	return WS_EXIT_OK;
}

static int only_on_host(const char *what)
{
	return ws_complain(WS_EXIT_UNABLE, "%s on user threads: run that outside the hosted kernel",
			   what);
}

static int hosted_prepare(struct ws_backend *backend, const struct ws_config *config)
{
	return only_on_host("a queue of your own");
}

static int hosted_arm(struct ws_backend *backend, const struct ws_config *config)
{
	struct hosted_user *state = backend->state;

	free(state->reply);
	state->reply = NULL;
	state->request.config = *config;
	state->pending = true;
	return WS_EXIT_OK;
}

/* This returns only when the run is done. */
static int hosted_start(struct ws_backend *backend)
{
	struct hosted_user *state = backend->state;
	const struct ws_span request = { (const char *)&state->request, sizeof(state->request) };

	state->pending = false;
	return ws_ask_host(WS_REQUEST_RUN, request, &state->reply);
}

static void hosted_stop(struct ws_backend *backend)
{
	((struct hosted_user *)backend->state)->pending = false;
}

static bool hosted_done(struct ws_backend *backend)
{
	return !((struct hosted_user *)backend->state)->pending;
}

static int hosted_record(struct ws_backend *backend, struct ws_record **record)
{
	const struct hosted_user *state = backend->state;
	struct ws_error error;

	if (!state->reply)
		return state->pending ? WS_EXIT_OK : ws_complain(WS_EXIT_FAILED, "interrupted");
	if (ws_record_decode(record, state->reply->data, state->reply->size, &error))
		return ws_complain(WS_EXIT_UNABLE, "%s", error.text);
	return WS_EXIT_OK;
}

static int hosted_layout(struct ws_backend *backend, struct ws_map *map)
{
	return only_on_host("a layout");
}

static void hosted_close(struct ws_backend *backend)
{
	free(((struct hosted_user *)backend->state)->reply);
}

static int hosted_open(struct ws_backend *backend, const struct ws_backend_request *request)
{
	backend->ops = &ws_hosted_user_ops;
	backend->state = ws_need(calloc(1, sizeof(struct hosted_user)));
	return ws_machine_topology(&backend->topology, true);
}

const struct ws_backend_ops ws_hosted_user_ops = {
	.name = "user",
	.open = hosted_open,
	.send_graph = hosted_send_graph,
	.prepare = hosted_prepare,
	.arm = hosted_arm,
	.start = hosted_start,
	.stop = hosted_stop,
	.done = hosted_done,
	.record = hosted_record,
	.layout = hosted_layout,
	.close = hosted_close,
};
