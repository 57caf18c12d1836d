/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The reasons for which a run's times must not be taken at face value. Every
 * table, export and picture walks this one list, so a new caveat is one row.
 */
#ifndef WS_CAVEATS_H
#define WS_CAVEATS_H

#include "result/result.h"

enum ws_caveat {
	WS_CAVEAT_EMULATED,
	WS_CAVEAT_FENCED,
	WS_CAVEAT_THROTTLED,
	WS_CAVEAT_PAUSED,
	WS_CAVEAT_MOVED,
	WS_CAVEAT_CUT_SHORT,
	WS_NR_CAVEATS
};

/* A set of caveats is a u32 with a bit for each. These mean that the host disturbed a run. */
#define WS_DISTURBING_CAVEATS \
	(BIT(WS_CAVEAT_THROTTLED) | BIT(WS_CAVEAT_PAUSED) | BIT(WS_CAVEAT_MOVED))

#define ws_for_each_caveat(caveat, set)                                       \
	for (enum ws_caveat caveat = 0; (caveat) < WS_NR_CAVEATS; (caveat)++) \
		if ((set)&BIT(caveat))

/* One word, which is also its key in a result file: "throttled". */
const char *ws_caveat_name(enum ws_caveat caveat);

/* What happened and what follows, as a clause that can stand after the name and a colon. */
const char *ws_caveat_meaning(enum ws_caveat caveat);

/* The names of those in @set, as a new string, which is empty if @set is. */
char *ws_caveat_names(u32 set, const char *separator);

/* Those that a record shows by itself, for a run that is not part of a result. */
u32 ws_record_caveats(const struct ws_record *record);

/* Those of one run. They do not include being cut short, which concerns the experiment. */
u32 ws_run_caveats(const struct ws_outcome *run);

/* Those that hold for all runs of @result because of the way in which the experiment went. */
u32 ws_experiment_caveats(const struct ws_result *result);

/* Those of the experiment, and those of any of its runs. */
u32 ws_result_caveats(const struct ws_result *result);

#endif
