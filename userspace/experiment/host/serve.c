// SPDX-License-Identifier: GPL-2.0
/* The host's side of util/exchange.h: runs on user threads, and perf. */
#include "experiment/host/host.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "backend/ops.h"
#include "machine/machine.h"
#include "util/file.h"
#include "util/process.h"
#include "util/json.h"

#define GRACE_NS (5 * NSEC_PER_SEC)

struct host {
	const char *folder;
	u64 deadline_ns; /* on the kernel's clock */
	pid_t parent;
	bool interrupted; /* the guest has been told to end */
	struct ws_hosted_kernel kernel;
	struct ws_backend *backend;
	struct ws_host_perf perf;
	int notes; /* takes standard error during a request, and perf's at any time */
};

static bool is_readable(int fd)
{
	return poll(&(struct pollfd){ fd, POLLIN }, 1, 0) > 0;
}

/*
 * On Ctrl-C or a time-out, interrupt the guest and give it a moment to save its runs, unless
 * scripts/vm has gone.
 */
static bool must_end(struct host *host)
{
	const u64 now_ns = ws_hosted_kernel_now_ns(&host->kernel);

	if (!host->interrupted && (ws_interrupted() || now_ns >= host->deadline_ns)) {
		host->interrupted = true;
		host->deadline_ns = now_ns + (getppid() == host->parent ? GRACE_NS : 0);
		send(host->kernel.interrupt, "\n", 1, MSG_NOSIGNAL);
	}
	return now_ns >= host->deadline_ns;
}

static int describe_cpus(const struct host *host)
{
	const struct ws_hosted_kernel *kernel = &host->kernel;
	char *path __free(free) = ws_sprintf("%s/" WS_EXCHANGE_CPUS, host->folder);
	const int fd __free(close) = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);

	if (fd < 0 || !ws_write_all(fd, kernel->cpus, kernel->nr_cpus * sizeof(*kernel->cpus)))
		return ws_complain(WS_EXIT_UNABLE, "%s: %m", path);
	return WS_EXIT_OK;
}

static int describe_machine(const struct host *host)
{
	char *path __free(free) = ws_sprintf("%s/" WS_EXCHANGE_MACHINE, host->folder);
	json_auto_t *machine = ws_machine_describe();
	char *cpus __free(free) = NULL;

	for (u32 i = 0; i < host->kernel.nr_cpus; i++)
		ws_append(&cpus, ",", "%u", host->kernel.cpus[i].place.cpu);
	ws_json_set(machine, "host_cpus", ws_json_text(cpus));
	ws_json_set(machine, "host_kernel", json_incref(json_object_get(machine, "kernel")));
	if (json_dump_file(machine, path, 0))
		return ws_complain(WS_EXIT_UNABLE, "%s: %m", path);
	return WS_EXIT_OK;
}

static int load_graph(struct host *host, u64 hash)
{
	const struct ws_graph *loaded = host->backend->graph;
	struct ws_graph *graph = NULL;
	char *path __free(free) = ws_sprintf(WS_EXCHANGE_GRAPH, host->folder, hash);

	if ((loaded ? loaded->hash : 0) == hash)
		return WS_EXIT_OK;
	if (hash)
		graph = (struct ws_graph *)ws_read_file(path, NULL);
	if (hash && !graph)
		return ws_complain(WS_EXIT_UNABLE, "the host cannot read the graph: %m");
	return ws_backend_set_graph(host->backend, graph, false);
}

/* Give @record the guest's numbers for its CPUs, as the module's records have. */
static void renumber(const struct host *host, struct ws_record *record,
		     const struct ws_cpu_set *cpus)
{
	record->config.cpus = *cpus;
	for (struct ws_row *row = record->rows; row < record->rows + record->nr_rows; row++) {
		u32 cpu = 0;

		while (!ws_cpu_set_has(cpus, cpu) ||
		       host->kernel.cpus[cpu].place.cpu != row->place.cpu)
			cpu++;
		row->place.cpu = cpu;
	}
}

static int run(struct host *host, const struct ws_run_request *request, struct ws_record **record)
{
	struct ws_config config = request->config;
	int status;

	config.cpus = (struct ws_cpu_set){};
	for (u32 i = 0; i < host->kernel.nr_cpus; i++) {
		if (ws_cpu_set_has(&request->config.cpus, i))
			ws_cpu_set_add(&config.cpus, host->kernel.cpus[i].place.cpu);
	}
	status = load_graph(host, request->graph_hash) ?: ws_backend_arm(host->backend, &config);
	status = status ?: ws_backend_start(host->backend);
	if (status)
		return status;
	while (!ws_backend_wait(host->backend, WS_WATCH_PERIOD_NS)) {
		if (must_end(host) || is_readable(host->kernel.channel))
			ws_backend_stop(host->backend);
	}
	status = ws_backend_record(host->backend, record);
	if (!status)
		renumber(host, *record, &request->config.cpus);
	return status;
}

static int obey(struct host *host, const struct ws_letter *letter, struct ws_record **record)
{
	switch (letter->code) {
	case WS_REQUEST_RUN:
		return run(host, (const struct ws_run_request *)letter->data, record);
	case WS_REQUEST_PERF_START:
		return ws_host_perf_start(&host->perf, letter);
	default:
		return ws_host_perf_finish(&host->perf);
	}
}

/* perf prints a line each time that it is enabled or disabled, and a run may have many windows. */
static size_t drop_chatter(char *notes)
{
	char *to = notes;

	for (const char *line = notes; *line;) {
		const size_t length = strcspn(line, "\n") + !!strchr(line, '\n');

		if (strncmp(line, "Events enabled\n", length) != 0 &&
		    strncmp(line, "Events disabled\n", length) != 0)
			to = (char *)memmove(to, line, length) + length;
		line += length;
	}
	return to - notes;
}

/* Answer the request @name, if there is one. The guest notices if the reply cannot be written. */
static void answer_request(struct host *host, const char *name)
{
	struct ws_letter *letter __free(free) = ws_letter_take(host->folder, name, "request");
	struct ws_record *record = NULL;
	struct ws_span notes = {};
	int status, errors;

	if (!letter)
		return;
	errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	dup2(host->notes, STDERR_FILENO);
	status = obey(host, letter, &record);
	dup2(errors, STDERR_FILENO);
	close(errors);

	lseek(host->notes, 0, SEEK_SET);
	notes.at = ws_need(ws_read_fd(host->notes, NULL));
	notes.length = drop_chatter((char *)notes.at);
	if (ftruncate(host->notes, 0) ||
	    !ws_letter_write(host->folder, name, "reply", status,
			     (struct ws_span){ (const char *)record, record ? record->bytes : 0 },
			     notes))
		ws_note("cannot answer the guest: %m");
	free((char *)notes.at);
	ws_record_free(record);
}

static int greet(struct host *host)
{
	unlink(ws_phrase(WS_PERF_MAP, host->kernel.pid));
	return ws_hosted_kernel_pin(&host->kernel) ?: describe_cpus(host) ?: describe_machine(host);
}

/* Sleep until the guest or its module has something to say, a signal comes or time runs out. */
static void await_news(const struct host *host)
{
	const u64 now_ns = ws_hosted_kernel_now_ns(&host->kernel);
	const u64 left_ns = max_t(s64, host->deadline_ns - now_ns, 0);
	struct pollfd files[] = { { host->kernel.channel, POLLIN }, { host->perf.socket, POLLIN } };

	ws_sleep_on_any(files, ARRAY_SIZE(files), left_ns, !host->interrupted);
}

static int serve(struct host *host)
{
	const int channel = host->kernel.channel;
	int status = WS_EXIT_OK;
	char line[32];

	while (!status && !must_end(host)) {
		await_news(host);
		if (is_readable(host->perf.socket))
			ws_host_perf_follow(&host->perf);
		if (!is_readable(channel))
			continue;
		if (!ws_exchange_read_line(channel, line, sizeof(line)))
			break;
		if (!strcmp(line, "ready"))
			status = greet(host);
		else
			answer_request(host, line);
		if (!status)
			dprintf(channel, "%s\n", line);
	}
	if (ws_interrupted())
		return WS_EXIT_FAILED;
	return status ?: host->interrupted ? WS_EXIT_SLOWER : WS_EXIT_OK;
}

int ws_host_kernel(const struct ws_host_request *request)
{
	struct host host = {
		.folder = request->folder,
		.deadline_ns = request->timeout_s ?
				       ws_now_ns() + request->timeout_s * NSEC_PER_SEC :
				       INT64_MAX,
		.parent = getppid(),
		.perf = { open(request->folder, O_PATH | O_CLOEXEC), .socket = -1 },
		.notes = memfd_create("notes", MFD_CLOEXEC),
	};
	int status;

	/* If scripts/vm is killed, end as on Ctrl-C. */
	ws_catch_interrupts();
	if (host.perf.folder < 0 || host.notes < 0 || fcntl(host.notes, F_SETFL, O_APPEND) ||
	    prctl(PR_SET_PDEATHSIG, SIGTERM))
		return ws_complain(WS_EXIT_UNABLE, "cannot start the kernel: %m");
	status = ws_backend_open(&host.backend, &(struct ws_backend_request){ .name = "user" });
	status = status ?:
			  ws_hosted_kernel_start(&host.kernel, request->command, request->nr_cpus,
						 host.perf.folder, &host.backend->topology);
	if (!status) {
		signal(SIGPIPE, SIG_IGN);
		status = serve(&host);
		ws_host_perf_finish(&host.perf);
		ws_hosted_kernel_end(&host.kernel);
	}
	close(host.perf.folder);
	ws_backend_close(host.backend);
	close(host.notes);
	return status;
}
