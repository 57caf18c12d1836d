/* SPDX-License-Identifier: GPL-2.0 */
/* Keeping the module's symbols for perf report, which may run after the module is gone. */
#ifndef WS_PERF_SYMBOLS_H
#define WS_PERF_SYMBOLS_H

#include "util/message.h"

/*
 * Find the file that the loaded module came from: @wanted if that is given, or else one
 * nearby. The caller frees *@path. If none is nearby, this succeeds and sets it to NULL.
 */
int ws_find_module_file(char **path, const char *wanted);

/* The option that makes perf record save the module's build id. */
const char *ws_build_id_option(bool compressed);

/* Put the file in the build-id cache of the program @perf. */
int ws_keep_symbols(const char *perf, const char *path);

#endif
