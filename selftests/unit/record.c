// SPDX-License-Identifier: GPL-2.0
/* A record's way from the module to the tool, whole and damaged. */
#include <kselftest_harness.h>

#include "faults.h"
#include "made_up.h"

static struct ws_error error;

/* Why the first @size bytes of @record are refused, or "". */
static const char *ws_refusal(const struct ws_record *record, size_t size)
{
	struct ws_record *decoded;

	if (ws_record_decode(&decoded, record, size, &error))
		return error.text;
	ws_record_free(decoded);
	return "";
}

TEST(it_arrives_the_same_from_any_address)
{
	struct ws_record *record = ws_made_up_record(), *decoded;
	char *buffer = malloc(record->bytes + 1);

	ASSERT_NE(NULL, buffer);
	memcpy(buffer + 1, record, record->bytes);
	ASSERT_EQ(0, ws_record_decode(&decoded, buffer + 1, record->bytes, &error));
	free(buffer);
	EXPECT_EQ(0, memcmp(record, decoded, record->bytes));
	EXPECT_EQ((char *)decoded + decoded->bytes, (char *)(ws_record_timeline(decoded) + 2));
	ws_record_free(decoded);
	ws_record_free(record);
	EXPECT_EQ(0, ws_held_bytes());
}

TEST(every_shorter_length_is_refused)
{
	struct ws_record *record = ws_made_up_record();
	size_t size = 0;

	while (*ws_refusal(record, size) && size < record->bytes)
		size++;
	EXPECT_EQ(record->bytes, size);
	ws_record_free(record);
	EXPECT_EQ(0, ws_held_bytes());
}

/* Do @damage to a fresh record r, and expect @word in the refusal. */
#define WS_EXPECT_REFUSAL(word, damage)                             \
	do {                                                        \
		struct ws_record *r = ws_made_up_record();          \
		size_t size = r->bytes;                             \
		(damage);                                           \
		EXPECT_NE(NULL, strstr(ws_refusal(r, size), word)); \
		ws_free(r, size);                                   \
	} while (0)

TEST(a_foreign_header_is_refused)
{
	WS_EXPECT_REFUSAL("not a wsbench record", r->magic++);
	WS_EXPECT_REFUSAL("different versions", r->version++);
	WS_EXPECT_REFUSAL("length", r->bytes++);
	WS_EXPECT_REFUSAL("length", r->nr_rows = U32_MAX);
	WS_EXPECT_REFUSAL("length", r->nr_workers = 3);
	WS_EXPECT_REFUSAL("length", r->nr_entries++);
}

TEST(nothing_that_indexes_a_table_goes_unchecked)
{
	WS_EXPECT_REFUSAL("status", r->state = WS_STATE_DONE + 1);
	WS_EXPECT_REFUSAL("status", r->verdict = WS_VERDICT_ABORTED + 1);
	WS_EXPECT_REFUSAL("status", r->groups = BIT(WS_NR_GROUPS));
	WS_EXPECT_REFUSAL("configuration", r->config.deque = 99);
	WS_EXPECT_REFUSAL("configuration", r->config.workload.workload = 99);
	WS_EXPECT_REFUSAL("configuration", r->config.workload.form = 99);
	WS_EXPECT_REFUSAL("configuration", r->config.workload.arg = U64_MAX);
	WS_EXPECT_REFUSAL("configuration", r->config.events.count = WS_MAX_EVENTS + 1);
	WS_EXPECT_REFUSAL("rows", r->rows[2].role = WS_ROLE_WORKER);
	WS_EXPECT_REFUSAL("timeline", ws_record_timeline(r)[1].thread = 3);
	WS_EXPECT_REFUSAL("timeline", ws_record_timeline(r)[0].thread = 2);
	WS_EXPECT_REFUSAL("timeline", ws_record_timeline(r)[1].peer = 2);
	WS_EXPECT_REFUSAL("timeline", ws_record_timeline(r)[1].kind = WS_NR_TIMELINE_KINDS);
}

TEST(every_text_ends)
{
	WS_EXPECT_REFUSAL("text", r->nr_answers = WS_MAX_ANSWERS + 1);
	WS_EXPECT_REFUSAL("text", r->nr_phases = WS_MAX_PHASES + 1);
	WS_EXPECT_REFUSAL("text", memset(r->answers[0].name, 'x', WS_NAME_SIZE));
	WS_EXPECT_REFUSAL("text", memset(r->reason.text, 'x', WS_ERROR_SIZE));
	WS_EXPECT_REFUSAL("text", r->reason.text[0] = '\033');
}

TEST(no_memory_is_an_error)
{
	WS_EXPECT_REFUSAL("no memory", ws_fault_plan(WS_FAULT_ALLOC, 1));
	ws_fault_plan(WS_FAULT_ALLOC, 1);
	EXPECT_EQ(NULL, ws_record_alloc(1, 1, 0, 0));
}

TEST_HARNESS_MAIN
