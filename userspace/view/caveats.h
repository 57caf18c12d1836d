/* SPDX-License-Identifier: GPL-2.0 */
/* A set of caveats as people read it: a short mark beside a time, or a sentence for each. */
#ifndef WS_VIEW_CAVEATS_H
#define WS_VIEW_CAVEATS_H

#include "result/caveats.h"

struct ws_caveat_mark {
	char text[128];
};

/* " (emulated, fenced)", or nothing for an empty @set. It lasts to the end of the statement. */
struct ws_caveat_mark ws_caveat_mark(u32 set);

/* The mark for a time that @run measured. */
static inline struct ws_caveat_mark ws_time_mark(const struct ws_outcome *run)
{
	return ws_caveat_mark(ws_run_caveats(run));
}

/* What a reader of @run alone must be told: its own caveats, and those of its experiment. */
static inline u32 ws_shown_caveats(const struct ws_result *result, const struct ws_outcome *run)
{
	return ws_run_caveats(run) | ws_experiment_caveats(result);
}

/* A line for each caveat in @set, with its name and meaning after @label. */
void ws_print_caveats(FILE *out, const char *label, u32 set);

#endif
