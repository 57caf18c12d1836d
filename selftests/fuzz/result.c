// SPDX-License-Identifier: GPL-2.0
/* Result files: whatever loads can be shown in every format. */
#include "fuzz.h"
#include "view/view.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct ws_result *result;
	struct ws_error error;
	struct ws_view view;

	if (ws_refused(ws_result_parse(&result, (const char *)data, size, &error), &error))
		return 0;
	view = (struct ws_view){ .result = result, .out = ws_need(fopen("/dev/null", "we")) };
	for (size_t i = 0; result->nr_runs && i < ws_nr_formats; i++)
		ws_formats[i].print(&view);
	fclose(view.out);
	ws_result_free(result);
	return 0;
}
