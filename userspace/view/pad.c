// SPDX-License-Identifier: GPL-2.0
/* What the padding experiment found: a table for each pair of CPUs, and a conclusion. */
#include "view/view.h"
#include "view/reports.h"

static const char *const distances[WS_NR_DISTANCES] = {
	[WS_SAME_CORE] = "share a core",
	[WS_SAME_CACHE] = "share a cache",
	[WS_SAME_NODE] = "share only a node",
	[WS_REMOTE] = "share nothing",
};

static void add_times(struct ws_table *table, const struct ws_cpu_pair *pair, size_t which)
{
	const struct ws_pad_finding *finding = &pair->findings[which];

	ws_table_cells(table, ws_cases[which].name);
	for (enum ws_arm arm = 0; arm < WS_NR_ARMS; arm++)
		ws_table_cells(table, ws_format_time(finding->median_ns[arm]));
	ws_table_cells(table, ws_format_share(finding->noise),
		       ws_format_count(pair->trials[which].rounds));

	if (isnan(finding->noise))
		return;
	ws_table_cell(table, "  against the best");
	for (enum ws_arm arm = 0; arm < WS_TWIN; arm++) {
		if (finding->slower[arm] || (arm == WS_PACKED && finding->packed_wins))
			ws_table_cell(table, "%+.1f%%", 100 * (finding->ratio[arm] - 1));
		else
			ws_table_cells(table, arm == finding->best ? "best" : "~");
	}
	ws_table_cells(table, "", "", "");
}

static void add_events(struct ws_table *table, const struct ws_cpu_pair *pair, size_t which)
{
	const struct ws_event_sums *sums = pair->sums[which];

	for (size_t i = 0; i < pair->events.count; i++) {
		if (pair->event_problems[i])
			continue;
		ws_table_cell(table, "  %s%s", pair->events.event[i].name,
			      pair->multiplexed[i] ? " (multiplexed)" : "");
		for (enum ws_arm arm = 0; arm < WS_NR_ARMS; arm++)
			ws_table_cells(table,
				       ws_format_scaled(sums[arm].events[i] / sums[arm].tasks));
		ws_table_cells(table, "", "");
	}
}

static void print_table(FILE *out, const struct ws_cpu_pair *pair)
{
	struct ws_table *table = ws_table_with(WS_PLAIN, "per task", ">pad=0", ">pad=64",
					       ">pad=128", ">pad=256", ">256 again", ">noise",
					       ">rounds");

	for (size_t i = 0; i < ws_cpu_pair_cases(pair); i++) {
		add_times(table, pair, i);
		add_events(table, pair, i);
	}
	ws_table_finish(table, out);
	if (ws_cpu_pair_cases(pair) < WS_NR_CASES)
		fputs("Queues on two nodes are never neighbours, so that case is left out.\n", out);
	for (size_t i = 0; i < pair->events.count; i++)
		if (pair->event_problems[i])
			fprintf(out, "%s: n/a, %s\n", pair->events.event[i].name,
				pair->event_problems[i]);
}

/* The case in which pad=0 loses most. */
static size_t control_case(const struct ws_cpu_pair *pair)
{
	double most = 0;
	size_t found = 0;

	for (size_t i = 0; i < ws_cpu_pair_cases(pair); i++) {
		if (pair->findings[i].slower[WS_PACKED] &&
		    pair->findings[i].ratio[WS_PACKED] > most) {
			most = pair->findings[i].ratio[WS_PACKED];
			found = i;
		}
	}
	return found;
}

static void print_why_not(FILE *out, const struct ws_cpu_pair *pair, double noise)
{
	const size_t rounds = pair->trials[ws_cpu_pair_cases(pair) - 1].rounds;

	fputs("This pair cannot tell: ", out);
	if (pair->caveats & ~WS_HARMLESS_CAVEATS)
		fprintf(out, "its times cannot be compared%s.\n",
			ws_caveat_tag(pair->caveats & ~WS_HARMLESS_CAVEATS));
	else if (isnan(noise))
		fputs("there were too few rounds; give it more --seconds.\n", out);
	else if (noise > WS_MOST_NOISE)
		fprintf(out, "the noise is %s, and must be at most %.0f%%.%s\n",
			ws_format_share(noise), 100 * WS_MOST_NOISE,
			rounds == WS_MAX_TRIAL_ROUNDS ? "" : " More --seconds may lower it.");
	else
		fputs("the control failed, as packed was not slower by more than the noise.\n",
		      out);
}

void ws_cpu_pair_print(FILE *out, const struct ws_cpu_pair *pair)
{
	enum ws_arm arm = ws_cpu_pair_recommend(pair);
	double noise = ws_worst_noise(pair->findings, ws_cpu_pair_cases(pair));
	size_t control = control_case(pair);

	fprintf(out, "\nCPUs %u and %u %s%s.\n", pair->cpus[0], pair->cpus[1],
		distances[pair->distance], ws_caveat_tag(pair->caveats));
	print_table(out, pair);
	ws_print_caveats(out, "caveat", pair->caveats, NULL);
	if (arm == WS_NR_ARMS) {
		print_why_not(out, pair, noise);
		return;
	}
	ws_print_folded(out, 0, "The control holds: packed takes %.2f times as long (%s).",
			pair->findings[control].ratio[WS_PACKED], ws_cases[control].name);
	ws_print_folded(out, 0, "This pair needs pad=%u. A gain below %s from more may not show.",
			ws_arm_pads[arm], ws_format_share(noise));
}

void ws_pad_print_heading(FILE *out, const char *backend, char *const *words)
{
	fprintf(out, "Padding on the %s backend", backend);
	for (char *const *word = words; *word; word++)
		fprintf(out, "%s%s", word == words ? ", with " : " ", ws_harmless(WS_PLAIN, *word));
	fputs(". ~ cannot be told from the best.\n", out);
}

void ws_pad_print_skipped(FILE *out, enum ws_distance distance)
{
	fprintf(out, "\nNot tried, for lack of a pair: CPUs that %s.\n", distances[distance]);
}

void ws_pad_print_conclusion(FILE *out, const struct ws_pad_result *result)
{
	if (result->needed == WS_PACKED) {
		fputs("\nThis machine cannot tell which padding it needs.\n", out);
		return;
	}
	fprintf(out, "\nRecommended: pad=%u, the smallest that cannot be told from the best; ",
		ws_arm_pads[result->needed]);
	fprintf(out, "pad=0 takes %.2fx the time.\n", result->packed_ratio);
	for (enum ws_distance distance = 0; distance < WS_NR_DISTANCES; distance++)
		if (result->undecided[distance])
			fprintf(out, "That leaves out CPUs that %s, which could not tell.\n",
				distances[distance]);
}
