// SPDX-License-Identifier: GPL-2.0
/* Finding a kind of picture by its name. */
#include "view/plot/plot.h"

#define KIND(name, function, help) { name, function },
#define NAME(name, function, help) " " name

static const struct {
	const char *name;
	int (*write)(const struct ws_canvas *canvas);
} kinds[] = { WS_PLOT_KINDS(KIND) };

/* Nothing says where a workqueue's time went, so that picture would leave it out. */
static bool has_workqueue(const struct ws_variants *set)
{
	ws_for_each_variant(variant, set)
		if (ws_outcome_is_workqueue(variant->runs[0]))
			return true;
	return false;
}

int ws_plot(const struct ws_canvas *canvas, const char *kind)
{
	if (!kind && ws_can_plot_latency(canvas->set))
		kind = "latency";
	if (!kind && ws_can_plot_speed_up(canvas->set))
		kind = "speedup";
	if (!kind)
		kind = has_workqueue(canvas->set) ? "elapsed" : "time";
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (!strcasecmp(kind, kinds[i].name))
			return kinds[i].write(canvas);
	return ws_complain(WS_EXIT_USAGE, "--kind %s: must be one of" WS_PLOT_KINDS(NAME), kind);
}
