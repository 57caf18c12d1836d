/* SPDX-License-Identifier: GPL-2.0 */
/* Measuring this machine into a machine file, and checking the simulator against it. */
#ifndef WS_CALIBRATE_H
#define WS_CALIBRATE_H

#include <jansson.h>

#include "base/topology.h"

/*
 * Measure every constant that can be measured on the CPUs of @topology, and take the others
 * from the default machine. *@file is a new object. Returns an exit status.
 */
int ws_calibrate(json_t **file, const char *name, const struct ws_topology *topology);

#endif
