/* SPDX-License-Identifier: GPL-2.0 */
/* What wsbench calibrate prints. */
#ifndef WS_CALIBRATION_H
#define WS_CALIBRATION_H

#include <jansson.h>

#include "stats/validation.h"

/* The constants of a machine file, with their sources. */
void ws_print_model(FILE *out, const json_t *file);

/* Each case's error, and what they come to. */
void ws_print_validation(FILE *out, const struct ws_validation *validation);

#endif
