/* SPDX-License-Identifier: GPL-2.0 */
/* The record of a test's latest run. Each test has a process, and so a record, to itself. */
#ifndef WS_TEST_LATEST_H
#define WS_TEST_LATEST_H

#include "engine.h"

static struct ws_record *record;

/* Put @next, which may be NULL, in the place of the last record. Return it. */
static inline struct ws_record *ws_latest(struct ws_record *next)
{
	if (next == record)
		return record;
	if (record && record->flags & WS_RECORD_SIMULATED)
		free(record);
	else
		ws_record_free(record);
	record = next;
	return record;
}

/* Whether @made, which becomes the latest record, has this @verdict for this @reason. */
static inline bool ws_ended(struct ws_record *made, enum ws_verdict verdict, const char *reason)
{
	if (!ws_latest(made))
		return false;
	if (record->verdict == verdict && !strncmp(record->reason.text, reason, strlen(reason)))
		return true;
	printf("# %s: %s\n", ws_verdict_name(record->verdict), record->reason.text);
	return false;
}

/* Whether @made is ok and, unless counters=off, its counters balance. */
static inline bool ws_sound(const struct ws_record *made)
{
	return ws_test_ok(made) &&
	       (made->config.counters == WS_COUNTERS_OFF || ws_test_balances(made));
}

/* Run a line of parameters on user threads, or simulate it. True if the result is sound. */
#define ws_ran(...) ws_sound(ws_latest(ws_test_run(__VA_ARGS__)))
#define ws_simulated(...) ws_sound(ws_latest(ws_test_simulate(__VA_ARGS__)))

/* The same, but the test ends unless it is. */
#define WS_RUN(...) ASSERT_TRUE(ws_ran(__VA_ARGS__))
#define WS_SIMULATE(...) ASSERT_TRUE(ws_simulated(__VA_ARGS__))
#define WS_SIMULATE_ON(model, words) \
	ASSERT_TRUE(ws_sound(ws_latest(ws_test_simulate_on(model, NULL, words))))

#endif
