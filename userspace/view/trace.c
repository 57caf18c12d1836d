// SPDX-License-Identifier: GPL-2.0
/* The output of wsbench trace: the timeline, and notes on how far to trust it. */
#include "view/caveats.h"
#include "view/number.h"
#include "view/timeline.h"
#include "view/trace.h"

int ws_print_trace(FILE *out, const char *backend, const json_t *model,
		   const struct ws_record *record)
{
	/* The timeline is printed straight from @record, so the run need not hold a copy. */
	json_t *more = json_pack("{snsO*}", "timeline", "model", json_object_get(model, "name"));
	struct ws_result *result = ws_result_new();
	const struct ws_outcome *run = ws_result_add_with(result, backend, record, more);
	u64 first_ns;
	u32 full = ws_timeline_full(record, &first_ns);

	ws_print_timeline(out, run, record);
	ws_note("%s entries over %s on the %s backend%s%s", ws_format_count(record->nr_entries),
		ws_format_ns(record->elapsed_ns), backend, ws_model_tag(run),
		run->emulated ? " (emulated CPU)" : "");
	ws_for_each_caveat(caveat, ws_run_caveats(run))
		ws_note("%s: %s", ws_caveat_name(caveat), ws_caveat_meaning(caveat));
	if (full)
		ws_note("%u of %u timelines end early, the first at %s: raise timeline=%llu", full,
			record->nr_rows, ws_format_ns(first_ns), record->config.timeline);
	ws_result_free(result);
	if (record->verdict != WS_VERDICT_OK)
		return ws_complain(WS_EXIT_FAILED, "%s: %s", ws_verdict_name(record->verdict),
				   record->reason.text);
	return 0;
}
