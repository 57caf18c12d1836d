// SPDX-License-Identifier: GPL-2.0
/* Defines the tracepoints that trace.h declares. */
#include "report/record.h"

static_assert(WS_VERDICT_OK == 1 && WS_VERDICT_FAILED == 2 && WS_VERDICT_ABORTED == 3);

#define CREATE_TRACE_POINTS
#include "trace.h"
