/* SPDX-License-Identifier: GPL-2.0 */
/* What a result says of the simulated machine on which its runs took place. */
#ifndef WS_RESULT_SIMULATED_H
#define WS_RESULT_SIMULATED_H

#include "result/result.h"

/*
 * Save the machine file @model in @result, and describe that machine in place of the host.
 * If @model is NULL, this does nothing.
 */
void ws_result_set_model(struct ws_result *result, json_t *model);

static inline bool ws_outcome_simulated(const struct ws_outcome *run)
{
	return run->record->flags & WS_RECORD_SIMULATED;
}

/* The name of the run's simulated machine, or NULL if the run was measured. */
const char *ws_outcome_model(const struct ws_outcome *run);

#endif
