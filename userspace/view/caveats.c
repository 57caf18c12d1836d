// SPDX-License-Identifier: GPL-2.0
/* A set of caveats as people read it. */
#include "view/view.h"

const char *ws_caveat_tag(u32 set)
{
	return set ? ws_phrase(" (%s)", ws_keep(ws_caveat_names(set, ", "))) : "";
}

const char *ws_model_tag(const struct ws_outcome *run)
{
	const char *model = ws_outcome_model(run);

	return ws_outcome_simulated(run) ? ws_phrase(" (simulated machine %.100s)", model) : "";
}

void ws_print_caveats(FILE *out, const char *label, u32 set)
{
	ws_for_each_caveat(caveat, set)
		ws_print_field(out, label, "%s: %s", ws_caveats[caveat].name,
			       ws_caveats[caveat].meaning);
}
