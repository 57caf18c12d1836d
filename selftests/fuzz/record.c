// SPDX-License-Identifier: GPL-2.0
/*
 * Records: whatever decodes can be reported. The input is tried as it is, and
 * as edits to a good record: two bytes for the offset of a word, then its value.
 */
#include "report/debugfs.h"
#include "fuzz.h"
#include "made_up.h"

static void ws_try(const void *data, size_t size)
{
	struct ws_record *record;
	struct ws_status status;
	struct ws_error error;
	struct ws_text text = WS_LOCAL_TEXT(2048);

	if (ws_refused(ws_record_decode(&record, data, size, &error), &error))
		return;
	status = (struct ws_status){ record->state, 1, record->verdict, record->reason.text, NULL };
	ws_config_print(&record->config, &text);
	ws_report_stats(record, &text);
	ws_report_status(&status, record, &text);
	ws_report_threads(record, &text);
	for (u32 i = 0; i < record->nr_rows; i++)
		ws_report_row(&record->rows[i], record->groups, &record->config.events, &text);
	assert(strlen(text.buffer) == min_t(size_t, text.length, text.size - 1));
	ws_record_free(record);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct ws_record *good;
	struct ws_record *record;
	size_t bytes;

	if (!good)
		good = ws_made_up_record();
	bytes = good->bytes;
	record = memcpy(ws_need(malloc(bytes)), good, bytes);
	ws_try(data, size);
	for (; size >= 2 + sizeof(u32); data += 2 + sizeof(u32), size -= 2 + sizeof(u32)) {
		size_t offset = (data[0] | data[1] << 8) % (bytes / sizeof(u32));

		memcpy((u32 *)record + offset, data + 2, sizeof(u32));
	}
	ws_try(record, bytes);
	free(record);
	return 0;
}
