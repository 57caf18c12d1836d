/* SPDX-License-Identifier: GPL-2.0 */
/* A made-up machine, record and files, for tests that run nothing. */
#ifndef WS_MADE_UP_H
#define WS_MADE_UP_H

#include "report/record.h"
#include "util/message.h"

/* CPUs 0, 1, 2 and 5. */
extern const struct ws_topology ws_made_up_machine;

/* Apply @words to a fresh @config, and resolve it on that machine. */
int __must_check ws_made_up_config(struct ws_config *config, const char *words,
				   struct ws_error *error);

/* The words that @config prints as. They last until the next call. */
const char *ws_line_of(const struct ws_config *config);

static inline bool ws_same_config(const struct ws_config *a, const struct ws_config *b)
{
	/* NOLINTNEXTLINE: a configuration's padding is always zero. */
	return !memcmp(a, b, sizeof(*a));
}

/* A finished run of 2 workers and a producer: 1000 tasks in 2 ms, a matrix and a timeline. */
struct ws_record *ws_made_up_record(void);

/* Write a file in the test's own empty folder, which becomes the current one. */
void ws_made_up_file(const char *path, const char *text);

#endif
