// SPDX-License-Identifier: GPL-2.0
/* The life of a run, as its backend drives it. */
#include "engine/state.h"
#include "workloads/graph.h"

static const struct ws_design *ws_run_design(const struct ws_config *config,
					     const struct ws_host *host)
{
	const struct ws_design *design = host->design ?: ws_designs[config->deque];

	if (design->traits & WS_IS_WORKQUEUE && host->workqueues)
		return host->workqueues->design;
	return design->builds ? design->builds[config->workload.workload] : design;
}

/* Build all parts but the large ones, which the control thread allocates. */
static int ws_run_build(struct ws_run *run, const struct ws_host *host)
{
	const struct ws_config *config = &run->config;
	const struct ws_graph *graph = host->graph;
	u64 shared_bytes;
	int err;

	run->host = *host;
	run->host.topology = NULL;
	if (graph && ws_shape_traits(&config->workload) & WS_USES_GRAPH)
		run->graph_hash = graph->hash;
	ws_signal_init(&run->news);
	ws_limits_init(&run->limits, config->memory);
	ws_threads_place(&run->threads, config, host->topology);
	ws_job_init(&run->job, ws_config_job(config), graph, &run->limits);
	for (u32 i = 0; i < run->threads.count; i++)
		run->job.nodes |= ws_node_bit(run->threads.places[i].node);
	ws_verifier_init(&run->verifier, &run->threads, &run->storage.set, &run->job);

	if (!ws_limits_charge(&run->limits, sizeof(*run) + (graph ? graph->bytes : 0)))
		return -ENOMEM;
	err = ws_storage_init(&run->storage, config, ws_run_design(config, host), &run->threads,
			      &run->job);
	if (!err)
		err = ws_search_init(&run->search, &run->storage.set, config->victim,
				     config->terminate, config->restraint, &run->limits);
	if (err)
		return err;
	shared_bytes = run->limits.used_bytes;
	err = ws_threads_build(&run->threads, config, &run->job, &run->search) ?:
		      ws_storage_build_queues(&run->storage);
	if (err)
		return err;
	run->threads.at[0]->worker.counters.peak_bytes += shared_bytes;

	run->rounds.config = config;
	run->rounds.threads = &run->threads;
	run->rounds.job = &run->job;
	run->rounds.search = &run->search;
	run->rounds.verifier = &run->verifier;
	run->rounds.turn_ended = &run->news;
	ws_rounds_init(&run->rounds);
	return 0;
}

static int ws_run_open_workqueue(struct ws_run *run, struct ws_error *error)
{
	struct ws_queue_set *set = &run->storage.set;

	if (!ws_is_workqueue(set))
		return 0;
	set->workqueue_ops = run->host.workqueues;
	return set->workqueue_ops->open(&set->workqueue, &run->config, &run->threads, error);
}

static int ws_run_spawn(struct ws_run *run, struct ws_error *error)
{
	struct ws_threads *threads = &run->threads;
	int err;

	for (u32 i = 0; i < threads->count; i++) {
		err = ws_threads_start(threads, i, ws_rounds_thread_main);
		if (err)
			return ws_threads_explain(threads, i, err, error);
		if (run->host.started)
			run->host.started(threads->at[i]->handle,
					  threads->at[i]->worker.threads_on_cpu);
	}
	run->created_ns = ws_now_ns();
	err = ws_thread_start(&run->control, ws_control_main, run, WS_ANY_CPU, "wsbench-ctl");
	return err ? ws_threads_explain(threads, threads->count, err, error) : 0;
}

static void ws_run_free(struct ws_run *run)
{
	ws_search_free(&run->search);
	ws_storage_free(&run->storage);
	ws_threads_free(&run->threads);
	ws_free(run, sizeof(*run));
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
	if (!err && !host->workqueues)
		err = ws_config_refuse_workqueue(config, error);
	if (err)
		goto free_run;

	if (ws_run_build(run, host)) {
		err = ws_fail(error, -ENOMEM, "%s", ws_limits_reason(&run->limits));
		goto free_run;
	}
	err = ws_run_open_workqueue(run, error);
	if (err)
		goto free_run;
	err = ws_run_spawn(run, error);
	if (err)
		goto dismiss;
	*result = run;
	return 0;

dismiss:
	ws_rounds_dismiss(&run->rounds);
free_run:
	ws_run_free(run);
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
	ws_search_wake_all(&run->search);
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
	*reason = run->verifier.reason;
	return run->verifier.verdict;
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
	ws_run_free(run);
}
