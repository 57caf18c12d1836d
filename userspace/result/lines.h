/* SPDX-License-Identifier: GPL-2.0 */
/* The busiest cache lines of a simulated run, as JSON. docs/result-files.md describes the keys. */
#ifndef WS_RESULT_LINES_H
#define WS_RESULT_LINES_H

#include <jansson.h>

#include "sim/sim.h"

/* Add "lines" and "line_groups" to the object @run. */
void ws_encode_lines(json_t *run, const struct ws_busy_lines *busiest);

#endif
