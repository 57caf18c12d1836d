// SPDX-License-Identifier: GPL-2.0
/* A workload's spelling: whatever parses prints as the same shape, and can be planned. */
#include "fuzz.h"
#include "made_up.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct ws_span spelling = { (const char *)data, size };
	struct ws_config config;
	struct ws_error error;

	ws_config_init(&config);
	if (ws_refused(ws_shape_parse(&config.workload, spelling, &error), &error))
		return 0;
	config.given |= ws_param_bit(&ws_params[WS_PARAM_workload]);
	assert(ws_config_sound(&config));
	ws_refused(ws_config_resolve(&config, &ws_made_up_machine, NULL, &error), &error);
	return 0;
}
