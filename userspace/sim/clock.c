// SPDX-License-Identifier: GPL-2.0
/* The model's costs in simulated time, and their jitter. */
#include "sim/core.h"

#include "base/random.h"

struct ws_costs ws_costs;
static u64 random_state;

void ws_costs_init(const struct ws_model *model, u64 schedule)
{
#define WS_COUNT(name, least, most, meaning) ws_costs.name = model->name;
#define WS_TIME(name, least, most, meaning) ws_costs.name = (u64)(model->name##_ns * WS_PS_PER_NS);
#include "sim/model_table.h"
#undef WS_COUNT
#undef WS_TIME
	random_state = ws_mix(schedule);
}

u64 ws_jitter(u64 cost)
{
	const u64 most = cost * ws_costs.jitter_percent / 100;

	return cost - most + (2 * most * (ws_random(&random_state) >> 48) >> 16);
}
