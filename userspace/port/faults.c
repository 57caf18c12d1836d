// SPDX-License-Identifier: GPL-2.0
/* Planned failures of allocation and thread creation. */
#include "faults.h"

static u64 ws_countdown[WS_NR_FAULTS];

void ws_fault_plan(enum ws_fault fault, u64 nth)
{
	WRITE_ONCE(ws_countdown[fault], nth);
}

bool ws_fault_pending(enum ws_fault fault)
{
	return READ_ONCE(ws_countdown[fault]);
}

bool ws_fault_strikes(enum ws_fault fault)
{
	u64 left;

	do {
		left = READ_ONCE(ws_countdown[fault]);
	} while (left && cmpxchg(&ws_countdown[fault], left, left - 1) != left);
	return left == 1;
}
