// SPDX-License-Identifier: GPL-2.0
/* The workers and producers of a run: their CPUs, their memory, and starting and joining them. */
#include "engine/threads.h"

/* Give out the chosen CPUs in order, workers first, and start again when they run out. */
void ws_threads_place(struct ws_threads *threads, const struct ws_config *config,
		      const struct ws_topology *topology)
{
	u32 placed = 0;

	threads->nr_workers = config->workers;
	threads->count = config->workers + config->producers;
	for (u32 i = 0; i < topology->nr_cpus && placed < threads->count; i++) {
		if (ws_cpu_set_has(&config->cpus, topology->cpus[i].cpu))
			threads->places[placed++] = topology->cpus[i];
	}
	threads->nr_cpus = placed;
	for (; placed < threads->count; placed++)
		threads->places[placed] = threads->places[placed - threads->nr_cpus];
}

static size_t ws_thread_bytes(const struct ws_threads *threads)
{
	return sizeof(struct ws_run_thread) + threads->nr_workers * sizeof(u64);
}

static void ws_worker_init(struct ws_worker *worker, const struct ws_threads *threads, u32 index,
			   const struct ws_config *config, const struct ws_queue_set *set)
{
	ws_counters_clear(&worker->counters);
	worker->counters.peak_bytes = ws_thread_bytes(threads);
	worker->queue = index < threads->nr_workers ? &set->queues[index] : NULL;
	worker->index = index;
	worker->work = config->work;
	worker->times_starts = worker->job->workload->traits & WS_KEEPS_SCHEDULE;
	worker->counting = set->counting;
	worker->summing = set->counting && config->check == WS_CHECK_FULL;
	worker->design = min_t(u64, config->deque, WS_DESIGN_custom);
	worker->threads_on_cpu = DIV_ROUND_UP(threads->count - index % threads->nr_cpus,
					      threads->nr_cpus);
	worker->overflow.cache.pool = set->pool;
	worker->overflow.cache.counters = &worker->counters;
	worker->overflow.cache.node = threads->places[index].node;

	worker->accounting.counters = &worker->counters;
	worker->accounting.queue = worker->queue;
	worker->accounting.limits = worker->job->limits;
	worker->accounting.events = &config->events;
	worker->accounting.index = index;
	worker->accounting.cpu = threads->places[index].cpu;
	worker->accounting.max_entries = config->timeline;
}

static void ws_producer_init(struct ws_worker *worker, struct ws_search *search, u64 seed)
{
	const struct ws_queue_set *set = search->set;

	worker->producer = (struct ws_producer){
		.home = &set->queues[worker->index % set->nr_queues],
		.inbox = set->nr_inboxes ? &set->inboxes[worker->index - set->nr_queues] : NULL,
		.counters = &worker->counters,
		.cache = &worker->overflow.cache,
		.random = seed,
	};
	ws_search_admit(search, &worker->producer);
}

int ws_threads_build(struct ws_threads *threads, const struct ws_config *config, struct ws_job *job,
		     struct ws_search *search)
{
	for (u32 i = 0; i < threads->count; i++) {
		u64 random = ws_mix(config->seed) + i;
		struct ws_run_thread *thread;
		struct ws_worker *worker;

		if (ws_limits_poll(job->limits))
			return -EINTR;
		thread = ws_limits_alloc(job->limits, ws_thread_bytes(threads),
					 threads->places[i].node);
		if (!thread)
			return -ENOMEM;
		threads->at[i] = thread;

		worker = &thread->worker;
		worker->job = job;
		worker->random = ws_random(&random);
		worker->taken_from = thread->taken_from;
		ws_worker_init(worker, threads, i, config, search->set);
		if (worker->queue) {
			ws_searcher_init(&thread->searcher, search, worker, ws_random(&random));
			ws_pauser_init(&thread->pauser, &thread->searcher, config,
				       i % threads->nr_cpus);
		} else {
			ws_producer_init(worker, search, ws_random(&random));
		}

		thread->round_start = worker->counters;
		for (u32 phase = 0; phase < WS_MAX_PHASES; phase++)
			ws_counters_clear(&thread->phases[phase]);
	}
	return 0;
}

int ws_threads_start(struct ws_threads *threads, u32 index, void (*body)(void *))
{
	struct ws_run_thread *thread = threads->at[index];
	char name[24];
	int err;

	if (index < threads->nr_workers)
		snprintf(name, sizeof(name), "wsbench/%u", index);
	else
		snprintf(name, sizeof(name), "wsbench/p%u", index - threads->nr_workers);
	err = ws_thread_start(&thread->handle, body, thread, threads->places[index].cpu, name);
	if (err)
		thread->handle = NULL;
	else
		thread->tid = ws_thread_id(thread->handle);
	return err;
}

int ws_threads_explain(const struct ws_threads *threads, u32 index, int err, struct ws_error *error)
{
	struct ws_text text = ws_text_in(error->text, sizeof(error->text));

	ws_text_printf(&text, "workers: cannot start thread %u of %u: ", index + 1,
		       threads->count + 1);
	if (err == -EAGAIN)
		ws_text_printf(&text,
			       "a limit on threads was reached; use fewer workers, or raise %s",
			       ws_thread_limits);
	else if (err == -ENOMEM)
		ws_text_printf(&text, "too little memory; use fewer workers");
	else if (err == -EINTR)
		ws_text_printf(&text, "interrupted by a signal");
	else if (index == threads->count)
		ws_text_printf(&text, "a sandbox forbids it");
	else
		ws_text_printf(&text, "CPU %u is offline, or a cpuset or sandbox forbids it",
			       threads->places[index].cpu);
	return err;
}

void ws_threads_pull(struct ws_threads *threads)
{
	for (u32 i = 0; i < threads->count && threads->at[i]->handle; i++) {
		ws_thread_pull(threads->at[i]->handle);
		ws_offer_cpu();
	}
}

void ws_threads_join(struct ws_threads *threads)
{
	for (u32 i = 0; i < threads->count && threads->at[i]->handle; i++) {
		/* A thread needs a CPU even to exit, and the caller's is known to be available. */
		ws_thread_pull(threads->at[i]->handle);
		ws_thread_join(threads->at[i]->handle);
	}
}

void ws_threads_free(struct ws_threads *threads)
{
	for (u32 i = 0; i < threads->count && threads->at[i]; i++) {
		const struct ws_accounting *accounting = &threads->at[i]->worker.accounting;

		ws_free(accounting->timeline,
			accounting->max_entries * sizeof(*accounting->timeline));
		ws_free(threads->at[i], ws_thread_bytes(threads));
		ws_offer_cpu();
	}
}
