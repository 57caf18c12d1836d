/* SPDX-License-Identifier: GPL-2.0 */
/* The table of workloads. A row names the ws_NAME_workload that its file defines. */
#ifndef WS_WORKLOAD_TABLE_H
#define WS_WORKLOAD_TABLE_H

/* clang-format off */
#define WS_WORKLOADS(row)	\
	row(collect)		\
	row(dedup)		\
	row(fib)		\
	row(refine)		\
	row(pushpop)		\
	row(stall)		\
	row(stream)
/* clang-format on */

#endif
