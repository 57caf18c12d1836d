/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the engine on a simulated machine for a test, with no tool in between. */
#ifndef WS_TEST_SIMULATE_H
#define WS_TEST_SIMULATE_H

#include "sim/sim.h"

/* A built-in machine. */
struct ws_model ws_test_model(const char *name);

/*
 * Simulate a line of parameters to the end. The caller gives the record to free(). If the
 * parameters are refused, print why and give NULL. @design may be NULL; see struct ws_host.
 * Another seed also gives another schedule.
 */
__printf(3, 4) struct ws_record *ws_test_simulate_on(const struct ws_model *model,
						     const struct ws_design *design,
						     const char *format, ...);

/* The same on the machine "large", with the design that the parameters name. */
#define ws_test_simulate(...) ws_test_simulate_on(NULL, NULL, __VA_ARGS__)

/* Free @record, and return its time. The test ends here unless the run was ok. */
u64 ws_test_elapsed_ns(struct ws_record *record);
#define ws_simulated_ns(...) ws_test_elapsed_ns(ws_test_simulate(__VA_ARGS__))

#endif
