// SPDX-License-Identifier: GPL-2.0
/* Runs the engine on a simulated machine for a test. */
#include "simulate.h"

#include <stdlib.h>

#include "engine.h"
#include "machine/model.h"

struct ws_model ws_test_model(const char *name)
{
	struct ws_model model;
	struct ws_error error;
	json_t *file;

	if (ws_model_load(&file, name) || ws_model_decode(&model, file, &error))
		abort();
	json_decref(file);
	return model;
}

struct ws_record *ws_test_simulate_on(const struct ws_model *model, const struct ws_design *design,
				      const char *format, ...)
{
	const struct ws_model large = ws_test_model("large");
	struct ws_config config;
	struct ws_sim_request request = {
		.model = model ?: &large,
		.config = &config,
		.design = design,
	};
	struct ws_error error;
	va_list arguments;
	char words[1024];
	int err;

	va_start(arguments, format);
	vsnprintf(words, sizeof(words), format, arguments);
	va_end(arguments);
	ws_config_init(&config);
	err = ws_config_apply(&config, words, &error);
	request.schedule = config.seed - 1;
	if (err || ws_sim_create(&request, &error)) {
		printf("# %s: %s\n", words, error.text);
		return NULL;
	}
	ws_sim_start();
	while (!ws_sim_done())
		ws_sim_advance();
	return ws_sim_record();
}

u64 ws_test_elapsed_ns(struct ws_record *record)
{
	u64 elapsed_ns;

	if (!ws_test_ok(record))
		abort();
	elapsed_ns = record->elapsed_ns;
	free(record);
	return elapsed_ns;
}
