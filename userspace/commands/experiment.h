/* SPDX-License-Identifier: GPL-2.0 */
/* What wsbench run and wsbench replay share: their options, and showing their result. */
#ifndef WS_COMMAND_EXPERIMENT_H
#define WS_COMMAND_EXPERIMENT_H

#include "commands/command.h"
#include "experiment/experiment.h"

/*
 * Fill @request. The parameters are the operands from index @first on. The caller frees
 * @request->baseline, whatever this returns.
 */
int ws_args_experiment(const struct ws_args *args, int first,
		       struct ws_experiment_request *request);

/* Print and free @result, which may be NULL. Return the exit status that it calls for. */
int ws_show_experiment(struct ws_result *result, const struct ws_format *format,
		       const struct ws_experiment_request *request);

#endif
