// SPDX-License-Identifier: GPL-2.0
/* The table of caveats, and which of them a run or a result has. */
#include "result/caveats.h"
#include "util/words.h"

static const struct {
	const char *name;
	u32 record_flag;
	const char *meaning;
} caveats[WS_NR_CAVEATS] = {
	[WS_CAVEAT_EMULATED] = { "emulated", WS_RECORD_EMULATED,
				 "the counters hold, but the times say nothing of real hardware" },
	[WS_CAVEAT_FENCED] = { "fenced", WS_RECORD_FENCED,
			       "with no asymmetric barrier here, each pop paid for a fence" },
	[WS_CAVEAT_THROTTLED] = { "throttled", WS_RECORD_THROTTLED,
				  "a cgroup's CPU quota stopped the threads for part of the run" },
	[WS_CAVEAT_PAUSED] = { "paused", WS_RECORD_PAUSED,
			       "the process was stopped or frozen while the clock ran on" },
	[WS_CAVEAT_MOVED] = { "moved", WS_RECORD_MOVED,
			      "a thread was moved off its CPU, and may have shared another's" },
	[WS_CAVEAT_CUT_SHORT] = { "cut_short", 0,
				  "the experiment was cut short, so runs or variants are missing" },
};

const char *ws_caveat_name(enum ws_caveat caveat)
{
	return caveats[caveat].name;
}

const char *ws_caveat_meaning(enum ws_caveat caveat)
{
	return caveats[caveat].meaning;
}

char *ws_caveat_names(u32 set, const char *separator)
{
	char *names = NULL;

	ws_for_each_caveat(caveat, set)
		ws_append(&names, separator, "%s", caveats[caveat].name);
	return names ?: ws_need(strdup(""));
}

u32 ws_record_caveats(const struct ws_record *record)
{
	u32 set = 0;

	for (enum ws_caveat caveat = 0; caveat < WS_NR_CAVEATS; caveat++) {
		if (record->flags & caveats[caveat].record_flag)
			set |= BIT(caveat);
	}
	return set;
}

u32 ws_run_caveats(const struct ws_outcome *run)
{
	return ws_record_caveats(run->record) | (run->emulated ? BIT(WS_CAVEAT_EMULATED) : 0);
}

u32 ws_experiment_caveats(const struct ws_result *result)
{
	const json_t *cut_short = json_object_get(result->json, caveats[WS_CAVEAT_CUT_SHORT].name);

	return json_is_true(cut_short) ? BIT(WS_CAVEAT_CUT_SHORT) : 0;
}

u32 ws_result_caveats(const struct ws_result *result)
{
	u32 set = ws_experiment_caveats(result);

	for (size_t i = 0; i < result->nr_runs; i++)
		set |= ws_run_caveats(result->runs[i]);
	return set;
}
