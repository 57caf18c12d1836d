/* SPDX-License-Identifier: GPL-2.0 */
/* The busiest cache lines of a simulated run, as JSON. docs/result-files.md describes the keys. */
#ifndef WS_RESULT_LINES_H
#define WS_RESULT_LINES_H

#include "result/codec.h"
#include "sim/sim.h"

/* A line or a group of lines. What the run does not say of it is NULL or WS_UNKNOWN. */
struct ws_saved_line {
	const char *name;
	const char *sharing; /* "true" or "false" */
	const char *readers; /* a list of CPUs, which may be empty */
	const char *writers;
	const json_t *fields; /* an array of strings */
	u64 lines;	      /* in a group */
	u64 transfers;
	u64 false_transfers;
	u64 wait_ns;
};

/* The lines point into @json, which is NULL if the run has no such list. */
struct ws_saved_lines {
	json_t *json;
	struct ws_saved_line *at;
	size_t count;
};

/* Add "lines" and "line_groups" to the object @run. */
void ws_encode_lines(json_t *run, const struct ws_busy_lines *busiest);

/* Refuse a @run in which the list @key, which is one of those two, is damaged. */
void ws_check_lines(struct ws_decoder *decoder, const json_t *run, const char *key);

/* Decode the list @key, which is "lines" or "line_groups". The caller frees it. */
void ws_outcome_lines(const struct ws_outcome *run, const char *key, struct ws_saved_lines *list);
void ws_saved_lines_free(struct ws_saved_lines *list);

#endif
