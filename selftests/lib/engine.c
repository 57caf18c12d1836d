// SPDX-License-Identifier: GPL-2.0
/* Runs the engine for a test, on user threads or a simulated machine. */
#include "engine.h"

#include <sched.h>

#include "made_up.h"
#include "machine/model.h"

const struct ws_topology *ws_test_topology(void)
{
	static struct ws_cpu cpus[CPU_SETSIZE];
	static struct ws_topology topology = { .cpus = cpus };
	cpu_set_t allowed;

	if (topology.nr_cpus || sched_getaffinity(0, sizeof(allowed), &allowed))
		return &topology;
	for (u32 cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &allowed))
			cpus[topology.nr_cpus++] = (struct ws_cpu){ .cpu = cpu, .core = cpu };
	}
	return &topology;
}

int ws_test_create(struct ws_run **run, const char *words, const struct ws_host *host,
		   struct ws_error *error)
{
	struct ws_host whole = host ? *host : (struct ws_host){};
	struct ws_config config;

	if (!whole.topology)
		whole.topology = ws_test_topology();
	ws_config_init(&config);
	return ws_config_apply(&config, words, error) ?: ws_run_create(run, &config, &whole, error);
}

struct ws_record *ws_test_finish(struct ws_run *run)
{
	struct ws_record *record;

	ws_run_start(run);
	ws_run_wait(run, WS_FOREVER);
	record = ws_run_record(run, true);
	ws_run_destroy(run);
	return record;
}

struct ws_record *ws_test_run_on(const struct ws_host *host, const char *words)
{
	struct ws_error error;
	struct ws_run *run;

	if (!ws_test_create(&run, words, host, &error))
		return ws_test_finish(run);
	printf("# %s: %s\n", words, error.text);
	return NULL;
}

bool ws_test_ok(const struct ws_record *record)
{
	if (!record || record->verdict == WS_VERDICT_OK)
		return record;
	printf("# %s: %s: %s\n", ws_line_of(&record->config), ws_verdict_name(record->verdict),
	       record->reason.text);
	return false;
}

static bool ws_test_holds(bool holds, const char *identity)
{
	if (!holds)
		printf("# does not hold: %s\n", identity);
	return holds;
}

#define WS_HOLDS(identity) (holds &= ws_test_holds(identity, #identity))

static bool ws_test_row_balances(const struct ws_record *record, u32 index)
{
	const struct ws_counters *row = &record->rows[index].counters;
	bool holds = true;
	u64 took = 0;

	for (u32 i = 0; index < record->matrix_side && i < record->matrix_side; i++)
		took += ws_record_matrix(record)[index * record->matrix_side + i];
	WS_HOLDS(took == row->steal + row->steal_moved);
	WS_HOLDS(row->steal_attempt == row->steal + row->steal_empty + row->steal_contended);
	WS_HOLDS(row->steal ==
		 row->steal_core + row->steal_cache + row->steal_node + row->steal_remote);
	WS_HOLDS(record->elapsed_ns ==
		 row->exec_ns + row->search_ns + row->idle_ns + row->block_ns);
	WS_HOLDS(row->hidden_idle_ns == WS_UNKNOWN ||
		 row->hidden_idle_ns <= row->search_ns + row->idle_ns);
	WS_HOLDS(row->pop_slow + row->overflow_pop <= row->pop);
	WS_HOLDS((row->first_steal_ns == WS_UNKNOWN) == !row->steal);
	WS_HOLDS(!row->overflow_max == !(row->overflow_push + row->overflow_respill));
	return holds;
}

bool ws_test_balances(const struct ws_record *record)
{
	const struct ws_counters *sum = &record->total;
	bool holds = true;

	WS_HOLDS(sum->push + sum->ext_push == sum->pop + sum->steal + sum->left);
	WS_HOLDS(sum->stolen_from == sum->steal + sum->steal_moved);
	if (record->verdict == WS_VERDICT_OK) {
		WS_HOLDS(!sum->left);
		WS_HOLDS(sum->overflow_push + sum->overflow_respill ==
			 sum->overflow_pop + sum->overflow_refill + sum->overflow_steal);
	}
	for (u32 i = 0; i < record->nr_rows; i++)
		holds &= ws_test_row_balances(record, i);
	return holds;
}

struct ws_model ws_test_model(const char *name)
{
	struct ws_model model;
	struct ws_error error;
	json_t *file;

	if (ws_model_load(&file, name) || ws_model_decode(&model, file, &error))
		abort();
	json_decref(file);
	return model;
}

struct ws_record *ws_test_simulate_on(const struct ws_model *model, const struct ws_design *design,
				      const char *words)
{
	const struct ws_model large = ws_test_model("large");
	struct ws_config config;
	struct ws_sim_request request = {
		.model = model ?: &large,
		.config = &config,
		.design = design,
	};
	struct ws_error error;
	int err;

	ws_config_init(&config);
	err = ws_config_apply(&config, words, &error);
	request.schedule = config.seed - 1;
	if (err || ws_sim_create(&request, &error)) {
		printf("# %s: %s\n", words, error.text);
		return NULL;
	}
	ws_sim_start();
	while (!ws_sim_done())
		ws_sim_advance();
	return ws_sim_record();
}

u64 ws_test_elapsed_ns(struct ws_record *record)
{
	u64 elapsed_ns;

	if (!ws_test_ok(record))
		abort();
	elapsed_ns = record->elapsed_ns;
	free(record);
	return elapsed_ns;
}
