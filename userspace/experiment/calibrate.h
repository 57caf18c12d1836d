/* SPDX-License-Identifier: GPL-2.0 */
/* Fitting a machine file to this machine, and testing it against real runs. */
#ifndef WS_CALIBRATE_H
#define WS_CALIBRATE_H

#include "backend/backend.h"
#include "queues/designs.h"
#include "stats/statistics.h"

/*
 * validate.c:
 * Runs the same cases on user threads and on a simulated machine.
 *
 *   open, run for real..., simulate, close
 */

/* The most times that the cases can be run for real. */
#define WS_VALIDATOR_PASSES 15

/* A workload and a number of workers make a row, which has a case for each design. */
struct ws_validation_row {
	const char *workload;
	u32 rounds;
	u32 workers;
	double passes_ns[WS_NR_DESIGNS][WS_VALIDATOR_PASSES];
	double real_ns[WS_NR_DESIGNS];
	double simulated_ns[WS_NR_DESIGNS];
};

struct ws_validator {
	struct ws_backend *real;
	struct ws_validation_row *rows;
	u32 nr_rows;
	u32 nr_simulated; /* the other rows were left out for want of time */
	u32 passes;
};

/* Plan the cases for a machine of @cpus. Zero @validator first, and close it in any case. */
int ws_validator_open(struct ws_validator *validator, u32 cpus);
void ws_validator_close(struct ws_validator *validator);

/* Run each case once on user threads. Returns an exit status. */
int ws_validator_run_real(struct ws_validator *validator);

/*
 * Simulate the cases on @model, and start no further workload once the clock has reached
 * @deadline_ns. Returns an exit status.
 */
int ws_validator_simulate(struct ws_validator *validator, json_t *model, u64 deadline_ns,
			  void (*progress)(u64 done, u64 total, u64 spent_ns, const char *doing));

/* calibrate.c: measuring this machine into a machine file. */

/*
 * Measure every constant that can be measured on the CPUs of @topology, and take the others
 * from the default machine. *@file is a new object. Returns an exit status.
 *
 * Unless @validator is NULL, this opens it and runs its cases for real in between the probes,
 * so that both meet the machine in the same states.
 */
int ws_calibrate(json_t **file, const struct ws_topology *topology, struct ws_validator *validator);

#endif
