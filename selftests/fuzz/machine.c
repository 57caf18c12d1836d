// SPDX-License-Identifier: GPL-2.0
/* Machine files: whatever loads is complete, and describes a machine that can be simulated. */
#include "fuzz.h"
#include "machine/model.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct ws_model model;
	struct ws_error error;
	json_t *file;

	if (ws_refused(ws_model_parse(&file, (const char *)data, size, &error), &error))
		return 0;
	assert(!ws_model_decode(&model, file, &error));
	assert(ws_model_cpus(&model) && ws_model_cpus(&model) <= WS_MODEL_MAX_CPUS);
	json_decref(file);
	return 0;
}
