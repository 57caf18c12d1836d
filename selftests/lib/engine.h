/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the engine on user threads or a simulated machine, with no tool in between. */
#ifndef WS_TEST_ENGINE_H
#define WS_TEST_ENGINE_H

#include "engine/run.h"
#include "queues/designs.h"
#include "sim/sim.h"
#include "util/message.h"

/* The CPUs that this process may use, each a core of its own on one cache and node. */
const struct ws_topology *ws_test_topology(void);

/* Create a run from a line of parameters. @host may be NULL, and so may its topology. */
int __must_check ws_test_create(struct ws_run **run, const char *words, const struct ws_host *host,
				struct ws_error *error);

/* Start @run, wait for it, destroy it and give its record. Free that with ws_record_free(). */
struct ws_record *ws_test_finish(struct ws_run *run);

/* Both steps. If the parameters are refused, print why and give NULL. */
struct ws_record *ws_test_run_on(const struct ws_host *host, const char *words);
#define ws_test_run(...) ws_test_run_on(NULL, ws_phrase(__VA_ARGS__))

/* Whether @record exists and is ok. If not, print its parameters and its reason. */
bool ws_test_ok(const struct ws_record *record);

/* Whether every identity among the counters of a finished run holds. It prints those that fail. */
bool ws_test_balances(const struct ws_record *record);

/* A built-in machine. */
struct ws_model ws_test_model(const char *name);

/*
 * Simulate a line of parameters to the end. The caller gives the record to free(). If the
 * parameters are refused, print why and give NULL. @design may be NULL; see struct ws_host.
 * Another seed also gives another schedule.
 */
struct ws_record *ws_test_simulate_on(const struct ws_model *model, const struct ws_design *design,
				      const char *words);

/* The same on the machine "large", with the design that the parameters name. */
#define ws_test_simulate(...) ws_test_simulate_on(NULL, NULL, ws_phrase(__VA_ARGS__))

/* Free @record, and return its time. The test ends here unless the run was ok. */
u64 ws_test_elapsed_ns(struct ws_record *record);
#define ws_simulated_ns(...) ws_test_elapsed_ns(ws_test_simulate(__VA_ARGS__))

#endif
