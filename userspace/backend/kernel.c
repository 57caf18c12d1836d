// SPDX-License-Identifier: GPL-2.0
/* The kernel backend: commands go to the module's control file, and records come from debugfs. */
#include <fcntl.h>
#include <pthread.h>

#include "backend/module.h"
#include "backend/ops.h"
#include "custom/queue.h"
#include "machine/machine.h"
#include "util/file.h"
#include "util/process.h"

struct kernel {
	struct ws_claim *claim; /* NULL if we only watch */
	char *run;		/* the module's number for our run */

	/* The module's wait file cannot be polled, so a thread blocks in reading it. */
	pthread_t watcher;
	bool watching;
	bool ended;
	bool window_open;
};

static int kernel_send_graph(struct ws_backend *backend)
{
	const int fd __free(close) = open(WS_SYSFS "/graph", O_WRONLY | O_CLOEXEC);

	if (fd < 0 || !ws_write_all(fd, backend->graph, backend->graph->bytes))
		return ws_claim_complain(-errno, "load the graph");
	return WS_EXIT_OK;
}

static bool still_ours(const struct kernel *kernel)
{
	char *run __free(free) = ws_module_status("run");

	return run && kernel->run && !strcmp(run, kernel->run);
}

void ws_module_add_designs(void)
{
	char *lines __free(free) = ws_read_file(WS_DEBUGFS "/custom", NULL);

	ws_custom_add_listed(lines);
}

/* A record names its design by number, so the module must have the queue in the same place. */
static int kernel_prepare(struct ws_backend *backend, const struct ws_config *config)
{
	const struct ws_custom_queue *queue = ws_custom_queue(config->deque);
	char *lines __free(free) = ws_read_file(WS_DEBUGFS "/custom", NULL), *rest = lines;
	char *wanted __free(free) = ws_sprintf("%s %s", queue->name, queue->source.hash);
	const char *line = NULL;

	for (u64 design = WS_DESIGN_custom; design <= config->deque; design++)
		line = strsep(&rest, "\n");
	if (!line || strncmp(line, wanted, strlen(wanted)) != 0)
		return ws_complain(WS_EXIT_USAGE,
				   "the module lacks this version of %s: make QUEUES=%s, %s",
				   queue->name, queue->source.path ?: "FILE", "and load it");
	return WS_EXIT_OK;
}

static int kernel_arm(struct ws_backend *backend, const struct ws_config *config)
{
	struct kernel *kernel = backend->state;
	struct ws_text text = WS_LOCAL_TEXT(4096);
	int err;

	/*
	 * Send every parameter, even those left as auto, so that none of the module's own
	 * settings applies.
	 */
	ws_text_printf(&text, "arm");
	for (const struct ws_param *param = ws_params; param < ws_params + WS_NR_PARAMS; param++) {
		ws_text_printf(&text, " %s=", param->name);
		ws_param_print(param, config, &text);
	}
	if (text.length >= text.size)
		return ws_complain(WS_EXIT_USAGE,
				   "cpus: the list is too long for the module; use fewer ranges");

	/*
	 * Note the number of the module's last run. If the number changes, the new run is
	 * ours, even if it ended during its set-up.
	 */
	free(kernel->run);
	kernel->run = ws_module_status("run");
	kernel->claim->running = true;
	err = ws_claim_command(kernel->claim, text.buffer);
	if (err && ((err != -ECANCELED && err != -EINTR) || still_ours(kernel))) {
		kernel->claim->running = false;
		return ws_claim_complain(err, "arm the run");
	}
	free(kernel->run);
	kernel->run = ws_module_status("run");
	kernel->ended = false;
	return WS_EXIT_OK;
}

static void set_window(struct ws_backend *backend, bool open)
{
	struct kernel *kernel = backend->state;

	if (backend->window && kernel->window_open != open)
		backend->window(backend->context, open);
	kernel->window_open = open;
}

static int kernel_start(struct ws_backend *backend)
{
	struct kernel *kernel = backend->state;
	int err;

	/* If our run has been aborted meanwhile, "start" would begin another. */
	if (!ws_module_is("armed") || !still_ours(kernel))
		return WS_EXIT_OK;
	set_window(backend, true);
	err = ws_claim_command(kernel->claim, "start");
	return err && err != -EINTR ? ws_claim_complain(err, "start the run") : WS_EXIT_OK;
}

static void kernel_stop(struct ws_backend *backend)
{
	struct kernel *kernel = backend->state;

	if (kernel->claim && kernel->claim->running)
		ws_claim_command(kernel->claim, "stop");
}

static void *watch(void *argument)
{
	struct ws_backend *backend = argument;
	struct kernel *kernel = backend->state;

	free(ws_read_line(WS_DEBUGFS "/wait"));

	/* Pairs with the acquire in kernel_done(). */
	smp_store_release(&kernel->ended, true);
	ws_backend_wake(backend);
	return NULL;
}

static bool kernel_done(struct ws_backend *backend)
{
	struct kernel *kernel = backend->state;
	sigset_t mask;

	/* Pairs with the release in watch(). */
	if (!smp_load_acquire(&kernel->ended)) {
		if (kernel->watching)
			return false;
		ws_block_interrupts(&mask);
		if (pthread_create(&kernel->watcher, NULL, watch, backend))
			exit(ws_complain(WS_EXIT_UNABLE, "cannot start a thread: raise %s",
					 ws_thread_limits));
		pthread_sigmask(SIG_SETMASK, &mask, NULL);
		kernel->watching = true;
		return false;
	}

	if (kernel->watching)
		pthread_join(kernel->watcher, NULL);
	kernel->watching = false;
	if (kernel->claim)
		kernel->claim->running = false;
	set_window(backend, false);
	return true;
}

static int cannot_read(const char *path)
{
	int error = errno;

	if (!ws_module_live())
		return ws_complain(WS_EXIT_UNABLE, "the module was unloaded");
	return ws_complain(WS_EXIT_UNABLE, "%s: %s%s", path, strerror(error),
			   error == EPERM ? "; lockdown or a security module forbids it" : "");
}

static int kernel_record(struct ws_backend *backend, struct ws_record **record)
{
	struct kernel *kernel = backend->state;
	struct ws_error error;
	size_t size;
	char *data __free(free) = ws_read_file(WS_DEBUGFS "/record", &size);

	if (!data)
		return errno == ENODATA && !kernel->run ? WS_EXIT_OK :
							  cannot_read(WS_DEBUGFS "/record");
	if (kernel->run && !still_ours(kernel))
		return ws_complain(WS_EXIT_FAILED,
				   "the run was lost: another process replaced it or the module");
	if (ws_record_decode(record, data, size, &error))
		return ws_complain(WS_EXIT_UNABLE, "%s", error.text);
	return WS_EXIT_OK;
}

static int kernel_layout(struct ws_backend *backend, struct ws_map *map)
{
	char *text __free(free) = ws_read_file(WS_DEBUGFS "/layout", NULL);
	struct ws_region region;

	if (!text)
		return cannot_read(WS_DEBUGFS "/layout");
	for (char *rest = text; rest;)
		if (ws_parse_region(strsep(&rest, "\n"), &region))
			ws_map_add(map, &region);
	return WS_EXIT_OK;
}

static void kernel_close(struct ws_backend *backend)
{
	struct kernel *kernel = backend->state;

	if (kernel->claim)
		ws_claim_release(kernel->claim);
	free(kernel->run);
}

static int adopt(struct ws_backend *backend, struct ws_claim *claim)
{
	struct kernel *kernel = ws_need(calloc(1, sizeof(*kernel)));

	kernel->claim = claim;
	kernel->ended = true;
	backend->state = kernel;
	backend->ops = &ws_kernel_ops;

	/* The tool's cpuset does not bind the module's threads, so they may use every CPU. */
	return ws_machine_topology(&backend->topology, false);
}

static int attach(struct ws_backend *backend)
{
	struct ws_error error;

	if (!ws_module_loaded())
		return ws_complain(
			WS_EXIT_UNABLE, "the module is not loaded%s",
			access("/proc/modules", F_OK) ?
				", and this kernel has no module support: try wsbench run" :
				": insmod wsbench.ko, or try wsbench run");
	if (ws_module_check_access(&error))
		return ws_complain(WS_EXIT_UNABLE, "%s", error.text);
	return adopt(backend, NULL);
}

static int kernel_open(struct ws_backend *backend, const struct ws_backend_request *request)
{
	struct ws_claim *claim;
	int status;

	if (request->watch_only)
		return attach(backend);

	/* Load the module only if the user asked for this backend by name. */
	status = ws_claim_take(&claim, request->name);
	return claim ? adopt(backend, claim) : status;
}

const struct ws_backend_ops ws_kernel_ops = {
	.name = "kernel",
	.open = kernel_open,
	.send_graph = kernel_send_graph,
	.prepare = kernel_prepare,
	.arm = kernel_arm,
	.start = kernel_start,
	.stop = kernel_stop,
	.done = kernel_done,
	.record = kernel_record,
	.layout = kernel_layout,
	.close = kernel_close,
};
