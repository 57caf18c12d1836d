/* SPDX-License-Identifier: GPL-2.0 */
/* A set of caveats as people read it: a short tag beside a time, or a sentence for each. */
#ifndef WS_VIEW_CAVEATS_H
#define WS_VIEW_CAVEATS_H

#include "result/caveats.h"

/* Return a tag such as " (emulated, fenced)", which is empty if @set is. */
const char *ws_caveat_tag(u32 set);

/* The tag for a time that @run measured. */
static inline const char *ws_time_tag(const struct ws_outcome *run)
{
	return ws_caveat_tag(ws_run_caveats(run));
}

/* What follows the backend's name: " (simulated machine large)", or nothing if @run is measured. */
const char *ws_model_tag(const struct ws_outcome *run);

/* The caveats to show with a single @run: its own, and those of its experiment. */
static inline u32 ws_shown_caveats(const struct ws_result *result, const struct ws_outcome *run)
{
	return ws_run_caveats(run) | ws_experiment_caveats(result);
}

/* A line for each caveat in @set, with its name and meaning after @label. */
void ws_print_caveats(FILE *out, const char *label, u32 set);

#endif
