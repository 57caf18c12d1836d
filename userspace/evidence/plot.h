/* SPDX-License-Identifier: GPL-2.0 */
/* Pictures of a result, as gnuplot scripts. */
#ifndef WS_PLOT_H
#define WS_PLOT_H

#include "evidence/variants.h"

/* @terminal is gnuplot's name and options for the kind of file, without a size. */
struct ws_canvas {
	FILE *out;
	const char *terminal;
	const struct ws_variants *set;
};

/* Whether some variant on several workers has a twin on one. */
bool ws_can_plot_speed_up(const struct ws_variants *set);

int ws_plot_speed_up(const struct ws_canvas *canvas);
int ws_plot_time(const struct ws_canvas *canvas);
int ws_plot_steals(const struct ws_canvas *canvas);

#endif
