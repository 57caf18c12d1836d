/* SPDX-License-Identifier: GPL-2.0 */
/* The output of the padding experiment. */
#ifndef WS_VIEW_PAD_H
#define WS_VIEW_PAD_H

#include "experiment/pad/pair.h"

void ws_pad_print_heading(FILE *out, const char *backend, char *const *words);
void ws_cpu_pair_print(FILE *out, const struct ws_cpu_pair *pair);
void ws_pad_print_skipped(FILE *out, enum ws_distance distance);

void ws_pad_print_conclusion(FILE *out, const struct ws_pad_result *result);

#endif
