// SPDX-License-Identifier: GPL-2.0
/*
 * String deduplication, modelled on G1's. Each string looks its text up in a table that all
 * workers share. It either adds its own array to the table, or switches to the one that is
 * there.
 *
 * An entry is set once, by a CAS, and arrays never change. Which of two equal arrays wins
 * depends on the schedule, but the number of distinct texts does not.
 */
#include "workloads/dedup.h"

#include "task/loop.h"
#include "workloads/common.h"
#include "workloads/table.h"

/* What became of a batch of strings. The last two members are indexed by an array's @young. */
struct ws_dedup_outcome {
	u32 skipped;
	u32 hashed;
	u32 known;
	u32 entered;
	u32 entered_bytes;
	u32 dropped[2];
	u32 dropped_bytes[2];
};

/* Return the table's array for the text of @string. If it has none, add the string's; return 0. */
static __always_inline u32 ws_dedup_look_up(const struct ws_strings *set, struct ws_string string,
					    bool shared)
{
	u64 own = (u64)string.hash << 32 | string.array;

	for (u64 at = string.hash;; at++) {
		u64 *slot = &set->table[at & set->mask];
		u64 entry = READ_ONCE(*slot);

		if (!entry) {
			if (shared)
				entry = cmpxchg(slot, 0, own);
			else
				*slot = own;
			if (!entry)
				return 0;
		}
		if (entry >> 32 == string.hash &&
		    (entry == own ||
		     ws_same_text(ws_string_array(set, entry), ws_string_array(set, string.array))))
			return entry;
	}
}

/*
 * A CAS holds up the loads that follow it. So the first two passes prefetch what the look-ups
 * are likely to need, and only the third does them.
 */
static __always_inline void ws_dedup_strings(const struct ws_strings *set, u32 first, u32 end,
					     struct ws_dedup_outcome *outcome, bool shared)
{
	struct ws_string *const start = set->strings + first, *const stop = set->strings + end;

	for (struct ws_string *string = start; string < stop; string++) {
		if (!string->hash && string->array) {
			string->hash = ws_string_hash(ws_string_array(set, string->array));
			outcome->hashed++;
		}
		ws_prefetch(&set->table[string->hash & set->mask]);
	}
	for (const struct ws_string *string = start; string < stop; string++) {
		u64 entry = READ_ONCE(set->table[string->hash & set->mask]);
		const u64 *likely_match = set->arrays + (u32)entry;

		ws_prefetch(likely_match);
		ws_prefetch((const u8 *)likely_match + 56);
	}
	for (struct ws_string *string = start; string < stop; string++) {
		const struct ws_string_array *array = ws_string_array(set, string->array);
		u32 found;

		if (!string->array) {
			outcome->skipped++;
			continue;
		}
		found = ws_dedup_look_up(set, *string, shared);
		if (!found) {
			outcome->entered++;
			outcome->entered_bytes += array->length;
		} else if (found == string->array) {
			outcome->known++;
		} else {
			string->array = found;
			if (!shared)
				continue;
			outcome->dropped[array->young]++;
			outcome->dropped_bytes[array->young] += array->length;
		}
	}
}

static void ws_dedup_count(struct ws_counters *row, const struct ws_dedup_outcome *outcome,
			   u32 inspected)
{
	u32 dropped_bytes = outcome->dropped_bytes[0] + outcome->dropped_bytes[1];
	u32 dropped = outcome->dropped[0] + outcome->dropped[1];

	ws_count(row, dedup_inspected, inspected);
	ws_count(row, dedup_skipped, outcome->skipped);
	ws_count(row, dedup_hashed, outcome->hashed);
	ws_count(row, dedup_known, outcome->known);
	ws_count(row, dedup_new, outcome->entered + dropped);
	ws_count(row, dedup_new_bytes, outcome->entered_bytes + dropped_bytes);
	ws_count(row, dedup_deduped, dropped);
	ws_count(row, dedup_deduped_bytes, dropped_bytes);
	ws_count(row, dedup_young, outcome->dropped[1]);
	ws_count(row, dedup_young_bytes, outcome->dropped_bytes[1]);
	ws_count(row, dedup_old, outcome->dropped[0]);
	ws_count(row, dedup_old_bytes, outcome->dropped_bytes[0]);
}

/* Returns how many texts the batch added to the table. */
static noinline u32 ws_dedup_batch(struct ws_worker *worker, u32 batch)
{
	const struct ws_strings set = *(const struct ws_strings *)worker->state;
	u32 first = batch * set.batch, end = min_t(u32, first + set.batch, set.nr_strings);
	struct ws_dedup_outcome outcome = {};

	ws_dedup_strings(&set, first, end, &outcome, true);
	if (worker->counting)
		ws_dedup_count(&worker->counters, &outcome, end - first);
	return outcome.entered;
}

/* A task is a range of batches. It pushes halves of the range until one batch is left. */
static __always_inline void ws_dedup_task(struct ws_task_context *context,
					  const struct ws_task *task)
{
	u32 first = task->word[0], end = task->word[0] >> 32;

	while (end - first > 1) {
		u32 middle = first + (end - first) / 2;

		ws_push(context, &(struct ws_task){ { ws_range_word(middle, end) } });
		end = middle;
	}
	context->tally[0] += ws_dedup_batch(context->worker, first);
}

WS_DEFINE_LOOPS(dedup, 1, ws_dedup_task, ANY_LEVEL);

static int ws_dedup_sequential(struct ws_job *job, u64 answers[WS_MAX_ANSWERS])
{
	const struct ws_strings set = *(const struct ws_strings *)job->state;
	struct ws_dedup_outcome outcome = {};

	for (u32 first = 0, step = 0; first < set.nr_strings; first += set.batch) {
		if (ws_job_poll_at(job, step++))
			return -EINTR;
		ws_dedup_strings(&set, first, min_t(u32, first + set.batch, set.nr_strings),
				 &outcome, false);
	}
	answers[0] = outcome.entered;
	return 0;
}

const struct ws_workload ws_dedup_workload = {
	.name = "dedup",
	.forms = &ws_dedup_form,
	.nr_forms = 1,
	.words = 1,
	.groups = BIT(WS_GROUP_DEDUP) | BIT(WS_GROUP_STALL),
	.answers = { { .name = "distinct" } },
	.loops = &ws_dedup_loops,
	.plan = ws_dedup_plan,
	.setup = ws_dedup_setup,
	.reset = ws_dedup_reset,
	.sequential = ws_dedup_sequential,
	.seed = ws_seed_first,
	.verify = ws_dedup_verify,
};
