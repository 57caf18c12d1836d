// SPDX-License-Identifier: GPL-2.0
/* OpenMP's depend clauses: which earlier siblings a task waits for, by the addresses it names. */
#include "record/record.h"

/* The latest tasks that used an address in one way, and the row that they all wait for, or 0. */
struct ws_access {
	enum ws_log_kind kind;
	u32 before;
	struct ws_ids users;
};

static struct ws_access *find_access(struct ws_accesses *accesses, u64 address)
{
	const size_t count = accesses->by_address.count;
	const u64 index = ws_id_map_get(&accesses->by_address, address);

	if (index)
		return &accesses->at[index - 1];
	ws_grow(accesses->at, count);
	accesses->at[count] = (struct ws_access){};
	ws_id_map_set(&accesses->by_address, address, count + 1);
	return &accesses->at[count];
}

void ws_accesses_await(struct ws_accesses *accesses, const struct ws_log_event *use,
		       struct ws_ids *after)
{
	const struct ws_access *access = find_access(accesses, use->value);
	const bool conflicts = use->kind == WS_LOG_WRITES || use->kind != access->kind;

	for (size_t i = 0; conflicts && i < access->users.count; i++)
		ws_ids_add(after, access->users.at[i]);
	if (!conflicts && access->before)
		ws_ids_add(after, access->before);
}

void ws_accesses_begin(struct ws_accesses *accesses, const struct ws_log_event *use,
		       struct ws_row_writer *writer, const char *name)
{
	struct ws_access *access = find_access(accesses, use->value);
	struct ws_ids *users = &access->users;

	ws_ids_add(&accesses->open, access - accesses->at);
	if (use->kind != WS_LOG_WRITES && use->kind == access->kind)
		return;

	/* If it has a kind but no users, this same task has named it twice. */
	access->kind = access->kind && !users->count ? WS_LOG_WRITES : use->kind;
	if (access->kind != WS_LOG_WRITES && users->count > 1)
		access->before = ws_write_row(writer, 0, users, name);
	else
		access->before = users->count ? users->at[0] : 0;
	users->count = 0;
}

void ws_accesses_end(struct ws_accesses *accesses, u32 row)
{
	while (accesses->open.count)
		ws_ids_add(&accesses->at[accesses->open.at[--accesses->open.count]].users, row);
}

void ws_accesses_forget(struct ws_accesses *accesses)
{
	if (!accesses->at)
		return;
	for (size_t i = 0; i < accesses->by_address.count; i++)
		free(accesses->at[i].users.at);
	free(accesses->at);
	free(accesses->open.at);
	ws_id_map_free(&accesses->by_address);
	*accesses = (struct ws_accesses){};
}
