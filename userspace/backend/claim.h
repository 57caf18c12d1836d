/* SPDX-License-Identifier: GPL-2.0 */
/* The use of the module by one tool at a time, and putting everything back afterwards. */
#ifndef WS_CLAIM_H
#define WS_CLAIM_H

#include <sys/types.h>

#include "base/platform.h"

struct ws_claim {
	int control_fd; /* holds the lock */
	int claim_fd;	/* closing it ends the claim */
	int keeper_fd;
	pid_t keeper;
	bool loaded;  /* this tool loaded the module */
	bool running; /* a run of ours may be armed or running */
};

/*
 * Lock the module, waiting for another tool if need be, and set aside any graph that it
 * holds. If the module is not loaded, then with @load this loads it, and without @load it
 * succeeds and sets *@result to NULL.
 */
int ws_claim_take(struct ws_claim **result, bool load);

/* Stop our run, put the graph back, and unload the module if we loaded it. */
void ws_claim_release(struct ws_claim *claim);

/* This prints nothing, and returns 0 or a negative errno. */
int ws_claim_command(const struct ws_claim *claim, const char *command);

/* Say why the module refused to @action. @err is the negative errno that it returned. */
int ws_claim_complain(int err, const char *action);

/* A value from the module's status file, to be freed, or NULL. */
char *ws_module_status(const char *name);

/* Whether the module's state is @state. */
bool ws_module_is(const char *state);

#endif
