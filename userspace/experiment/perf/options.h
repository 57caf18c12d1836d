/* SPDX-License-Identifier: GPL-2.0 */
/* The user's options for perf, as far as they matter to us. perf gets them all unchanged. */
#ifndef WS_PERF_OPTIONS_H
#define WS_PERF_OPTIONS_H

#include "util/message.h"

struct ws_perf_options {
	const char *data;   /* perf record's file, or NULL under perf stat */
	const char *counts; /* perf stat's file, or NULL */
	bool has_target;    /* they name CPUs to watch */
	bool compresses;
};

/* Read @count @words of perf record or perf stat, and refuse any that would miss the window. */
int ws_perf_read_options(struct ws_perf_options *options, bool record, char *const *words,
			 int count);

#endif
