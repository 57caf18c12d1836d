// SPDX-License-Identifier: GPL-2.0
/* The entrants that run a workload: on the engine, or sequentially with no queue at all. */
#include <err.h>
#include <pthread.h>

#include "backend/backend.h"
#include "bench.h"
#include "machine/model.h"
#include "util/json.h"
#include "custom/compile.h"
#include "engine/run.h"
#include "util/real.h"
#include "workloads/table.h"

static void ws_configure(struct ws_config *config, const char *words)
{
	struct ws_error error;

	ws_config_init(config);
	if (ws_config_apply(config, "check=answer", &error) ||
	    ws_config_apply(config, words, &error))
		errx(1, "%s", error.text);
}

/* The control thread stays where it is born, so its data starts as warm as a sequential copy's. */
static struct ws_run *ws_launch(const struct ws_entrant *entrant)
{
	struct ws_host host = { .topology = &ws_bench.topology, .graph = entrant->graph };
	cpu_set_t before, first;
	struct ws_config config;
	struct ws_error error;
	struct ws_run *run;

	ws_configure(&config, entrant->words);
	if (ws_custom_queue(config.deque) &&
	    ws_compile_queue(config.deque, config.workload.workload, WS_FOR_THREADS, &host.design))
		errx(1, "%s: cannot run it", entrant->words);
	CPU_ZERO(&first);
	CPU_SET(ws_bench.topology.cpus[0].cpu, &first);
	if (sched_getaffinity(0, sizeof(before), &before) ||
	    sched_setaffinity(0, sizeof(first), &first))
		err(1, "sched_setaffinity");
	if (ws_run_create(&run, &config, &host, &error))
		errx(1, "%s", error.text);
	sched_setaffinity(0, sizeof(before), &before);
	ws_run_start(run);
	return run;
}

/* The time from a stop until the run is done, with its threads gone and its memory freed. */
void ws_run_stopped(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	struct ws_run *run = ws_launch(entrant);
	u64 start;

	if (ws_run_wait(run, entrant->stop_after_ns * (entrant->nr_laps + 1)))
		errx(1, "%s ended by itself", entrant->words);
	start = ws_now_ns();
	ws_run_stop(run, "stopped");
	ws_run_wait(run, WS_FOREVER);
	lap->ns = ws_now_ns() - start;
	ws_run_destroy(run);
}

void ws_run_engine(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	struct ws_run *run = ws_launch(entrant);
	struct ws_record *record;

	ws_run_wait(run, WS_FOREVER);
	record = ws_run_record(run, false);
	ws_run_destroy(run);
	if (!record || record->verdict != WS_VERDICT_OK)
		errx(1, "%s: %s", entrant->words, record ? record->reason.text : "out of memory");

	lap->ns = record->elapsed_ns;
	lap->stolen = ws_quotient(ws_stolen_share(&record->total));
	lap->peak_bytes = ws_real(record->total.peak_bytes);
	if (entrant->read)
		entrant->read(record, lap);
	ws_record_free(record);
}

struct ws_record *ws_simulate_with(bool membarrier, u64 schedule, const char *words)
{
	struct ws_backend_request request = { .name = "sim" };
	struct ws_backend *backend;
	struct ws_record *record;
	struct ws_config config;

	if (ws_model_load(&request.model, "large"))
		exit(1);
	if (membarrier)
		ws_json_set(request.model, "heavy_barrier", json_string("membarrier"));
	ws_configure(&config, words);
	if (ws_backend_open(&backend, &request))
		exit(1);
	ws_backend_set_repeat(backend, schedule);
	if (ws_backend_run(backend, &config, &record))
		errx(1, "%s could not be simulated", words);
	ws_backend_close(backend);
	json_decref(request.model);
	if (record->verdict != WS_VERDICT_OK)
		errx(1, "%s: %s", words, record->reason.text);
	return record;
}

struct ws_record *ws_simulate(const char *format, ...)
{
	va_list arguments;
	char words[256];

	va_start(arguments, format);
	vsnprintf(words, sizeof(words), format, arguments);
	va_end(arguments);
	return ws_simulate_with(false, 0, words);
}

struct ws_copy {
	const struct ws_config *config;
	pthread_barrier_t *gate;
	struct ws_thread *thread;
	u64 ns;
} __aligned(WS_ALIGN);

static void ws_copy_main(void *argument)
{
	u64 answers[WS_MAX_ANSWERS] = {}, start;
	struct ws_copy *copy = argument;
	struct ws_limits limits;
	struct ws_job job;

	ws_limits_init(&limits, copy->config->memory);
	ws_job_init(&job, ws_config_job(copy->config), NULL, &limits);
	if (job.workload->setup(&job) || (job.workload->reset && job.workload->reset(&job)))
		errx(1, "%s could not be set up", job.workload->name);
	pthread_barrier_wait(copy->gate);

	start = ws_now_ns();
	if (job.workload->sequential(&job, answers) || answers[0] != job.expected[0])
		errx(1, "sequential %s went wrong", job.workload->name);
	copy->ns = ws_now_ns() - start;
	ws_job_release(&job);
}

/* Run @count independent copies at once, and give the time of the slowest. */
static void ws_run_copies(const struct ws_entrant *entrant, struct ws_lap *lap, u32 count)
{
	struct ws_copy copies[2];
	struct ws_config config;
	pthread_barrier_t gate;
	struct ws_error error;

	ws_configure(&config, entrant->words);
	if (ws_config_resolve(&config, &ws_bench.topology, NULL, &error))
		errx(1, "%s", error.text);
	pthread_barrier_init(&gate, NULL, count);
	for (u32 i = 0; i < count; i++) {
		copies[i] = (struct ws_copy){ .config = &config, .gate = &gate };
		if (ws_thread_start(&copies[i].thread, ws_copy_main, &copies[i],
				    ws_bench.topology.cpus[i].cpu, "sequential"))
			errx(1, "cannot start a thread");
	}
	for (u32 i = 0; i < count; i++) {
		ws_thread_join(copies[i].thread);
		lap->ns = fmax(lap->ns, copies[i].ns);
	}
	pthread_barrier_destroy(&gate);
}

void ws_run_sequential(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	ws_run_copies(entrant, lap, 1);
}

void ws_run_two_copies(const struct ws_entrant *entrant, struct ws_lap *lap)
{
	ws_run_copies(entrant, lap, 2);
}
