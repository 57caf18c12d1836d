/* SPDX-License-Identifier: GPL-2.0 */
/* The table of workloads. A row names the ws_NAME_workload that its file defines. */
#ifndef WS_WORKLOAD_TABLE_H
#define WS_WORKLOAD_TABLE_H

#include "task/workload.h"

/* clang-format off */
#define WS_WORKLOADS(row)	\
	row(uts)		\
	row(fib)		\
	row(queens)		\
	row(pushpop)		\
	row(wide)		\
	row(list)		\
	row(stall)		\
	row(array)		\
	row(mark)		\
	row(tasks)		\
	row(stream)		\
	row(serve)		\
	row(refine)		\
	row(dedup)		\
	row(collect)
/* clang-format on */

#define WS_DECLARE_WORKLOAD(name) extern const struct ws_workload ws_##name##_workload;
WS_WORKLOADS(WS_DECLARE_WORKLOAD)

#define WS_WORKLOAD_ID(name) WS_WORKLOAD_##name,
enum {
	WS_WORKLOADS(WS_WORKLOAD_ID) WS_NR_WORKLOADS
};

extern const struct ws_workload *const ws_workloads[WS_NR_WORKLOADS];

static inline const struct ws_workload *ws_workload_of(const struct ws_shape *shape)
{
	return ws_workloads[shape->workload];
}

static inline u32 ws_shape_traits(const struct ws_shape *shape)
{
	return ws_workload_of(shape)->traits | ws_workload_of(shape)->forms[shape->form].traits;
}

#endif
