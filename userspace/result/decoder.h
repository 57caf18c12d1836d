/* SPDX-License-Identifier: GPL-2.0 */
/* Taking values of a known kind out of a result's JSON, and refusing by key those of another. */
#ifndef WS_DECODER_H
#define WS_DECODER_H

#include <jansson.h>

#include "base/text.h"

/* A decoder keeps only the first error, so the caller need not test after each key. */
struct ws_decoder {
	struct ws_error *error;
	const char *within; /* the outer key that messages also name, or NULL */
	int status;
};

/* Say that @key must be @wanted. */
void ws_refuse_key(struct ws_decoder *decoder, const char *key, const char *wanted);

/* A count that is missing or null is WS_UNKNOWN. */
u64 ws_to_count(struct ws_decoder *decoder, const json_t *value, const char *key);
u64 ws_get_count(struct ws_decoder *decoder, const json_t *object, const char *key);

/* Read an identifier, such as a CPU's number. A missing one is 0. */
u32 ws_get_id(struct ws_decoder *decoder, const json_t *object, const char *key);

/* Get an object, an array or a string. Returns NULL if it is missing, null or of another type. */
json_t *ws_get_value(struct ws_decoder *decoder, const json_t *object, const char *key,
		     json_type type, bool required);
const char *ws_get_text(struct ws_decoder *decoder, const json_t *object, const char *key);

/* A missing flag is false. */
bool ws_get_flag(struct ws_decoder *decoder, const json_t *object, const char *key);

/* ws_get_value() for an outer key, which later messages then name. */
json_t *ws_enter_key(struct ws_decoder *decoder, const json_t *object, const char *key,
		     json_type type, bool required);

#endif
