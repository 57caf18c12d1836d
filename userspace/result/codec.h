/* SPDX-License-Identifier: GPL-2.0 */
/* A run as JSON, and back. docs/result-files.md describes every key. */
#ifndef WS_CODEC_H
#define WS_CODEC_H

#include "result/result.h"
#include "util/json.h"

/*
 * decoder.c:
 * Taking values of a known kind out of a result's JSON, and refusing by key those of another.
 */

/* A decoder keeps only the first error, so the caller need not test after each key. */
struct ws_decoder {
	bool failed;
	struct ws_error error;
	const char *within; /* the outer key that messages also name, or NULL */
};

enum ws_kind {
	WS_KIND_TEXT,
	WS_KIND_WHOLE,
	WS_KIND_POSITIVE,
	WS_KIND_FLAG,
	WS_KIND_OBJECT,
	WS_KIND_ARRAY,
	WS_KIND_LIST,	    /* an array of strings */
	WS_KIND_MAP,	    /* an object of strings */
	WS_REQUIRED = 0x100 /* with a kind: the value may be neither missing nor null */
};

__printf(2, 3) void ws_refuse(struct ws_decoder *decoder, const char *format, ...);

/* Say that @key must be @wanted. */
void ws_refuse_key(struct ws_decoder *decoder, const char *key, const char *wanted);

/* A count that is missing or null is WS_UNKNOWN. */
u64 ws_to_count(struct ws_decoder *decoder, const json_t *value, const char *key);
u64 ws_get_count(struct ws_decoder *decoder, const json_t *object, const char *key);

/* These return NULL if the value is missing, null or of another kind. */
json_t *ws_get_value(struct ws_decoder *decoder, const json_t *object, const char *key,
		     enum ws_kind kind);
const char *ws_get_text(struct ws_decoder *decoder, const json_t *object, const char *key);

/* ws_get_value() for an outer key, which later messages then name. */
json_t *ws_enter_key(struct ws_decoder *decoder, const json_t *object, const char *key,
		     enum ws_kind kind);

extern const char *const ws_group_names[WS_NR_GROUPS];
extern const char *const ws_timeline_names[WS_NR_TIMELINE_KINDS];

/* The members of a run that grow with its threads or its length. */
enum ws_list_id {
	WS_LIST_QUEUES,
	WS_LIST_PRODUCERS,
	WS_LIST_MATRIX,
	WS_LIST_TIMELINE,
	WS_NR_LISTS
};

extern const char *const ws_list_keys[WS_NR_LISTS];

struct ws_list {
	struct ws_span items; /* the text after the opening bracket; NULL if there is no array */
	size_t count;
};

/* A run whose syntax is sound. In @json, an empty array stands in for each list. */
struct ws_parsed_run {
	struct ws_span text;
	json_t *json;
	struct ws_list lists[WS_NR_LISTS];
};

/* The flags of @record, and WS_RECORD_EMULATED if the machine of @result calls for it. */
u32 ws_flags_on(const struct ws_result *result, const struct ws_record *record);

/* Encode @record with these @flags. An empty array stands in for each list. */
json_t *ws_encode_run(const struct ws_record *record, const char *backend, u32 flags);

/* Item @index of the list @id, or NULL past its end. */
json_t *ws_encode_item(const struct ws_record *record, enum ws_list_id id, size_t index);

/* Parse the run at @cursor. The caller drops @parsed->json, even if @cursor has failed. */
void ws_parse_run(struct ws_parsed_run *parsed, struct ws_json_cursor *cursor);

/* Append a run and decode it. If @decoder fails, @result is fit only to be freed. */
struct ws_outcome *ws_result_add_parsed(struct ws_decoder *decoder, struct ws_result *result,
					const struct ws_parsed_run *parsed);

/* Fill in @run's record, and the other members that come from its JSON. */
void ws_decode_run(struct ws_decoder *decoder, struct ws_outcome *run,
		   const struct ws_parsed_run *parsed);
void ws_outcome_free(struct ws_outcome *run);

/* Refuse a wrong kind of value that decoding does not read, and a run that contradicts itself. */
void ws_check_header(struct ws_decoder *decoder, const json_t *json);
void ws_check_run(struct ws_decoder *decoder, const struct ws_outcome *run, const json_t *json);

/* A new reference to a member that is not in @run->json, or NULL. This parses the whole run. */
json_t *ws_outcome_parse_member(const struct ws_outcome *run, const char *name);

/* Write the whole run as one line of JSON, without a newline. */
void ws_outcome_write(const struct ws_outcome *run, FILE *out);

/* Make @run->settings anew from the object @config. */
void ws_decode_settings(struct ws_decoder *decoder, struct ws_outcome *run, json_t *config);
void ws_free_settings(struct ws_outcome *run);

/* Fill in what the release that saved @result left unsaid. */
void ws_result_migrate(struct ws_decoder *decoder, struct ws_result *result);

/* Make a result without runs. It takes over the reference to @json, which is an object. */
struct ws_result *ws_result_wrap(json_t *json);

/* Return the keys of @object in alphabetical order, then NULL. Free the array, but not the keys. */
const char **ws_sorted_keys(json_t *object);

#endif
