/* SPDX-License-Identifier: GPL-2.0 */
/* Measuring this machine into a machine file. */
#ifndef WS_CALIBRATE_H
#define WS_CALIBRATE_H

#include "base/topology.h"
#include "experiment/validate.h"

/*
 * Measure every constant that can be measured on the CPUs of @topology, and take the others
 * from the default machine. *@file is a new object. Returns an exit status.
 *
 * Unless @validator is NULL, this opens it and runs its cases for real in between the probes,
 * so that both meet the machine in the same states.
 */
int ws_calibrate(json_t **file, const struct ws_topology *topology,
		 struct ws_validator **validator);

#endif
