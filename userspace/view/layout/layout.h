/* SPDX-License-Identifier: GPL-2.0 */
/* Showing a run's layout, as a picture or as comments on a report from perf. */
#ifndef WS_VIEW_LAYOUT_H
#define WS_VIEW_LAYOUT_H

#include "input/layout/map.h"

/* Draw each line, and say how many are mixed. */
void ws_map_draw(const struct ws_map *map, FILE *out);

/* Copy @in to @out, with a comment on each line that has an address of ours. */
int ws_map_label(const struct ws_map *map, FILE *in, const char *name, FILE *out);

#endif
