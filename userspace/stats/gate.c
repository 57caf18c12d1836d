// SPDX-License-Identifier: GPL-2.0
/*
 * The gate of wsbench compare. It must seldom fail identical code, and two things work
 * against that:
 *
 * Chance. Each row is a test, so the rows share the significance level between them.
 *
 * Drift. Files made at different times differ by what the machine did meanwhile. That moves
 * all runs of a file together, so more runs make it look more significant. The other rows
 * cannot measure it, as a real slowdown may move them all too. So each row is judged by what
 * its own runs show of the machine: the time that the host took from them is left out, and
 * the change must exceed the way that they scatter.
 *
 * A simulation does not drift, and identical code repeats its runs exactly, so equal samples
 * pass however small they are. Chance remains for the rest: any edit, even a harmless one,
 * sends each run down another schedule, so one run cannot show that the code is slower.
 */
#include <math.h>

#include "stats/compare.h"

/*
 * A host that takes CPU time from a run also slows what it leaves, through the caches and
 * through sibling threads. Runs that lost 80% of their time took 40% more CPU time.
 */
#define CROWDING 0.5

void ws_gate_add(struct ws_gate *gate, const struct ws_pairs *pairs)
{
	ws_for_each_pair(pair, pairs) {
		ws_grow(gate->rows, gate->nr_rows);
		gate->rows[gate->nr_rows++] = (struct ws_gate_row){ *pair, NAN, 1 };
	}
}

/* Bonferroni's correction. A p-value is two-sided, and only one side fails the gate. */
static double level(const struct ws_gate *gate)
{
	return WS_ALPHA / fmax(1, gate->nr_rows / 2.0);
}

static bool is_simulated(const struct ws_pair *pair)
{
	return pair->before->caveats & pair->after->caveats & BIT(WS_CAVEAT_SIMULATED);
}

/* A percentile may rightly be missing from a few runs. A time may not. */
static bool is_measured(const struct ws_pair *pair)
{
	return !isnan(pair->change.p) &&
	       pair->before->samples[WS_METRIC_time].count == pair->before->nr_runs &&
	       pair->after->samples[WS_METRIC_time].count == pair->after->nr_runs;
}

static bool has_enough_runs(const struct ws_gate *gate, const struct ws_pair *pair)
{
	const struct ws_sample old = pair->before->samples[pair->metric];
	const struct ws_sample new = pair->after->samples[pair->metric];
	bool repeated = is_simulated(pair) && old.count == new.count;

	for (size_t i = 0; repeated && i < old.count; i++)
		repeated = old.values[i] == new.values[i];
	return repeated || ws_least_p(old.count, new.count) < level(gate);
}

/* The share of the workers' time that the host took, over all runs of @variant. */
static double mean_taken(const struct ws_variant *variant)
{
	double sum = 0;

	for (size_t i = 0; i < variant->nr_runs; i++)
		sum += ws_host_share(variant->runs[i]);
	return sum / variant->nr_runs;
}

/* The upper quartile over the lower. A sample of mostly zeros gives no such ratio. */
static double scatter(struct ws_sample sample)
{
	const double lower = sample.values[sample.count / 4];

	return lower > 0 ? sample.values[sample.count - 1 - sample.count / 4] / lower : 1;
}

static void judge_row(const struct ws_gate *gate, struct ws_gate_row *row)
{
	const struct ws_pair *pair = &row->pair;
	const bool drifts = gate->apart && !is_simulated(pair);

	/* A fall in a metric that should be high is judged as a rise from the new to the old. */
	const bool turned = ws_metrics[pair->metric].better == WS_HIGHER;
	const struct ws_variant *from = turned ? pair->after : pair->before;
	const struct ws_variant *to = turned ? pair->before : pair->after;
	double *values __free(free) = ws_need(calloc(from->nr_runs + to->nr_runs, sizeof(*values)));
	const struct ws_sample old = ws_variant_gather(values, from, pair->metric, drifts);
	const struct ws_sample new = ws_variant_gather(values + from->nr_runs, to, pair->metric,
						       drifts);

	row->ratio = ws_median(new) / ws_median(old);
	if (drifts)
		row->drift = fmax(scatter(old), scatter(new)) *
			     (1 + CROWDING * mean_taken(pair->after));

	/* Test the new runs against what the old might have become on the drifted machine. */
	for (size_t i = 0; i < old.count; i++)
		values[i] *= row->drift;
	row->slower = row->ratio > fmax(row->drift, 1 + gate->allowed / 100) &&
		      ws_mann_whitney(old, new) < level(gate);
	row->decided = row->slower || (is_measured(pair) && has_enough_runs(gate, pair));
}

size_t ws_gate_judge(struct ws_gate *gate)
{
	size_t slower = 0;

	ws_for_each_gate_row(row, gate) {
		if (!isnan(row->pair.change.p) && !gate->unlike)
			judge_row(gate, row);
		slower += row->slower;
	}
	return slower;
}

static int check_rows(const struct ws_gate *gate)
{
	size_t needed = WS_RUNS_FOR_TEST;
	bool too_few = false;

	ws_for_each_gate_row(row, gate) {
		const struct ws_pair *pair = &row->pair;

		if (!is_measured(pair))
			return ws_complain(WS_EXIT_USAGE,
					   "--fail-if-slower: %s is n/a in some runs; %s",
					   isnan(pair->change.p) ? ws_metrics[pair->metric].name :
								   "time",
					   "make the runs longer, or choose with --where");
		too_few |= !row->decided;
	}
	if (!too_few)
		return WS_EXIT_OK;
	while (ws_least_p(needed, needed) >= level(gate))
		needed++;
	return ws_complain(
		WS_EXIT_USAGE,
		"--fail-if-slower: too few runs ever to fail; with %zu row%s, each side needs %zu",
		gate->nr_rows, ws_plural(gate->nr_rows), needed);
}

/* The gate does not pass if it saw only some of the runs, or too few ever to fail. */
static int check_gate_is_whole(const struct ws_gate *gate, const struct ws_side *sides,
			       int nr_sides)
{
	int status = WS_EXIT_OK;

	if (gate->unlike)
		return ws_complain(WS_EXIT_USAGE, "--fail-if-slower: %s; %s",
				   "a simulated run can be judged only against the same model",
				   "give both sides the same --machine and --barrier");
	for (int i = 0; i < nr_sides; i++)
		if (ws_result_caveats(sides[i].result) & BIT(WS_CAVEAT_CUT_SHORT))
			status = ws_complain(WS_EXIT_USAGE,
					     "--fail-if-slower: %s was cut short; %s",
					     sides[i].path, "run it again to its end");
	if (gate->missing)
		status = ws_complain(WS_EXIT_USAGE,
				     "--fail-if-slower: %s lacks %zu variant%s of %s; %s",
				     sides[1].path, gate->missing, ws_plural(gate->missing),
				     sides[0].path,
				     "run the same variants, or choose some with --where");
	return check_rows(gate) ?: status;
}

int ws_gate_conclude(const struct ws_gate *gate, const struct ws_side *sides, int nr_sides)
{
	for (int i = 0; i < nr_sides; i++)
		if (ws_result_status(sides[i].result))
			return WS_EXIT_FAILED;
	ws_for_each_gate_row(row, gate)
		if (row->slower)
			return WS_EXIT_SLOWER;
	return isnan(gate->allowed) ? WS_EXIT_OK : check_gate_is_whole(gate, sides, nr_sides);
}
