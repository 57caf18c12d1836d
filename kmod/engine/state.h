/* SPDX-License-Identifier: GPL-2.0 */
/* A run is the sum of its parts. Only run.c, control.c and the snapshots see all of them. */
#ifndef WS_STATE_H
#define WS_STATE_H

#include "engine/rounds.h"
#include "engine/run.h"
#include "engine/storage.h"

struct ws_run {
	/* These are fixed once the run is set up. */
	struct ws_config config;
	struct ws_host host;
	u64 graph_hash;
	struct ws_job job;
	struct ws_threads threads;
	struct ws_storage storage;

	struct ws_limits limits __aligned(WS_ALIGN);
	struct ws_search search;
	struct ws_rounds rounds;
	struct ws_verifier verifier;

	/* The control thread, and how far it has come. */
	struct ws_thread *control;
	struct ws_signal news; /* wakes it, and whoever waits for the run */
	u64 created_ns;
	u64 started_ns; /* 0 while the run is armed */
	u32 scope;	/* the affinity_scope in effect, once an unbound workqueue has one */
	u32 ready;
	u32 done;
};

/* Tell a simulated machine what the run's memory is called. The rings must exist. */
void ws_run_name_memory(const struct ws_run *run);

/* The body of the control thread. It takes the run. */
void ws_control_main(void *argument);

#endif
