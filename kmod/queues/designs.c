// SPDX-License-Identifier: GPL-2.0
/* The table of queue designs, by number. */
#include "queues/designs.h"

/* For the module, scripts/wrap-queues lists the users' queues in a header. */
#ifdef WS_CUSTOM_TABLE
#include WS_CUSTOM_TABLE
#else
#define WS_CUSTOM_DESIGNS
#endif

#define WS_DESIGN_ROW(name, ...) &ws_##name##_design,
const struct ws_design *ws_designs[WS_MAX_DESIGNS] = {
	WS_DESIGNS(WS_DESIGN_ROW) WS_DESIGN_ROW(workqueue) WS_DESIGN_ROW(workqueue_unbound)
		WS_CUSTOM_DESIGNS
};
