/* SPDX-License-Identifier: GPL-2.0 */
/* Which caveats a run or a whole result has. report/caveat.h lists them. */
#ifndef WS_CAVEATS_H
#define WS_CAVEATS_H

#include "report/caveat.h"
#include "result/result.h"

/* Join the names of the caveats in @set into a new string, which is empty if @set is. */
char *ws_caveat_names(u32 set, const char *separator);

/* The caveats of one run. They never include cut_short, which concerns the whole experiment. */
u32 ws_run_caveats(const struct ws_outcome *run);

/* The caveats that hold for all runs of @result because of how the experiment went. */
u32 ws_experiment_caveats(const struct ws_result *result);

/* The caveats of the experiment, together with those of any of its runs. */
u32 ws_result_caveats(const struct ws_result *result);

/* Count the runs that have @caveat. A caveat of the experiment is in none of them. */
size_t ws_runs_with_caveat(const struct ws_result *result, enum ws_caveat caveat);

#endif
