// SPDX-License-Identifier: GPL-2.0
/* The table of queue designs, by number. */
#include "queues/designs.h"

/* For the module, scripts/wrap-queues lists the users' queues in a header. */
#ifdef WS_CUSTOM_TABLE
#include WS_CUSTOM_TABLE
#else
#define WS_CUSTOM_DESIGNS
#endif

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

#define WS_DESIGN_ROW(name, ...) &ws_##name##_design,
const struct ws_design *ws_designs[WS_MAX_DESIGNS] = {
	WS_DESIGNS(WS_DESIGN_ROW) WS_DESIGN_ROW(workqueue) WS_DESIGN_ROW(workqueue_unbound)
		WS_CUSTOM_DESIGNS
};
