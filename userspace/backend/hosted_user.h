/* SPDX-License-Identifier: GPL-2.0 */
/* What the user backend in the hosted kernel asks its host to run. */
#ifndef WS_HOSTED_USER_H
#define WS_HOSTED_USER_H

#include "config/config.h"

struct ws_run_request {
	struct ws_config config; /* resolved, with the guest's numbers for CPUs */
	u64 graph_hash;		 /* names the graph's file, or is 0 */
};

#endif
