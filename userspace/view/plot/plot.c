// SPDX-License-Identifier: GPL-2.0
/* Finding a kind of picture by its name. */
#include "view/plot/plot.h"

#define KIND(name, function, help) { name, function },
#define NAME(name, function, help) " " name

static const struct {
	const char *name;
	int (*write)(const struct ws_canvas *canvas);
} kinds[] = { WS_PLOT_KINDS(KIND) };

int ws_plot(const struct ws_canvas *canvas, const char *kind)
{
	if (!kind && ws_can_plot_latency(canvas->set))
		kind = "latency";
	if (!kind)
		kind = ws_can_plot_speed_up(canvas->set) ? "speedup" : "time";
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (!strcasecmp(kind, kinds[i].name))
			return kinds[i].write(canvas);
	return ws_complain(WS_EXIT_USAGE, "--kind %s: must be one of" WS_PLOT_KINDS(NAME), kind);
}
