// SPDX-License-Identifier: GPL-2.0
/* The life of a run, as its backend drives it. */
#include "engine/state.h"
#include "task/loop.h"
#include "workloads/graph.h"

/* Deal the chosen CPUs out in order, workers first, and start again when they run out. */
static void ws_run_place(struct ws_run *run, const struct ws_topology *topology)
{
	u32 placed = 0;

	for (u32 i = 0; i < topology->nr_cpus && placed < run->nr_threads; i++) {
		if (ws_cpu_set_has(&run->config.cpus, topology->cpus[i].cpu))
			run->places[placed++] = topology->cpus[i];
	}
	run->nr_cpus = placed;
	for (; placed < run->nr_threads; placed++)
		run->places[placed] = run->places[placed - run->nr_cpus];
}

static void ws_run_init(struct ws_run *run, const struct ws_host *host)
{
	const struct ws_config *config = &run->config;

	run->host = *host;
	run->host.topology = NULL;
	run->design = host->design ?: ws_designs[config->deque];
	run->nr_workers = config->workers;
	run->nr_threads = config->workers + config->producers;
	ws_run_place(run, host->topology);

	ws_limits_init(&run->limits, config->memory);
	ws_job_init(&run->job, config, run->host.graph, &run->limits);
	run->job.node = run->places[0].node;

	run->set.nr_queues = run->nr_workers;
	run->set.steal_half = config->steal == WS_STEAL_HALF;
	run->set.counting = config->counters == WS_COUNTERS_ON;
	run->set.seed = config->seed;
	run->set.pool = &run->pool;
	if (run->design->traits & WS_HAS_RESCUE && run->nr_workers > 1)
		run->set.rescue_ns = config->rescue_us * NSEC_PER_USEC;
	run->set.fenced = run->set.rescue_ns && !ws_heavy_barrier_usable();

	ws_barrier_init(&run->gate, run->nr_threads);
	ws_barrier_init(&run->pause, run->nr_workers);
	ws_signal_init(&run->terminator.sleepers);
	ws_signal_init(&run->turn);
	ws_signal_init(&run->news);
	for (u32 i = 0; i < WS_MAX_ANSWERS; i++)
		run->progress.answers[i] = WS_UNKNOWN;
}

static int ws_run_build(struct ws_run *run, struct ws_error *error)
{
	const struct ws_graph *graph = run->host.graph;
	enum ws_level level;

	if (graph && ws_shape_uses(&run->config.workload) & WS_USES_GRAPH)
		run->graph_hash = graph->hash;
	if (!ws_limits_charge(&run->limits, sizeof(*run) + (graph ? graph->bytes : 0)) ||
	    ws_storage_build(run))
		return ws_fail(error, -ENOMEM, "%s", ws_limits_reason(&run->limits));

	level = ws_worker_level(&run->threads[0]->worker);
	run->batch = run->job.workload->loops->batch[run->config.deque][level];
	return 0;
}

/* Say why thread @index could not be started. The control thread follows the members. */
static int ws_run_refuse_thread(const struct ws_run *run, u32 index, int err,
				struct ws_error *error)
{
	struct ws_text text;

	ws_text_init(&text, error->text, sizeof(error->text));
	ws_text_printf(&text, "workers: cannot start thread %u of %u: ", index + 1,
		       run->nr_threads + 1);
	if (err == -EAGAIN)
		ws_text_printf(&text,
			       "a limit on threads was reached; use fewer workers, or raise %s",
			       ws_thread_limits);
	else if (err == -ENOMEM)
		ws_text_printf(&text, "too little memory; use fewer workers");
	else if (err == -EINTR)
		ws_text_printf(&text, "interrupted by a signal");
	else if (index == run->nr_threads)
		ws_text_printf(&text, "a sandbox forbids it");
	else
		ws_text_printf(&text, "CPU %u is offline, or a cpuset or sandbox forbids it",
			       run->places[index].cpu);
	return err;
}

static int ws_run_spawn(struct ws_run *run, struct ws_error *error)
{
	int err;

	for (u32 i = 0; i < run->nr_threads; i++) {
		struct ws_run_thread *thread = run->threads[i];
		char name[24];

		if (i < run->nr_workers)
			snprintf(name, sizeof(name), "wsbench/%u", i);
		else
			snprintf(name, sizeof(name), "wsbench/p%u", i - run->nr_workers);
		err = ws_thread_start(&thread->handle, ws_run_thread_main, thread, run->places[i].cpu,
				      name);
		if (err) {
			thread->handle = NULL;
			return ws_run_refuse_thread(run, i, err, error);
		}
		thread->tid = ws_thread_id(thread->handle);
		if (run->host.started)
			run->host.started(thread->handle, thread->threads_on_cpu);
	}
	run->created_ns = ws_now_ns();
	err = ws_thread_start(&run->control, ws_control_main, run, WS_ANY_CPU, "wsbench-ctl");
	return err ? ws_run_refuse_thread(run, run->nr_threads, err, error) : 0;
}

int ws_run_create(struct ws_run **result, const struct ws_config *config,
		  const struct ws_host *host, struct ws_error *error)
{
	struct ws_run *run = ws_alloc(sizeof(*run), WS_ANY_NODE, NULL);
	int err;

	if (!run)
		return ws_fail(error, -ENOMEM, "memory: this machine has none to spare for a run");
	run->config = *config;
	err = ws_config_resolve(&run->config, host->topology, host->graph, error);
	if (err)
		goto free_run;

	ws_run_init(run, host);
	err = ws_run_build(run, error);
	if (err)
		goto free_storage;
	err = ws_run_spawn(run, error);
	if (err)
		goto dismiss;
	*result = run;
	return 0;

dismiss:
	ws_threads_dismiss(run);
free_storage:
	ws_storage_destroy(run);
free_run:
	ws_free(run, sizeof(*run));
	return err;
}

void ws_run_start(struct ws_run *run)
{
	if (!READ_ONCE(run->started_ns))
		WRITE_ONCE(run->started_ns, ws_now_ns());
	ws_signal_wake(&run->news, WS_WAKE_ALL);
}

void ws_run_stop(struct ws_run *run, const char *reason)
{
	ws_limits_stop(&run->limits, "%s", reason);
	ws_signal_wake(&run->news, WS_WAKE_ALL);
	ws_signal_wake(&run->terminator.sleepers, WS_WAKE_ALL);
}

/* An armed run that has been set up has no time limit. */
static bool ws_run_overdue(const struct ws_run *run)
{
	const u64 limit_ns = (run->config.duration_ms + run->config.timeout_ms) * NSEC_PER_MSEC;
	const u64 started_ns = READ_ONCE(run->started_ns);

	if (!started_ns && ws_run_ready(run))
		return false;
	return ws_now_ns() >= (started_ns ?: run->created_ns) + limit_ns;
}

void ws_run_watch(struct ws_run *run)
{
	if (ws_run_state(run) != WS_STATE_DONE &&
	    (ws_limits_stopped(&run->limits) || ws_run_overdue(run)))
		ws_thread_pull(run->control);
}

enum ws_state ws_run_state(const struct ws_run *run)
{
	/* See the results of a finished run. Pairs with the release in ws_control_main(). */
	if (smp_load_acquire(&run->done))
		return WS_STATE_DONE;
	return READ_ONCE(run->started_ns) ? WS_STATE_RUNNING : WS_STATE_ARMED;
}

bool ws_run_ready(const struct ws_run *run)
{
	/* See what set-up wrote. Pairs with the release in ws_control_main(). */
	return smp_load_acquire(&run->ready) || ws_run_state(run) == WS_STATE_DONE;
}

bool ws_run_wait(struct ws_run *run, u64 timeout_ns)
{
	const u64 start = ws_now_ns();

	for (;;) {
		const u32 seen = ws_signal_read(&run->news);
		const u64 waited = ws_now_ns() - start;

		if (ws_run_state(run) == WS_STATE_DONE)
			return true;
		if (waited >= timeout_ns)
			return false;
		ws_signal_wait(&run->news, seen,
			       timeout_ns == WS_FOREVER ? WS_FOREVER : timeout_ns - waited);
	}
}

const struct ws_config *ws_run_config(const struct ws_run *run)
{
	return &run->config;
}

enum ws_verdict ws_run_verdict(const struct ws_run *run, struct ws_error *reason)
{
	if (ws_run_state(run) != WS_STATE_DONE) {
		reason->text[0] = '\0';
		return WS_VERDICT_NONE;
	}
	*reason = run->reason;
	return run->verdict;
}

void ws_run_destroy(struct ws_run *run)
{
	if (!run)
		return;
	ws_run_stop(run, "stopped");
	do
		ws_thread_pull(run->control);
	while (!ws_run_wait(run, WS_WATCH_PERIOD_NS));
	ws_thread_join(run->control);
	ws_storage_destroy(run);
	ws_free(run, sizeof(*run));
}
