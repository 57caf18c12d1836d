/* SPDX-License-Identifier: GPL-2.0 */
/* The output of the padding experiment. */
#ifndef WS_VIEW_PAD_H
#define WS_VIEW_PAD_H

#include "experiment/pad/pad.h"

/* The progress callbacks of struct ws_pad_request. Their context, @out, is a FILE. */
void ws_pad_print_heading(void *out, const char *backend, char *const *words);
void ws_cpu_pair_print(void *out, const struct ws_cpu_pair *pair);
void ws_pad_print_skipped(void *out, enum ws_distance distance);

void ws_pad_print_conclusion(FILE *out, const struct ws_pad_result *result);

#endif
