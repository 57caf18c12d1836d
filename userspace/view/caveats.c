// SPDX-License-Identifier: GPL-2.0
/* A set of caveats as people read it. */
#include <stdlib.h>

#include "result/simulated.h"
#include "view/caveats.h"
#include "view/table.h"

struct ws_caveat_tag ws_caveat_tag(u32 set)
{
	char *names = ws_caveat_names(set, ", ");
	struct ws_caveat_tag tag = {};

	if (set)
		snprintf(tag.text, sizeof(tag.text), " (%s)", names);
	free(names);
	return tag;
}

struct ws_caveat_tag ws_model_tag(const struct ws_outcome *run)
{
	struct ws_caveat_tag tag = {};

	if (ws_outcome_simulated(run))
		snprintf(tag.text, sizeof(tag.text), " (simulated machine %.100s)",
			 ws_outcome_model(run));
	return tag;
}

void ws_print_caveats(FILE *out, const char *label, u32 set)
{
	ws_for_each_caveat(caveat, set)
		ws_print_field(out, label, "%s: %s", ws_caveat_name(caveat),
			       ws_caveat_meaning(caveat));
}
