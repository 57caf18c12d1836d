// SPDX-License-Identifier: GPL-2.0
/* Which caveats a run or a whole result has. */
#include "result/result.h"

char *ws_caveat_names(u32 set, const char *separator)
{
	char *names = NULL;

	ws_for_each_caveat(caveat, set)
		ws_append(&names, separator, "%s", ws_caveats[caveat].name);
	return names ?: ws_need(strdup(""));
}

/* A caveat that no record can show is a key in the JSON of the run, or of the result. */
static u32 saved_caveat(const json_t *json, enum ws_caveat caveat)
{
	return json_is_true(json_object_get(json, ws_caveats[caveat].name)) ? BIT(caveat) : 0;
}

u32 ws_run_caveats(const struct ws_outcome *run)
{
	return ws_record_caveats(run->record) | saved_caveat(run->json, WS_CAVEAT_UNACCOUNTED);
}

u32 ws_experiment_caveats(const struct ws_result *result)
{
	return saved_caveat(result->json, WS_CAVEAT_CUT_SHORT);
}

u32 ws_result_caveats(const struct ws_result *result)
{
	u32 set = ws_experiment_caveats(result);

	for (size_t i = 0; i < result->nr_runs; i++)
		set |= ws_run_caveats(result->runs[i]);
	return set;
}

size_t ws_runs_with_caveat(const struct ws_result *result, enum ws_caveat caveat)
{
	size_t count = 0;

	for (size_t i = 0; i < result->nr_runs; i++)
		count += !!(ws_run_caveats(result->runs[i]) & BIT(caveat));
	return count;
}
