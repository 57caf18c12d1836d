/* SPDX-License-Identifier: GPL-2.0 */
/* A run as JSON, and back. docs/result-files.md describes every key. */
#ifndef WS_CODEC_H
#define WS_CODEC_H

#include "result/result.h"

extern const char *const ws_group_names[WS_NR_GROUPS];
extern const char *const ws_mark_names[WS_NR_MARK_KINDS];

/* The bits of a record's flags that a run saves, each as true or false. */
#define WS_NR_SAVED_FLAGS 4

extern const struct ws_saved_flag {
	const char *key;
	u32 bit;
} ws_saved_flags[WS_NR_SAVED_FLAGS];

json_t *ws_encode_run(const struct ws_record *record, const char *backend, bool emulated);

/* The outcome takes a reference to @json. The message names the key that is at fault. */
int __must_check ws_decode_run(struct ws_outcome **result, json_t *json, struct ws_error *error);
void ws_outcome_free(struct ws_outcome *run);

/* The text of one run, and then either that run or its @fault, which is to be freed. */
struct ws_piece {
	struct ws_span text;
	struct ws_outcome *run;
	char *fault;
	const char *malformed_at; /* if the fault is in the syntax */
};

void ws_parse_pieces(struct ws_piece *pieces, size_t count);

/* The whole run as one line of JSON, to be freed. */
char *ws_outcome_dump(const struct ws_outcome *run);

/* Fill @run->settings from the object @config. */
int __must_check ws_decode_settings(struct ws_outcome *run, json_t *config, struct ws_error *error);

/* A result without runs. It takes over the reference to @json, an object. */
struct ws_result *ws_result_wrap(json_t *json);
void ws_result_append(struct ws_result *result, struct ws_outcome *run);

/* The keys of @object in alphabetical order, then NULL. Free the array alone. */
const char **ws_sorted_keys(json_t *object);

#endif
