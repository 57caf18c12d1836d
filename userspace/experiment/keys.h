/* SPDX-License-Identifier: GPL-2.0 */
/* Sweeping a workload's key, as in -L rate=1000,2000. It is short for a list of whole workloads. */
#ifndef WS_KEYS_H
#define WS_KEYS_H

#include "experiment/experiment.h"

/* Whether @name is a key of some workload, and not a parameter. */
bool ws_is_workload_key(const char *name);

/*
 * Replace each axis that is such a key: every workload of @sweep is listed once for each of the
 * key's values. The limit on combinations must have been checked.
 */
int ws_sweep_fold_keys(struct ws_sweep *sweep);

#endif
