/* SPDX-License-Identifier: GPL-2.0 */
/* The strings of the dedup workload, their arrays, and the table that they share. */
#ifndef WS_DEDUP_H
#define WS_DEDUP_H

#include "task/workload.h"

/* As in Java, a string refers to an array and caches its hash. Either is 0 if there is none. */
struct ws_string {
	u32 array;
	u32 hash;
};

/*
 * An array never changes once it is generated. @text is padded with zeros to whole words. Its
 * first word is the number of the first string that has this text.
 */
struct ws_string_array {
	u32 length;
	u32 young;
	u64 text[];
};

struct ws_strings {
	struct ws_string *strings;
	struct ws_string *generated; /* as they were before any round */
	u64 *arrays;		     /* an array is named by the index of its first word */
	u64 *table;		     /* open addressing; hash << 32 | array, or 0 if free */
	u64 mask;		     /* entries - 1 */
	u32 nr_strings;
	u32 batch; /* strings in a task */
};

static inline struct ws_string_array *ws_string_array(const struct ws_strings *set, u32 array)
{
	return (struct ws_string_array *)(set->arrays + array);
}

static inline u32 ws_text_words(u32 length)
{
	return DIV_ROUND_UP(length, sizeof(u64));
}

/* The hash is never 0, because 0 means that a string has not cached its hash. */
static inline u32 ws_string_hash(const struct ws_string_array *array)
{
	u64 hash = array->length;

	for (u32 i = 0; i < ws_text_words(array->length); i++)
		hash = (rol64(hash, 23) ^ array->text[i]) * 0x9e3779b97f4a7c15ULL;
	return hash >> 32 | BIT(31);
}

static inline bool ws_same_text(const struct ws_string_array *one,
				const struct ws_string_array *other)
{
	return one->length == other->length && !memcmp(one->text, other->text, one->length);
}

extern const struct ws_form ws_dedup_form;

int ws_dedup_plan(const struct ws_job_params *params, const struct ws_graph *graph, u64 *bytes,
		  struct ws_error *error);
int ws_dedup_setup(struct ws_job *job);
int ws_dedup_reset(struct ws_job *job);
int ws_dedup_verify(struct ws_job *job, u64 answers[WS_MAX_ANSWERS], struct ws_error *error);

#endif
