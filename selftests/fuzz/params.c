// SPDX-License-Identifier: GPL-2.0
/* NAME=VALUE words: whatever resolves prints a line that resolves to the same. */
#include "fuzz.h"
#include "made_up.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *words = ws_sprintf("%.*s", (int)size, data);
	struct ws_config config, again;
	struct ws_error error;
	int err;

	err = ws_made_up_config(&config, words, &error);
	free(words);
	if (ws_refused(err, &error))
		return 0;
	assert(ws_config_sound(&config));
	err = ws_made_up_config(&again, ws_line_of(&config), &error);
	assert(!err && ws_same_config(&config, &again));
	return 0;
}
