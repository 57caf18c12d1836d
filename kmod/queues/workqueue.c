// SPDX-License-Identifier: GPL-2.0
/* The workqueues' rows in the table of designs. */
#include "queues/workqueue.h"

const struct ws_design ws_workqueue_design = {
	.name = "workqueue",
	.meaning = "the kernel's per-CPU workqueue, with items dealt to the CPUs in turn",
	.traits = WS_IS_WORKQUEUE,
};

const struct ws_design ws_workqueue_unbound_design = {
	.name = "workqueue-unbound",
	.meaning = "the kernel's unbound workqueue, whose workers the scheduler places",
	.traits = WS_IS_WORKQUEUE | WS_HAS_SCOPE,
};
