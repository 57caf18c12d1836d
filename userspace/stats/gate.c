// SPDX-License-Identifier: GPL-2.0
/* The gate of wsbench compare, which decides its exit status. */
#include <math.h>

#include "result/caveats.h"
#include "stats/gate.h"
#include "util/words.h"

bool ws_gate_add(struct ws_gate *gate, const struct ws_pair *pair)
{
	bool slower = !isnan(gate->allowed) && pair->change.significant &&
		      pair->change.ratio > 1 + gate->allowed / 100;

	gate->compared++;
	gate->undecidable += ws_pair_is_short(pair);
	gate->unmeasured += isnan(pair->change.p);
	gate->slower += slower;
	return slower;
}

/* The gate does not pass if it saw only some of the runs, or too few ever to fail. */
static int check_gate_is_whole(const struct ws_gate *gate, const struct ws_side *sides,
			       int nr_sides)
{
	int status = WS_EXIT_OK;

	for (int i = 0; i < nr_sides; i++) {
		const struct ws_side *side = &sides[i];

		if (ws_result_caveats(side->result) & BIT(WS_CAVEAT_CUT_SHORT))
			status = ws_complain(
				WS_EXIT_USAGE,
				"--fail-if-slower: %s was cut short; run it again to its end",
				side->path);
	}
	if (gate->missing)
		status = ws_complain(WS_EXIT_USAGE,
				     "--fail-if-slower: %s lacks %zu variant%s of %s; %s",
				     sides[1].path, gate->missing, ws_plural(gate->missing),
				     sides[0].path,
				     "run the same variants, or choose some with --where");
	if (gate->unmeasured)
		status = ws_complain(WS_EXIT_USAGE, "--fail-if-slower: %s; %s",
				     "that --metric is n/a in some runs",
				     "run more requests, or choose with --where");
	if (gate->undecidable)
		status = ws_complain(WS_EXIT_USAGE,
				     "--fail-if-slower: too few runs to tell; each side needs %d",
				     WS_RUNS_FOR_TEST);
	return status;
}

int ws_gate_conclude(const struct ws_gate *gate, const struct ws_side *sides, int nr_sides)
{
	for (int i = 0; i < nr_sides; i++)
		if (ws_result_status(sides[i].result))
			return WS_EXIT_FAILED;
	if (gate->slower)
		return WS_EXIT_SLOWER;
	return isnan(gate->allowed) ? WS_EXIT_OK : check_gate_is_whole(gate, sides, nr_sides);
}
