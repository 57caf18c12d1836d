/* SPDX-License-Identifier: GPL-2.0 */
/* Finding, loading and unloading the module, and saying exactly why that cannot be done. */
#ifndef WS_MODULE_H
#define WS_MODULE_H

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

/* The module that was built together with this tool, as a new string, or NULL. */
char *ws_module_find_built(void);

/*
 * Find the module's file, and check that nothing known prevents loading it. The caller frees
 * *@path.
 */
int __must_check ws_module_check_load(char **path, struct ws_error *error);

/* Load the module without starting a run. -EEXIST means that another process just did. */
int __must_check ws_module_load(struct ws_error *error);
int __must_check ws_module_unload(struct ws_error *error);

/* Why the kernel may refuse an unsigned module, or NULL. */
const char *ws_module_signature_rule(void);

#endif
