// SPDX-License-Identifier: GPL-2.0
/* Making records, and checking those that come from outside. */
#include "base/random.h"
#include "queues/designs.h"
#include "report/record.h"

#define WS_RECORD_MAGIC 0x64726f6365727377ULL /* "wsrecord" */

/* Raise this when a member of the record moves or changes its meaning. */
#define WS_RECORD_FORMAT 1

static u64 ws_hash_name(u64 hash, const char *name)
{
	while (name && *name)
		hash = hash * 31 + *name++;
	return ws_mix(hash);
}

static u64 ws_hash_workload(u64 hash, const struct ws_workload *workload)
{
	hash = ws_hash_name(hash, workload->name);
	for (const struct ws_form *form = workload->forms;
	     form < workload->forms + workload->nr_forms; form++) {
		hash = ws_hash_name(hash, form->name);
		for (u32 i = 0; i < form->nr_keys; i++)
			hash = ws_hash_name(hash, form->keys[i].name);
	}
	return hash;
}

/*
 * A record holds indexes into the tables of counters, parameters and workloads. The
 * version is a hash of those tables, so it changes whenever one of them gains a row.
 */
static u64 ws_record_version(void)
{
	u64 hash = ws_mix(WS_RECORD_FORMAT) + sizeof(struct ws_record) + sizeof(struct ws_row);
	u32 i, word;

	for (i = 0; i < WS_NR_COUNTERS; i++)
		hash = ws_hash_name(hash, ws_counter_table[i].name);
	for (i = 0; i < WS_NR_PARAMS; i++) {
		hash = ws_hash_name(hash, ws_params[i].name);
		/* Users' queues follow the built-in designs, and differ from build to build. */
		for (word = 0; ws_param_word(&ws_params[i], word) &&
			       (i != WS_PARAM_deque || word < WS_DESIGN_custom);
		     word++)
			hash = ws_hash_name(hash, ws_param_word(&ws_params[i], word));
	}
	for (i = 0; i < WS_NR_WORKLOADS; i++)
		hash = ws_hash_workload(hash, ws_workloads[i]);
	return hash;
}

/* Return the size of a record with these counts, or 0 if no run can have them. */
static u64 ws_record_bytes(u32 nr_workers, u32 nr_rows, u32 matrix_side, u32 nr_entries)
{
	if (nr_workers > WS_MAX_WORKERS || nr_rows < nr_workers ||
	    nr_rows - nr_workers > WS_MAX_PRODUCERS || (matrix_side && matrix_side != nr_workers))
		return 0;
	return sizeof(struct ws_record) + nr_rows * sizeof(struct ws_row) +
	       sizeof(u64) * matrix_side * matrix_side +
	       nr_entries * sizeof(struct ws_timeline_entry);
}

struct ws_record *ws_record_alloc(u32 nr_workers, u32 nr_rows, u32 matrix_side, u32 nr_entries)
{
	u64 bytes = ws_record_bytes(nr_workers, nr_rows, matrix_side, nr_entries);
	struct ws_record *record = bytes ? ws_alloc(bytes, WS_ANY_NODE, NULL) : NULL;

	if (!record)
		return NULL;
	record->magic = WS_RECORD_MAGIC;
	record->version = ws_record_version();
	record->bytes = bytes;
	record->nr_workers = nr_workers;
	record->nr_rows = nr_rows;
	record->matrix_side = matrix_side;
	record->nr_entries = nr_entries;
	return record;
}

void ws_record_free(struct ws_record *record)
{
	if (record)
		ws_free(record, record->bytes);
}

static bool ws_names_sound(const struct ws_record *record)
{
	if (record->nr_answers > WS_MAX_ANSWERS || record->nr_phases > WS_MAX_PHASES)
		return false;
	for (u32 i = 0; i < record->nr_answers; i++) {
		if (!ws_is_line(record->answers[i].name, WS_NAME_SIZE))
			return false;
	}
	for (u32 i = 0; i < record->nr_phases; i++) {
		if (!ws_is_line(record->phases[i].name, WS_NAME_SIZE))
			return false;
	}
	return ws_is_line(record->reason.text, WS_ERROR_SIZE);
}

static bool ws_rows_sound(const struct ws_record *record)
{
	for (u32 i = 0; i < record->nr_rows; i++) {
		enum ws_role role = i < record->nr_workers ? WS_ROLE_WORKER : WS_ROLE_PRODUCER;

		if (record->rows[i].role != role)
			return false;
	}
	return true;
}

static bool ws_timeline_sound(const struct ws_record *record)
{
	const struct ws_timeline_entry *entries = ws_record_timeline(record), *entry;

	for (entry = entries; entry < entries + record->nr_entries; entry++) {
		if (entry->thread >= record->nr_rows || entry->kind >= WS_NR_TIMELINE_KINDS ||
		    (entry->kind == WS_TIMELINE_STEAL && entry->peer >= record->nr_workers))
			return false;
		if (entry > entries && entry->thread < entry[-1].thread)
			return false;
	}
	return true;
}

/* Name the damaged part of @record, or return NULL. Its @size covers at least its fixed part. */
static const char *ws_record_damage(const struct ws_record *record, size_t size)
{
	if (record->bytes != size ||
	    size != ws_record_bytes(record->nr_workers, record->nr_rows, record->matrix_side,
				    record->nr_entries))
		return "length";
	if (record->state > WS_STATE_DONE || record->verdict > WS_VERDICT_ABORTED ||
	    record->groups >> WS_NR_GROUPS)
		return "status";
	if (!ws_config_sound(&record->config))
		return "configuration";
	if (!ws_names_sound(record))
		return "text";
	if (!ws_rows_sound(record))
		return "rows";
	return ws_timeline_sound(record) ? NULL : "timeline";
}

int ws_record_decode(struct ws_record **record, const void *data, size_t size,
		     struct ws_error *error)
{
	struct {
		u64 magic;
		u64 version;
	} head = {};
	struct ws_record *copy;
	const char *damage;

	/* @data need not be aligned. */
	if (size >= sizeof(head))
		memcpy(&head, data, sizeof(head));
	if (head.magic != WS_RECORD_MAGIC)
		return ws_fail(error, -EINVAL, "this is not a wsbench record");
	if (head.version != ws_record_version())
		return ws_fail(error, -EPROTO,
			       "the module and the tool are different versions; rebuild both");
	if (size < sizeof(*copy))
		return ws_fail(error, -EINVAL, "the record is damaged in its length");

	copy = ws_alloc(size, WS_ANY_NODE, NULL);
	if (!copy)
		return ws_fail(error, -ENOMEM, "no memory for a record of %zu bytes", size);
	memcpy(copy, data, size);
	damage = ws_record_damage(copy, size);
	if (damage) {
		ws_free(copy, size);
		return ws_fail(error, -EINVAL, "the record is damaged in its %s", damage);
	}
	*record = copy;
	return 0;
}

const char *ws_state_name(enum ws_state state)
{
	static const char *const names[] = { "idle", "armed", "running", "done" };

	return names[state];
}

const char *ws_verdict_name(enum ws_verdict verdict)
{
	static const char *const names[] = { "none", "ok", "failed", "aborted" };

	return names[verdict];
}

const char *ws_role_name(enum ws_role role)
{
	return role == WS_ROLE_WORKER ? "worker" : "producer";
}
