// SPDX-License-Identifier: GPL-2.0
/* Interleaves the trials of a race, and reduces them to medians and ratios. */
#include <err.h>
#include <stdlib.h>

#include "bench.h"
#include "base/random.h"
#include "view/number.h"
#include "view/table.h"

/* One race runs at a time. */
struct ws_race *ws_race_new(const char *title)
{
	static struct ws_race race;

	memset(&race, 0, sizeof(race));
	race.title = title;
	return &race;
}

struct ws_entrant *ws_race_enter(struct ws_race *race,
				 void (*run)(const struct ws_entrant *, struct ws_lap *),
				 const char *name, const char *format, ...)
{
	struct ws_entrant *entrant = &race->entrants[race->count];
	va_list arguments;

	if (race->count++ == WS_MOST_ENTRANTS)
		abort();
	snprintf(entrant->name, sizeof(entrant->name), "%s", name);
	va_start(arguments, format);
	vsnprintf(entrant->words, sizeof(entrant->words), format, arguments);
	va_end(arguments);
	entrant->run = run;
	return entrant;
}

const struct ws_entrant *ws_race_find(const struct ws_race *race, const char *prefix)
{
	for (u32 i = 0; i < race->count; i++) {
		if (!strncmp(race->entrants[i].name, prefix, strlen(prefix)))
			return &race->entrants[i];
	}
	errx(2, "%s: no peer supplies '%s'; run this through make bench", race->title, prefix);
}

static void ws_race_trial(struct ws_race *race, bool warm_up)
{
	static u64 random;
	u32 order[WS_MOST_ENTRANTS] = {};

	for (u32 i = 0; i < race->count; i++) {
		const u32 other = ws_random_below(&random, i + 1);

		order[i] = order[other];
		order[other] = i;
	}
	for (u32 i = 0; i < race->count; i++) {
		struct ws_entrant *entrant = &race->entrants[order[i]];
		struct ws_lap lap = { NAN, NAN, NAN, NAN };

		if (entrant->most_trials && (warm_up || entrant->nr_laps == entrant->most_trials))
			continue;
		entrant->run(entrant, &lap);
		if (!warm_up)
			entrant->laps[entrant->nr_laps++] = lap;
	}
}

double ws_median_at(const struct ws_entrant *entrant, size_t offset)
{
	double values[WS_MOST_TRIALS];

	for (u32 i = 0; i < entrant->nr_laps; i++) {
		memcpy(&values[i], (const char *)&entrant->laps[i] + offset, sizeof(double));
		if (isnan(values[i]))
			return NAN;
	}
	return ws_median(ws_sample_sort(values, entrant->nr_laps));
}

struct ws_estimate ws_time_ratio(const struct ws_entrant *a, const struct ws_entrant *b)
{
	const u32 count = min_t(u32, a->nr_laps, b->nr_laps);
	double ratios[WS_MOST_TRIALS];

	for (u32 i = 0; i < count; i++)
		ratios[i] = a->laps[i].ns / b->laps[i].ns;
	return ws_estimate(ws_sample_sort(ratios, count));
}

double ws_noise(const struct ws_entrant *a, const struct ws_entrant *same)
{
	const struct ws_estimate ratio = ws_time_ratio(a, same);

	return fmax(WS_TIE, fmax(ratio.high, 1 / ratio.low));
}

static void ws_race_print(const struct ws_race *race)
{
	struct ws_table *table = ws_table_new(WS_PLAIN);

	printf("\n%s\n", race->title);
	ws_table_column(table, "", WS_LEFT);
	ws_table_column(table, race->each_operation ? "ns an operation" : "time", WS_RIGHT);
	ws_table_column(table, "over the first", WS_RIGHT);
	ws_table_column(table, "stolen", WS_RIGHT);
	ws_table_column(table, "trials", WS_RIGHT);
	for (u32 i = 0; i < race->count; i++) {
		const struct ws_entrant *entrant = &race->entrants[i];
		const double ns = ws_median_of(entrant, ns);

		ws_table_row(table);
		ws_table_cell(table, "%s", entrant->name);
		if (race->each_operation)
			ws_table_cell(table, "%.2f", ns);
		else
			ws_table_cell(table, "%s", ws_format_time(ns).text);
		ws_table_cell(table, "%.2fx", ws_time_ratio(entrant, &race->entrants[0]).median);
		ws_table_cell(table, "%s", ws_format_share(ws_median_of(entrant, stolen)).text);
		ws_table_count(table, entrant->nr_laps);
	}
	ws_table_finish(table, stdout);
	fflush(stdout);
}

void ws_race_run(struct ws_race *race, u32 trials)
{
	ws_race_trial(race, true);
	for (u32 trial = 0; trial < min_t(u32, trials, WS_MOST_TRIALS); trial++)
		ws_race_trial(race, false);
	ws_race_print(race);
}
