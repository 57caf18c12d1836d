/* SPDX-License-Identifier: GPL-2.0 */
/* Running the same cases on user threads and on a simulated machine. */
#ifndef WS_VALIDATE_H
#define WS_VALIDATE_H

#include <jansson.h>

#include "stats/validation.h"

/*
 * Run every design on a case of each workload, at worker counts from 1 to all CPUs of the
 * machine @model, for at most about @budget_ns. The caller frees @validation->cases.
 */
int ws_validate(struct ws_validation *validation, json_t *model, u64 budget_ns,
		void (*progress)(u64 done, u64 total, u64 spent_ns, const char *doing));

#endif
