/* SPDX-License-Identifier: GPL-2.0 */
/* Simulated time, which is counted in picoseconds, and the model's costs in that unit. */
#ifndef WS_SIM_CLOCK_H
#define WS_SIM_CLOCK_H

#include "sim/model.h"

#define WS_PS_PER_NS 1000

struct ws_costs {
#define WS_COUNT(name, least, most, meaning) u32 name;
#define WS_TIME(name, least, most, meaning) u64 name;
#include "sim/model_table.h"
#undef WS_COUNT
#undef WS_TIME
};

extern struct ws_costs ws_costs;

/* @schedule seeds the jitter, which is all that tells one repeat of a run from another. */
void ws_costs_init(const struct ws_model *model, u64 schedule);

/* @cost, moved at random by up to the model's jitter either way. */
u64 ws_jitter(u64 cost);

#endif
