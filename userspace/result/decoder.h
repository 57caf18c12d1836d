/* SPDX-License-Identifier: GPL-2.0 */
/* Taking values of a known kind out of a result's JSON, and refusing by key those of another. */
#ifndef WS_DECODER_H
#define WS_DECODER_H

#include <jansson.h>

#include "base/text.h"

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

#endif
