// SPDX-License-Identifier: GPL-2.0
/* The table of workloads, by number. */
#include "workloads/table.h"

#define WS_WORKLOAD_ROW(name) &ws_##name##_workload,
const struct ws_workload *const ws_workloads[] = { WS_WORKLOADS(WS_WORKLOAD_ROW) };
