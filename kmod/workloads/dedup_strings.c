// SPDX-License-Identifier: GPL-2.0
/* The data of the dedup workload: its shape, how it is generated, and how it is checked. */
#include "workloads/common.h"
#include "workloads/dedup.h"

/* A task takes WS_BATCH_STRINGS strings, or fewer if their text could exceed WS_BATCH_BYTES. */
#define WS_BATCH_STRINGS 32
#define WS_BATCH_BYTES 8192

enum ws_dedup_key {
	WS_DEDUP_LENGTH,
	WS_DEDUP_DUP,
	WS_DEDUP_SHARED,
	WS_DEDUP_EMPTY,
	WS_DEDUP_CACHED,
	WS_DEDUP_YOUNG
};

static const struct ws_key ws_dedup_keys[] = {
	[WS_DEDUP_LENGTH] = WS_COUNT_KEY("length", 16, 4096, 64, "bytes in the longest string"),
	[WS_DEDUP_DUP] = WS_SHARE_KEY("dup", 50, "share of strings that repeat an earlier text"),
	[WS_DEDUP_SHARED] = WS_SHARE_KEY("shared", 10, "share of repeats that use the same array"),
	[WS_DEDUP_EMPTY] = WS_SHARE_KEY("empty", 2, "share of strings without a value"),
	[WS_DEDUP_CACHED] = WS_SHARE_KEY("cached", 25, "share of strings that know their hash"),
	[WS_DEDUP_YOUNG] = WS_SHARE_KEY("young", 75, "share of arrays that are young"),
};

const struct ws_form ws_dedup_form = {
	.meaning = "deduplicate N strings in a shared table",
	.arg = WS_COUNT_KEY("N", 1, BIT(30), 0, "strings"),
	WS_KEYS(ws_dedup_keys),
};

/* Allow for the longest text in every string. Word 0 is unused, since 0 means no array. */
static u64 ws_dedup_array_words(const struct ws_shape *shape)
{
	return 1 + shape->arg * (1 + ws_text_words(shape->key[WS_DEDUP_LENGTH]));
}

/* The table is at most half full, so that a probe ends soon. */
static u64 ws_dedup_entries(const struct ws_shape *shape)
{
	return BIT_ULL(fls64(2 * shape->arg - 1));
}

int ws_dedup_plan(const struct ws_job_params *params, const struct ws_graph *graph, u64 *bytes,
		  struct ws_error *error)
{
	const struct ws_shape *shape = &params->shape;

	if (ws_dedup_array_words(shape) > U32_MAX)
		return ws_fail(
			error, -EINVAL,
			"workload=dedup: over 32G of text, whatever memory is; lower N or length");
	*bytes = sizeof(struct ws_strings) + 2 * shape->arg * sizeof(struct ws_string) +
		 (ws_dedup_array_words(shape) + ws_dedup_entries(shape)) * sizeof(u64);
	return 0;
}

static void ws_dedup_write_text(struct ws_string_array *array, u32 number, u32 longest, u64 *random)
{
	u32 words;

	array->length = longest - ws_random_below(random, longest / 2 + 1);
	words = ws_text_words(array->length);
	array->text[0] = number;
	for (u32 i = 1; i < words; i++)
		array->text[i] = ws_random(random);
	memset((u8 *)array->text + array->length, 0, words * sizeof(u64) - array->length);
}

static void ws_dedup_generate(struct ws_job *job, const struct ws_strings *set)
{
	const u64 *key = job->shape->key;
	u64 random = job->params.seed;
	u32 top = 1, latest = 0;

	for (u32 i = 0; i < set->nr_strings && !ws_job_poll_at(job, i); i++) {
		struct ws_string_array *array = ws_string_array(set, top);
		struct ws_string *string = &set->generated[i];
		u32 earlier = 0;

		if (ws_chance(&random, key[WS_DEDUP_EMPTY]))
			continue;
		if (latest && ws_chance(&random, key[WS_DEDUP_DUP])) {
			earlier = set->generated[ws_random_below(&random, i)].array;
			earlier = earlier ? earlier : latest;
		}

		if (earlier && ws_chance(&random, key[WS_DEDUP_SHARED])) {
			string->array = earlier;
		} else {
			const struct ws_string_array *model = ws_string_array(set, earlier);

			if (earlier)
				memcpy(array, model, sizeof(*array) + model->length);
			else
				ws_dedup_write_text(array, i, key[WS_DEDUP_LENGTH], &random);
			array->young = ws_chance(&random, key[WS_DEDUP_YOUNG]);
			string->array = top;
			top += 1 + ws_text_words(array->length);
		}
		latest = string->array;
		if (ws_chance(&random, key[WS_DEDUP_CACHED]))
			string->hash = ws_string_hash(ws_string_array(set, string->array));
	}
}

int ws_dedup_setup(struct ws_job *job)
{
	struct ws_strings *set = ws_job_alloc(job, sizeof(*set), "workload: state");
	const struct ws_shape *shape = job->shape;

	if (!set)
		return -ENOMEM;
	set->nr_strings = shape->arg;
	set->batch = min_t(u32, WS_BATCH_STRINGS, WS_BATCH_BYTES / shape->key[WS_DEDUP_LENGTH]);
	set->mask = ws_dedup_entries(shape) - 1;
	set->strings = ws_job_alloc(job, sizeof(struct ws_string) * set->nr_strings,
				    "workload: strings");
	set->generated = ws_job_alloc(job, sizeof(struct ws_string) * set->nr_strings,
				      "workload: original strings");
	set->arrays = ws_job_alloc(job, sizeof(u64) * ws_dedup_array_words(shape),
				   "workload: character arrays");
	set->table = ws_job_alloc(job, sizeof(u64) * ws_dedup_entries(shape), "workload: table");
	if (!set->strings || !set->generated || !set->arrays || !set->table)
		return -ENOMEM;

	job->state = set;
	job->expected_tasks = DIV_ROUND_UP(set->nr_strings, set->batch);
	job->first = ws_range_word(0, job->expected_tasks);
	ws_dedup_generate(job, set);
	return ws_job_expect_sequential(job);
}

int ws_dedup_reset(struct ws_job *job)
{
	const struct ws_strings *set = job->state;

	for (u32 i = 0; i < set->nr_strings && !ws_job_poll_at(job, i); i++)
		set->strings[i] = set->generated[i];
	ws_job_clear(job, set->table, (set->mask + 1) * sizeof(u64));
	return ws_job_status(job);
}

/* Return what is wrong with string @i, or NULL if nothing is. */
static const char *ws_dedup_fault(const struct ws_strings *set, u32 i)
{
	const struct ws_string *string = &set->strings[i];
	const struct ws_string_array *array = ws_string_array(set, string->array);
	u32 generated = set->generated[i].array;

	if (!generated)
		return string->array ? "gained a value" : NULL;
	if (!string->array || !ws_same_text(array, ws_string_array(set, generated)))
		return "lost its text";
	if (string->hash != ws_string_hash(array))
		return "has the wrong hash";
	if (array->text[0] > i || set->strings[array->text[0]].array != string->array)
		return "was not deduplicated";
	return NULL;
}

int ws_dedup_verify(struct ws_job *job, u64 answers[WS_MAX_ANSWERS], struct ws_error *error)
{
	const struct ws_strings *set = job->state;
	u64 texts = 0, entries = 0;

	for (u32 i = 0; i < set->nr_strings && !ws_job_poll_at(job, i); i++) {
		const char *fault = ws_dedup_fault(set, i);
		u32 array = set->strings[i].array;

		if (fault)
			return ws_fail(error, -EILSEQ, "string %u %s", i, fault);
		texts += array && ws_string_array(set, array)->text[0] == i;
	}
	for (u64 at = 0; at <= set->mask && !ws_job_poll_at(job, at); at++)
		entries += set->table[at] != 0;
	if (entries != texts && !ws_job_status(job))
		return ws_fail(error, -EILSEQ, "the table has %llu entries for %llu texts", entries,
			       texts);
	return ws_job_status(job);
}
