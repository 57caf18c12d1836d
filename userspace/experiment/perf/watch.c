// SPDX-License-Identifier: GPL-2.0
/* One run under perf, whose events are enabled only while the workers run. */
#include "experiment/perf/watch.h"
#include "queues/designs.h"
#include "report/debugfs.h"
#include "util/file.h"
#include "util/exchange.h"
#include "util/process.h"
#include "util/json.h"

#define WATCH_NS (100 * NSEC_PER_MSEC)

struct watch {
	const struct ws_perf_request *request;
	bool hosted;   /* perf runs on the host of this kernel */
	bool on_cpus;  /* it watches all that runs on the workers' CPUs */
	bool appends;  /* perf stat must not empty the file that it is given */
	bool stays_on; /* from the first window until the run is done */
	bool enabled;
	bool missed;		    /* perf failed to enable its events for a window */
	u64 perf_ended_ns;	    /* the measured time when perf was first seen to have ended */
	const char *output_on_host; /* in a guest, where perf's file goes instead */
	bool needs_module_file;
	const char *module_file;
	struct ws_backend *backend;
	struct ws_perf perf;
};

/*
 * List the threads' ids or their CPUs, with commas and without repeats, in a new string. To the
 * host of a hosted kernel, each CPU is a thread.
 */
static char *list_targets(const struct watch *watch, const struct ws_record *record)
{
	const struct ws_row *row, *earlier;
	char *list = NULL;

	for (row = record->rows; row < record->rows + record->nr_rows; row++) {
		struct ws_hosted_cpu target = { row->place, row->tid };

		for (earlier = record->rows; earlier->place.cpu != row->place.cpu; earlier++)
			;
		if (earlier != row && (watch->on_cpus || watch->hosted))
			continue;
		if (watch->hosted)
			target = *ws_hosted_cpu(row->place.cpu);
		ws_append(&list, ",", "%d", watch->on_cpus ? (int)target.place.cpu : target.tid);
	}
	return list;
}

static void add_option(struct ws_words *line, const char *name, const char *value)
{
	ws_words_add(line, "%s", name);
	ws_words_add(line, "%s", value);
}

static int start_perf(struct watch *watch, const struct ws_record *armed)
{
	const struct ws_perf_request *request = watch->request;
	char *targets __free(free) = list_targets(watch, armed);
	struct ws_words line = {};
	int status;

	if (!request->options.has_target)
		add_option(&line, watch->on_cpus ? "--cpu" : "--tid", targets);
	/* Without a name, perf record writes to standard output if that is a pipe. */
	if (request->options.data)
		add_option(&line, "--output", request->options.data);
	if (watch->appends)
		ws_words_add(&line, "--append");
	/*
	 * By default perf record saves the ids of just the files that samples hit. If
	 * the first sample is in the kernel proper, it replaces the modules' maps with
	 * /proc/kcore, and then no sample hits a module. When it compresses it skips
	 * that pass altogether, and only the map events can carry ids.
	 */
	if (watch->needs_module_file)
		ws_words_add(&line,
			     request->options.compresses ? "--buildid-mmap" : "--buildid-all");
	ws_words_extend(&line, request->words);
	/* perf obeys the last such option. */
	if (watch->output_on_host)
		add_option(&line, "--output",
			   watch->output_on_host + (watch->hosted ? strlen(WS_HOST_ROOT) : 0));
	status = watch->hosted ? ws_hosted_perf_start(&watch->perf, request->command, line.words) :
				 ws_perf_start(&watch->perf, request->command, line.words);
	ws_words_free(&line);
	return status;
}

/* The user backend calls this on its control thread. */
static void on_window(void *context, bool open)
{
	struct watch *watch = context;

	if (watch->enabled == open || (watch->enabled && watch->stays_on))
		return;
	watch->enabled = open;
	if (!ws_perf_tell(&watch->perf, open ? "enable" : "disable") && open)
		WRITE_ONCE(watch->missed, true);
}

/*
 * perf ends by itself once the threads that it watches are gone, a little before
 * the run is done. So it ended too early only if the measured time has grown since.
 */
static bool perf_lost(struct watch *watch)
{
	struct ws_record *record = NULL;
	bool lost;

	if (READ_ONCE(watch->missed) || ws_perf_failed(&watch->perf))
		return true;
	if (!ws_perf_ended(&watch->perf) || ws_backend_record(watch->backend, &record) || !record)
		return false;
	if (watch->perf_ended_ns == WS_UNKNOWN)
		watch->perf_ended_ns = record->elapsed_ns;
	lost = record->elapsed_ns > watch->perf_ended_ns;
	ws_record_free(record);
	return lost;
}

/* Wait until the run is done. If perf ends first, stop the run and return false. */
static bool wait_for_run(struct watch *watch)
{
	while (!ws_backend_wait(watch->backend, WATCH_NS)) {
		if (!perf_lost(watch))
			continue;
		ws_backend_stop(watch->backend);
		ws_backend_wait(watch->backend, WS_FOREVER);
		return false;
	}
	return !perf_lost(watch);
}

/* The module enables the host's perf itself, and asking about it would disturb the run. */
static int run_hosted(struct watch *watch)
{
	const int status = ws_backend_start(watch->backend);

	if (!status)
		ws_backend_wait(watch->backend, WS_FOREVER);
	return ws_ask_host(WS_REQUEST_PERF_FINISH, (struct ws_span){}, NULL) ?: status;
}

static int run_armed(struct watch *watch, const struct ws_record *armed)
{
	const struct ws_config *config = &armed->config;
	int status = start_perf(watch, armed);
	bool watched;

	if (status)
		return status;
	if (watch->hosted)
		return run_hosted(watch);

	/*
	 * perf prints a line each time that it is enabled or disabled. If it watches only
	 * our threads, it can stay on between windows, because the workers only wait then.
	 */
	watch->stays_on = !watch->on_cpus && !watch->request->options.has_target &&
			  (config->rounds > 1 || config->duration_ms || config->slice_us);
	watch->backend->window = on_window;
	watch->backend->context = watch;
	status = ws_backend_start(watch->backend);
	watched = !status && wait_for_run(watch);
	watch->backend->window = NULL;
	if (watched && watch->enabled)
		ws_perf_tell(&watch->perf, "disable");
	status = ws_perf_finish(&watch->perf) ?: status;
	if (!status && !watched && !ws_interrupted())
		return ws_complain(WS_EXIT_UNABLE, "perf ended before the run did");
	return status;
}

/* The file has the form of the module's layout file. Like that, only its owner may read it. */
static int save_layout(struct watch *watch)
{
	const char *name = ws_phrase("%s.layout", watch->request->options.data);
	struct ws_atomic_file output;
	struct ws_map map = {};
	struct ws_text text;
	char line[256];
	int status = ws_map_take(&map, watch->backend);

	status = status ?: ws_atomic_file_open(&output, ws_guest_output(name), 0600);
	for (size_t i = 0; !status && i < map.count; i++) {
		text = ws_text_in(line, sizeof(line));
		ws_report_region(&map.regions[i], &text);
		fputs(line, output.out);
	}
	ws_map_free(&map);
	output.derived = true;
	status = status ?: ws_atomic_file_commit(&output);
	if (!status)
		ws_note("the layout is in %s, for 'wsbench layout --layout FILE --label REPORT'",
			name);
	return status;
}

static int keep_for_report(struct watch *watch)
{
	int status = save_layout(watch);

	if (watch->hosted)
		return ws_hosted_keep_symbols() ?: status;
	if (watch->module_file)
		return ws_keep_symbols(&watch->perf, watch->module_file) ?: status;
	if (ws_backend_is_module(watch->backend))
		ws_note("unless the module is installed, name its file with --module, or perf %s",
			"loses its symbols when it is unloaded");
	return status;
}

static int spare_inputs(const char *path, const char *suffix)
{
	struct ws_destination to;

	ws_destination_find(&to, ws_phrase("%s%s", path, suffix));
	return ws_destination_spare_inputs(&to);
}

/* perf opens its own output: stat empties the file, and record first renames it to FILE.old. */
static int check_outputs(struct watch *watch)
{
	const char *data = watch->request->options.data, *counts = watch->request->options.counts;
	struct ws_destination to;

	if (!data && !counts)
		return 0;
	if (ws_in_guest()) {
		const char *path = ws_guest_output(data ?: counts);

		if (!strncmp(path, WS_HOST_ROOT "/", strlen(WS_HOST_ROOT "/")))
			watch->output_on_host = path;
	}
	ws_destination_find(&to, data ?: counts);
	if (counts) {
		watch->appends = to.kind != WS_TO_FILE;
		return ws_destination_spare_inputs(&to);
	}
	if (to.kind == WS_TO_DESCRIPTOR || (to.kind == WS_TO_STREAM && S_ISREG(to.old.st_mode)))
		return ws_complain(WS_EXIT_USAGE, "-o %s: name a file, to keep the layout beside",
				   data);
	return spare_inputs(data, "")		  ?:
		       spare_inputs(data, ".old") ?:
						    spare_inputs(data, ".layout");
}

static int watch_run(struct watch *watch, const struct ws_config *config)
{
	struct ws_record *armed = NULL;
	int status = 0;

	/* The kernel's workers come and go, so a workqueue can be watched only on its CPUs. */
	watch->on_cpus |= !watch->hosted && ws_designs[config->deque]->traits & WS_IS_WORKQUEUE;
	watch->needs_module_file = watch->request->options.data && !watch->hosted &&
				   ws_backend_is_module(watch->backend);
	if (watch->needs_module_file)
		status = ws_find_module_file(&watch->module_file, watch->request->module);
	status = status ?: check_outputs(watch);
	status = status ?: ws_backend_arm(watch->backend, config);
	status = status ?: ws_backend_record(watch->backend, &armed);

	/* A run whose set-up failed has no threads to watch, only a verdict to show. */
	if (!status && armed && armed->state == WS_STATE_ARMED) {
		status = run_armed(watch, armed);
		if (!status && watch->request->options.data)
			status = keep_for_report(watch);
	}
	ws_record_free(armed);
	return status;
}

int ws_run_under_perf(const struct ws_perf_request *request, struct ws_result **result)
{
	struct watch watch = {
		.request = request,
		.hosted = ws_hosted(),
		.on_cpus = request->on_cpus,
		.perf_ended_ns = WS_UNKNOWN,
		.perf.program = request->program,
		.perf.patience_ns = request->patience_ns,
	};
	int status;

	*result = NULL;
	status = ws_backend_open(&watch.backend, &request->backend);
	if (!status && watch.backend->model)
		status = ws_complain(WS_EXIT_USAGE, "perf cannot see a simulated machine; try %s",
				     "wsbench run --backend sim --format lines");
	if (!status && watch.hosted && !ws_backend_is_module(watch.backend))
		status = ws_complain(WS_EXIT_UNABLE,
				     "perf on user threads: run that outside the hosted kernel");
	if (!status)
		status = watch_run(&watch, &request->config) ?:
				 ws_backend_result(watch.backend, result);
	if (*result)
		ws_json_set((*result)->json, "cut_short",
			    json_boolean((*result)->runs[0]->record->verdict ==
						 WS_VERDICT_ABORTED &&
					 ws_interrupted()));
	ws_backend_close(watch.backend);
	return status;
}
