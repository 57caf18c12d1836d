/* SPDX-License-Identifier: GPL-2.0 */
/* Saving an experiment's runs as they end, and then its whole result. */
#ifndef WS_SAVE_H
#define WS_SAVE_H

#include "result/result.h"

struct ws_saver {
	const char *path;
	char *partial_path;
	FILE *partial; /* NULL unless @path is a file; anything else is written only at the end */
	size_t appended;
};

/*
 * Open @saver before the first run, so that a bad path is found before any time is spent.
 * If @path is NULL, nothing is saved. Close @saver whatever this returns.
 */
int ws_saver_open(struct ws_saver *saver, const char *path, const struct ws_result *result);

/* Append @run to FILE.partial. */
int ws_saver_append(struct ws_saver *saver, const struct ws_outcome *run);

/* Save the whole result, unless it has no runs. Then remove FILE.partial. */
int ws_saver_close(struct ws_saver *saver, const struct ws_result *result);

#endif
