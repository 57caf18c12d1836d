// SPDX-License-Identifier: GPL-2.0
/* The table of queue designs, by number. */
#include "queues/designs.h"

#define WS_DESIGN_ROW(name, ...) &ws_##name##_design,
const struct ws_design *const ws_designs[WS_NR_DESIGNS] = { WS_DESIGNS(WS_DESIGN_ROW) };
