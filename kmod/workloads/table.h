/* SPDX-License-Identifier: GPL-2.0 */
/* The table of workloads. A row names the ws_NAME_workload that its file defines. */
#ifndef WS_WORKLOAD_TABLE_H
#define WS_WORKLOAD_TABLE_H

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
	row(stream)		\
	row(refine)		\
	row(dedup)		\
	row(collect)
/* clang-format on */

#endif
