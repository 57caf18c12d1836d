// SPDX-License-Identifier: GPL-2.0
/* What the padding experiment found on a pair of CPUs, as a table and a conclusion. */
#include "pad/pair.h"
#include "view/number.h"
#include "view/table.h"

/* Beyond this, a real gain from 128 over 64 could hide in the noise. */
#define HIGH_NOISE 0.05

const char *ws_distance_phrase(enum ws_distance distance)
{
	static const char *const phrases[WS_NR_DISTANCES] = {
		[WS_SAME_CORE] = "share a core",
		[WS_SAME_CACHE] = "share a cache",
		[WS_SAME_NODE] = "share only a node",
		[WS_REMOTE] = "share nothing",
	};

	return phrases[distance];
}

static void add_times(struct ws_table *table, const struct ws_pair *pair, size_t which)
{
	const struct ws_finding *finding = &pair->findings[which];
	enum ws_arm arm;

	ws_table_row(table);
	ws_table_cell(table, "%s", ws_cases[which].name);
	for (arm = 0; arm < WS_NR_ARMS; arm++)
		ws_table_cell(table, "%s", ws_format_time(finding->median_ns[arm]).text);
	ws_table_cell(table, "%s", ws_format_share(finding->noise).text);
	ws_table_count(table, pair->trials[which].rounds);

	if (isnan(finding->noise))
		return;
	ws_table_row(table);
	ws_table_cell(table, "  against the best");
	for (arm = 0; arm < WS_TWIN; arm++) {
		if (finding->slower[arm] || (arm == WS_PACKED && finding->packed_wins))
			ws_table_cell(table, "%+.1f%%", 100 * (finding->ratio[arm] - 1));
		else
			ws_table_cell(table, "%s", arm == finding->best ? "best" : "~");
	}
}

static void add_events(struct ws_table *table, const struct ws_pair *pair, size_t which)
{
	const struct ws_event_sums *sums = pair->sums[which];
	enum ws_arm arm;
	u32 i;

	for (i = 0; i < pair->events.count; i++) {
		if (pair->event_problems[i])
			continue;
		ws_table_row(table);
		ws_table_cell(table, "  %s%s", pair->events.event[i].name,
			      pair->multiplexed[i] ? " (multiplexed)" : "");
		for (arm = 0; arm < WS_NR_ARMS; arm++)
			ws_table_cell(table, "%s",
				      ws_format_scaled(sums[arm].events[i] / sums[arm].tasks).text);
	}
}

static void print_table(FILE *out, const struct ws_pair *pair)
{
	static const char *const titles[] = { "pad=0",	   "pad=64", "pad=128", "pad=256",
					      "256 again", "noise",  "rounds" };
	struct ws_table *table = ws_table_new(WS_PLAIN);
	size_t i;

	ws_table_column(table, "per task", WS_LEFT);
	for (i = 0; i < ARRAY_SIZE(titles); i++)
		ws_table_column(table, titles[i], WS_RIGHT);
	for (i = 0; i < ws_pair_cases(pair); i++) {
		add_times(table, pair, i);
		add_events(table, pair, i);
	}
	ws_table_finish(table, out);
	if (ws_pair_cases(pair) < WS_NR_CASES)
		fputs("Queues on two nodes are never neighbours, so that case is left out.\n", out);
	for (i = 0; i < pair->events.count; i++)
		if (pair->event_problems[i])
			fprintf(out, "%s: n/a, %s\n", pair->events.event[i].name,
				pair->event_problems[i]);
}

/* The case in which packed loses most. */
static size_t control_case(const struct ws_pair *pair)
{
	double most = 0;
	size_t i, found = 0;

	for (i = 0; i < ws_pair_cases(pair); i++) {
		if (pair->findings[i].slower[WS_PACKED] &&
		    pair->findings[i].ratio[WS_PACKED] > most) {
			most = pair->findings[i].ratio[WS_PACKED];
			found = i;
		}
	}
	return found;
}

/* A gain in one case shows only if it is beyond that case's noise. */
static double worst_noise(const struct ws_pair *pair)
{
	double noise = 0;

	for (size_t i = 0; i < ws_pair_cases(pair); i++)
		noise = fmax(noise, pair->findings[i].noise);
	return noise;
}

static const char *why_not(const struct ws_pair *pair, bool emulated)
{
	size_t i;

	if (emulated)
		return "the CPU is emulated, so its times say nothing of real caches";
	for (i = 0; i < ws_pair_cases(pair); i++)
		if (isnan(pair->findings[i].noise))
			return "there were too few rounds; give it more --seconds";
	return "the control failed, as packed was not slower by more than the noise";
}

enum ws_arm ws_pair_print(FILE *out, const struct ws_pair *pair, bool emulated)
{
	enum ws_arm arm = emulated ? WS_NR_ARMS : ws_recommend(pair->findings, ws_pair_cases(pair));
	size_t control = control_case(pair);
	const struct ws_finding *finding = &pair->findings[control];

	fprintf(out, "\nCPUs %u and %u %s%s.\n", pair->cpus[0], pair->cpus[1],
		ws_distance_phrase(pair->distance), emulated ? " (emulated CPU)" : "");
	print_table(out, pair);
	if (arm == WS_NR_ARMS) {
		ws_print_folded(out, 0, "This pair cannot tell: %s.", why_not(pair, emulated));
		return arm;
	}
	ws_print_folded(out, 0, "The control holds: packed takes %.2f times as long (%s).",
			finding->ratio[WS_PACKED], ws_cases[control].name);
	ws_print_folded(out, 0, "This pair needs pad=%u. A gain below %s from more may not show.",
			ws_arm_pads[arm], ws_format_share(worst_noise(pair)).text);
	if (worst_noise(pair) > HIGH_NOISE)
		fputs("That is much noise: repeat this on a quiet machine.\n", out);
	return arm;
}
