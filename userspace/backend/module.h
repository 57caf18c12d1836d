/* SPDX-License-Identifier: GPL-2.0 */
/* Finding, loading and unloading the module, and saying exactly why that cannot be done. */
#ifndef WS_MODULE_H
#define WS_MODULE_H

#include <sys/types.h>

#include "backend/backend.h"

#define WS_SYSFS "/sys/module/wsbench"
#define WS_DEBUGFS_MOUNT "/sys/kernel/debug"
#define WS_DEBUGFS WS_DEBUGFS_MOUNT "/wsbench"

/* As ws_module_loaded(), but false while it is being loaded or unloaded. */
bool ws_module_live(void);

/*
 * Check that this process can use the module once it is loaded. That needs root, a mounted
 * debugfs, and a module of the tool's own version.
 */
int __must_check ws_module_check_access(struct ws_error *error);

/* The module that was built together with this tool, or NULL. */
const char *ws_module_find_built(void);

/* Find the module's file, and check that nothing known prevents loading it. */
int __must_check ws_module_check_load(const char **path, struct ws_error *error);

/* Load the module without starting a run. -EEXIST means that another process just did. */
int __must_check ws_module_load(struct ws_error *error);
int __must_check ws_module_unload(struct ws_error *error);

/* Why the kernel may refuse an unsigned module, or NULL. */
const char *ws_module_signature_rule(void);

/* claim.c: the use of the module by one tool at a time, and putting everything back afterwards. */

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
