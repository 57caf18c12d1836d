// SPDX-License-Identifier: GPL-2.0
/* The host's side of util/exchange.h: runs on user threads, and perf. */
#include "experiment/host/serve.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "backend/backend.h"
#include "backend/hosted_user.h"
#include "experiment/host/kernel.h"
#include "experiment/perf/child.h"
#include "machine/machine.h"
#include "util/file.h"
#include "util/interrupt.h"
#include "util/json.h"
#include "util/words.h"
#include "workloads/graph.h"

struct host {
	const char *folder;
	u64 deadline_ns;
	struct ws_hosted_kernel kernel;
	struct ws_backend *backend;
	struct ws_perf perf;
	bool perf_running;
	int notes; /* takes standard error during a request, and perf's at any time */
};

/* Whether the guest has sent a line, or has gone. */
static bool has_spoken(const struct host *host)
{
	return poll(&(struct pollfd){ host->kernel.channel, POLLIN }, 1, 0) > 0;
}

static bool must_end(const struct host *host)
{
	return ws_interrupted() || ws_now_ns() >= host->deadline_ns;
}

static int describe_cpus(const struct host *host)
{
	const struct ws_hosted_kernel *kernel = &host->kernel;
	char *path = ws_sprintf("%s/" WS_EXCHANGE_CPUS, host->folder);
	const int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
	int status = WS_EXIT_OK;

	if (fd < 0 || !ws_write_all(fd, kernel->cpus, kernel->nr_cpus * sizeof(*kernel->cpus)))
		status = ws_complain(WS_EXIT_UNABLE, "%s: %m", path);
	close(fd);
	free(path);
	return status;
}

static int describe_machine(const struct host *host)
{
	char *path = ws_sprintf("%s/" WS_EXCHANGE_MACHINE, host->folder), *cpus = NULL;
	json_t *machine = ws_machine_describe();
	int status = WS_EXIT_OK;

	for (u32 i = 0; i < host->kernel.nr_cpus; i++)
		ws_append(&cpus, ",", "%u", host->kernel.cpus[i].place.cpu);
	ws_json_set(machine, "host_cpus", ws_json_text(cpus));
	ws_json_set(machine, "host_kernel", json_incref(json_object_get(machine, "kernel")));
	if (json_dump_file(machine, path, 0))
		status = ws_complain(WS_EXIT_UNABLE, "%s: %m", path);
	json_decref(machine);
	free(cpus);
	free(path);
	return status;
}

static int load_graph(struct host *host, u64 hash)
{
	const struct ws_graph *loaded = ws_backend_graph(host->backend);
	struct ws_graph *graph = NULL;
	char *path;

	if ((loaded ? loaded->hash : 0) == hash)
		return WS_EXIT_OK;
	path = ws_sprintf(WS_EXCHANGE_GRAPH, host->folder, hash);
	if (hash)
		graph = (struct ws_graph *)ws_read_file(path, NULL);
	free(path);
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
		if (has_spoken(host) || must_end(host))
			ws_backend_stop(host->backend);
	}
	status = ws_backend_record(host->backend, record);
	if (!status)
		renumber(host, *record, &request->config.cpus);
	return status;
}

static int finish_perf(struct host *host)
{
	const bool running = host->perf_running, early = running && ws_perf_ended(&host->perf);
	int status = running ? ws_perf_finish(&host->perf) : WS_EXIT_OK;

	host->perf_running = false;
	if (!status && early)
		status = ws_complain(WS_EXIT_UNABLE, "perf ended before the run did");
	return status;
}

static int start_perf(struct host *host, const struct ws_letter *letter)
{
	const char **words = ws_need(calloc(letter->size + 1, sizeof(*words)));
	size_t count = 0;
	int status;

	for (const char *at = letter->data; at < letter->data + letter->size; at += strlen(at) + 1)
		words[count++] = at;
	/* A tool that was killed leaves its perf running. */
	finish_perf(host);
	free((char *)host->perf.program);
	host->perf = (struct ws_perf){ ws_need(strdup(words[2])), strtoull(words[0], NULL, 10) };
	if (chdir(words[1]))
		status = ws_complain(WS_EXIT_USAGE, "perf runs on the host, which has no %s",
				     words[1]);
	else
		status = ws_perf_start(&host->perf, words[3], words + 4);
	host->perf_running = !status;
	free(words);
	return status;
}

static int obey(struct host *host, const struct ws_letter *letter, struct ws_record **record)
{
	switch (letter->code) {
	case WS_REQUEST_RUN:
		return run(host, (const struct ws_run_request *)letter->data, record);
	case WS_REQUEST_PERF_START:
		return start_perf(host, letter);
	case WS_REQUEST_PERF_TELL:
		return host->perf_running && ws_perf_tell(&host->perf, letter->data) ?
			       WS_EXIT_OK :
			       WS_EXIT_UNABLE;
	default:
		return finish_perf(host);
	}
}

/* Answer the request @name, if there is one. The guest notices if the reply cannot be written. */
static void answer(struct host *host, const char *name)
{
	struct ws_letter *letter = ws_letter_take(host->folder, name, "request");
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
	notes.at = ws_need(ws_read_fd(host->notes, &notes.length));
	if (ftruncate(host->notes, 0) ||
	    !ws_letter_write(host->folder, name, "reply", status,
			     (struct ws_span){ (const char *)record, record ? record->bytes : 0 },
			     notes))
		ws_note("cannot answer the guest: %m");
	free((char *)notes.at);
	ws_record_free(record);
	free(letter);
}

static int greet(struct host *host)
{
	char *stale = ws_sprintf(WS_PERF_MAP, host->kernel.pid);

	unlink(stale);
	free(stale);
	return ws_hosted_kernel_pin(&host->kernel) ?: describe_cpus(host) ?: describe_machine(host);
}

static int serve(struct host *host)
{
	const int channel = host->kernel.channel;
	int status = WS_EXIT_OK;
	char line[32];

	while (!status && !must_end(host)) {
		ws_sleep_on(channel, max_t(s64, host->deadline_ns - ws_now_ns(), 0), true);
		if (!has_spoken(host))
			continue;
		if (!ws_exchange_read_line(channel, line, sizeof(line)))
			return WS_EXIT_OK;
		if (!strcmp(line, "ready"))
			status = greet(host);
		else
			answer(host, line);
		if (!status)
			dprintf(channel, "%s\n", line);
	}
	return status ?: ws_interrupted() ? WS_EXIT_FAILED : WS_EXIT_SLOWER;
}

int ws_host_kernel(const struct ws_host_request *request)
{
	struct host host = {
		.folder = request->folder,
		.deadline_ns = request->timeout_s ?
				       ws_now_ns() + request->timeout_s * NSEC_PER_SEC :
				       INT64_MAX,
		.notes = memfd_create("notes", MFD_CLOEXEC),
	};
	int status;

	/* If scripts/vm is killed, end as on Ctrl-C. */
	ws_catch_interrupts();
	if (host.notes < 0 || fcntl(host.notes, F_SETFL, O_APPEND) ||
	    prctl(PR_SET_PDEATHSIG, SIGTERM))
		return ws_complain(WS_EXIT_UNABLE, "cannot start the kernel: %m");
	status = ws_backend_open(&host.backend, &(struct ws_backend_request){ .name = "user" });
	status = status ?:
			  ws_hosted_kernel_start(&host.kernel, request->command, request->nr_cpus,
						 ws_backend_topology(host.backend));
	if (!status) {
		signal(SIGPIPE, SIG_IGN);
		status = serve(&host);
		finish_perf(&host);
		ws_hosted_kernel_end(&host.kernel);
	}
	free((char *)host.perf.program);
	ws_backend_close(host.backend);
	close(host.notes);
	return status;
}
