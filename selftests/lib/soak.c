// SPDX-License-Identifier: GPL-2.0
/* Runs a random configuration, and verifies its record again, independently of the engine. */
#include "base/random.h"
#include "faults.h"
#include "made_up.h"
#include "soak.h"

#define WS_GRAPH_NODES 3000

/* The same for every seed: a hub with a long edge list, cycles, and nodes out of reach. */
static int ws_soak_load_graph(struct ws_soak *soak)
{
	FILE *file = ws_need(tmpfile());
	u64 random = 1;
	const char *path = ws_phrase("/proc/self/fd/%d", fileno(file));
	int status;

	for (u32 node = 0; node < WS_GRAPH_NODES; node++) {
		fprintf(file, "%u %u\n", node, ws_random_below(&random, WS_GRAPH_NODES));
		fprintf(file, "%u %u\n", node % 8 ? node : 0, ws_random_below(&random, node + 1));
	}
	fflush(file);
	status = ws_backend_load_graph(soak->backend, &(struct ws_graph_request){ .path = path });
	fclose(file);
	return status;
}

int ws_soak_open(struct ws_soak *soak, const char *name, bool small)
{
	int status;

	*soak = (struct ws_soak){ .small = small };
	status = ws_backend_open(&soak->backend, &(struct ws_backend_request){ .name = name });
	if (status)
		return status;
	status = ws_soak_load_graph(soak);
	if (status)
		ws_backend_close(soak->backend);
	return status;
}

void ws_soak_close(struct ws_soak *soak)
{
	ws_backend_close(soak->backend);
	printf("# %llu runs, %llu aborted on purpose, %llu failed; %llu tasks counted\n",
	       soak->runs, soak->aborted, soak->failed, soak->tasks);
}

/* What is wrong with @record, or NULL. */
static const char *ws_soak_verify(const struct ws_record *record, bool stopped)
{
	bool starved = record->config.memory < ws_params[WS_PARAM_memory].fallback &&
		       strstr(record->reason.text, "memory");
	bool obeyed = stopped && strstr(record->reason.text, "on request");
	const struct ws_counters *total = &record->total;
	bool ok = record->verdict == WS_VERDICT_OK;

	if (!ok && !(record->verdict == WS_VERDICT_ABORTED && (obeyed || starved)))
		return record->reason.text;
	for (u32 i = 0; ok && i < record->nr_answers; i++) {
		const struct ws_answer *answer = &record->answers[i];

		if (answer->expected != WS_UNKNOWN && answer->value != answer->expected)
			return "a wrong answer was called ok";
	}
	if (record->config.counters == WS_COUNTERS_OFF)
		return NULL;
	if (total->push + total->ext_push != total->pop + total->steal + total->left)
		return "push + ext_push is not pop + steal + left";
	if (total->steal_attempt != total->steal + total->steal_empty + total->steal_contended)
		return "steal_attempt is not steal + steal_empty + steal_contended";
	return ok && total->left ? "tasks were left behind" : NULL;
}

/* Wait up to @patience_ns, and say in @stopped whether the run then had to be stopped. */
static int ws_soak_execute(struct ws_backend *backend, const struct ws_config *config,
			   u64 patience_ns, struct ws_record **record, bool *stopped)
{
	int status = ws_backend_arm(backend, config) ?: ws_backend_start(backend);

	if (status)
		return status;
	*stopped = !ws_backend_wait(backend, patience_ns);
	if (*stopped) {
		ws_backend_stop(backend);
		ws_backend_wait(backend, WS_FOREVER);
	}
	return ws_backend_record(backend, record);
}

static void ws_soak_fail(struct ws_soak *soak, u64 seed, const struct ws_config *config,
			 const char *why)
{
	printf("# seed %llu failed: %s\n#   %s\n", seed, why, ws_line_of(config));
	fflush(stdout);
	soak->failed++;
}

/* Return true if the run was cut short on purpose, by @patience_ns or by its lack of memory. */
static bool ws_soak_try(struct ws_soak *soak, u64 seed, const struct ws_config *config,
			u64 patience_ns)
{
	struct ws_record *record = NULL;
	bool stopped = false, aborted = false;
	const char *why;

	soak->runs++;
	if (ws_soak_execute(soak->backend, config, patience_ns, &record, &stopped) || !record)
		why = "the backend could not run it";
	else
		why = ws_soak_verify(record, stopped);

	if (why) {
		ws_soak_fail(soak, seed, config, why);
	} else {
		aborted = record->verdict == WS_VERDICT_ABORTED;
		if (config->counters == WS_COUNTERS_ON)
			soak->tasks += ws_counters_tasks(&record->total);
	}
	ws_record_free(record);
	return aborted;
}

void ws_soak_run(struct ws_soak *soak, u64 seed)
{
	u64 random = seed, patience_ns = WS_FOREVER;
	struct ws_config config;
	struct ws_error error;

	ws_heavy_barrier_forbid(!ws_random_below(&random, 8) && !soak->plain);
	if (!ws_random_below(&random, 8) && !soak->plain)
		patience_ns = BIT(10 + ws_random_below(&random, 14));

	if (ws_soak_draw(soak, seed, &config, &error)) {
		ws_soak_fail(soak, seed, &config, error.text);
	} else if (ws_soak_try(soak, seed, &config, patience_ns)) {
		/* An aborted run has no answer to check. This one has no excuse for aborting. */
		soak->aborted++;
		config.memory = ws_params[WS_PARAM_memory].fallback;
		ws_soak_try(soak, seed, &config, WS_FOREVER);
	}
}

bool ws_soak_each_pair(struct ws_soak *soak, u32 times)
{
	for (u64 seed = 0; seed < times * ws_soak_pairs(); seed++)
		ws_soak_run(soak, seed);
	return !soak->failed;
}
