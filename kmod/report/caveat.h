/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The reasons for which a run's times must not be taken at face value. Every
 * table, export and picture walks this one list, so a new caveat is one row.
 */
#ifndef WS_CAVEAT_H
#define WS_CAVEAT_H

#include "report/record.h"

enum ws_caveat {
	WS_CAVEAT_SIMULATED,
	WS_CAVEAT_EMULATED,
	WS_CAVEAT_HOSTED,
	WS_CAVEAT_INFLATED,
	WS_CAVEAT_FENCED,
	WS_CAVEAT_THROTTLED,
	WS_CAVEAT_PAUSED,
	WS_CAVEAT_MOVED,
	WS_CAVEAT_UNSUSTAINED,
	WS_CAVEAT_UNACCOUNTED,
	WS_CAVEAT_CUT_SHORT,
	WS_NR_CAVEATS
};

/*
 * A set of caveats is a u32 with a bit for each. This set holds those which mean that the
 * host disturbed a run.
 */
#define WS_DISTURBING_CAVEATS \
	(BIT(WS_CAVEAT_THROTTLED) | BIT(WS_CAVEAT_PAUSED) | BIT(WS_CAVEAT_MOVED))

#define ws_for_each_caveat(caveat, set)                                       \
	for (enum ws_caveat caveat = 0; (caveat) < WS_NR_CAVEATS; (caveat)++) \
		if ((set)&BIT(caveat))

struct ws_caveat_row {
	const char *name;    /* one word, which is also its key in a result file */
	u32 flag;	     /* the bit of a record's flags that shows it, or 0 if none can */
	const char *meaning; /* what happened and what follows, to stand after "name: " */
};

extern const struct ws_caveat_row ws_caveats[WS_NR_CAVEATS];

/* Return the caveats that @record itself shows, for a run that is not part of a result. */
u32 ws_record_caveats(const struct ws_record *record);

#endif
