// SPDX-License-Identifier: GPL-2.0
/*
 * From a log to a task graph. A strand is a stretch of one task with no spawn or wait in it, and
 * becomes one row. It is named after the construct at which it starts.
 *
 *                 .-> child ---------------.
 *   parent --spawn                          +--taskwait--> parent
 *                 '-> parent, after spawn -'
 *
 * A task that has ended is known by its last row. That is among the children until its parent
 * waits, and among the orphans once its parent has ended without doing so. Both lists are stacks.
 */
#include "record/record.h"

/* A loop is cut into equal parts: no more than this many, and none shorter than this. */
#define MOST_PARTS 1024
#define SHORTEST_PART_NS 4000

/* The latest tasks that used an address in one way, and the row that they all wait for, or 0. */
struct access {
	enum ws_log_kind kind;
	u32 before;
	struct ws_ids users;
};

/* A region, a task or a taskgroup that has begun, or else the program itself. */
struct scope {
	enum ws_log_kind kind;
	struct ws_site *site;
	const char *function; /* the nearest that has a name */
	const char *name;     /* of the strand in which it began */
	u32 spawner;	      /* that strand's row */
	size_t children;      /* where its part of each stack starts */
	size_t orphans;
	size_t uses;

	/* The addresses on which its children depend. */
	struct ws_id_map by_address; /* each index, plus 1 */
	struct access *accesses;
};

struct cutter {
	struct ws_row_writer *writer;
	const struct ws_sites *sites;
	struct ws_strand_totals totals;

	/* The current strand. */
	u64 ns;
	struct ws_ids after;
	const char *name;
	u64 iterations; /* 0 unless it is a loop */
	bool in_single;

	struct scope *scopes;
	size_t depth; /* the index of the innermost */
	size_t room;
	struct ws_ids children;
	struct ws_ids orphans;
	struct ws_ids uses; /* the running tasks' dependences, as indexes into their parents' */
};

static const char *const name_endings[WS_LOG_LOOP + 1] = {
	[WS_LOG_SPAWN_INLINE] = " after spawn", [WS_LOG_TASKWAIT] = " after taskwait",
	[WS_LOG_JOIN] = " after join",		[WS_LOG_GROUP_END] = " after taskgroup",
	[WS_LOG_BARRIER] = " after barrier",	[WS_LOG_LOOP] = " loop",
};

static struct scope *innermost(const struct cutter *cutter)
{
	return &cutter->scopes[cutter->depth];
}

/* The task within which @scope lies, or which it is. */
static struct scope *task_of(struct scope *scope)
{
	while (scope->kind == WS_LOG_GROUP)
		scope--;
	return scope;
}

static const char *describe(const struct cutter *cutter, const struct ws_site *site)
{
	const char *function = site && site->function ? site->function :
							innermost(cutter)->function;

	if (!site)
		return "a region";
	return ws_phrase("%s%s%s", function ?: "", function && site->place ? " " : "",
			 site->place ?: "");
}

/* Name the current strand after @site, unless that is unknown. */
static void rename_strand(struct cutter *cutter, struct ws_site *site, enum ws_log_kind kind)
{
	if (site && !site->names[kind])
		site->names[kind] = ws_phrase("%s%s", describe(cutter, site),
					      name_endings[kind] ?: "");
	if (site)
		cutter->name = site->names[kind];
}

/* Write the current strand, and start one that waits for it. Return its last row. */
static u32 cut(struct cutter *cutter)
{
	const u64 parts = min_t(u64, min_t(u64, cutter->iterations, MOST_PARTS),
				cutter->ns / SHORTEST_PART_NS);
	u32 row;

	if (parts > 1) {
		row = ws_write_row(cutter->writer, 0, &cutter->after, cutter->name);
		for (u64 i = 0; i < parts; i++)
			ws_ids_add(&cutter->after,
				   ws_write_row(cutter->writer, (cutter->ns + i) / parts,
						&(struct ws_ids){ &row, 1 }, cutter->name));
		cutter->totals.looped_ns += cutter->ns;
		cutter->ns = 0;
	}
	row = ws_write_row(cutter->writer, cutter->ns, &cutter->after, cutter->name);
	ws_ids_add(&cutter->after, row);
	cutter->ns = 0;
	cutter->iterations = 0;
	return row;
}

static void end_loop(struct cutter *cutter)
{
	const struct scope *scope = innermost(cutter);

	if (!cutter->iterations)
		return;
	cut(cutter);
	if (scope->kind == WS_LOG_REGION)
		cutter->name = describe(cutter, scope->site);
}

static void enter(struct cutter *cutter, enum ws_log_kind kind, struct ws_site *site, u32 spawner)
{
	const char *function = site && site->function ? site->function :
							innermost(cutter)->function;

	if (++cutter->depth == cutter->room) {
		cutter->room *= 2;
		cutter->scopes =
			ws_need(reallocarray(cutter->scopes, cutter->room, sizeof(struct scope)));
	}
	*innermost(cutter) = (struct scope){ kind,
					     site,
					     function,
					     cutter->name,
					     spawner,
					     cutter->children.count,
					     cutter->orphans.count,
					     cutter->uses.count };
}

static void forget_accesses(struct scope *task)
{
	if (!task->accesses)
		return;
	for (size_t i = 0; i < task->by_address.count; i++)
		free(task->accesses[i].users.at);
	free(task->accesses);
	task->accesses = NULL;
	ws_id_map_free(&task->by_address);
}

/* Wait for the children from number @children on, and likewise for the orphans. */
static void await(struct cutter *cutter, size_t children, size_t orphans,
		  const struct ws_log_event *event)
{
	if (event->kind != WS_LOG_BARRIER && children >= cutter->children.count &&
	    orphans >= cutter->orphans.count)
		return;
	cut(cutter);
	rename_strand(cutter,
		      event->kind == WS_LOG_GROUP_END ? innermost(cutter)->site :
							ws_site_at(cutter->sites, event->value),
		      event->kind);
	ws_ids_move(&cutter->after, &cutter->children, children);
	ws_ids_move(&cutter->after, &cutter->orphans, orphans);
	for (struct scope *group = innermost(cutter); group->kind == WS_LOG_GROUP; group--) {
		group->children = min_t(size_t, group->children, children);
		group->orphans = min_t(size_t, group->orphans, orphans);
	}
}

static struct access *find_access(struct scope *parent, u64 address)
{
	const size_t count = parent->by_address.count;
	const u64 index = ws_id_map_get(&parent->by_address, address);

	if (index)
		return &parent->accesses[index - 1];
	ws_grow(parent->accesses, count);
	parent->accesses[count] = (struct access){};
	ws_id_map_set(&parent->by_address, address, count + 1);
	return &parent->accesses[count];
}

/* The task that has just started waits for the siblings whose use of an address conflicts. */
static void depend(struct cutter *cutter, enum ws_log_kind kind, u64 address)
{
	struct scope *parent = task_of(innermost(cutter) - 1);
	struct access *access = find_access(parent, address);
	const bool conflicts = kind == WS_LOG_WRITES || kind != access->kind;
	struct ws_ids *users = &access->users;

	/* Later siblings come after an inline task anyway, so that one leaves no trace. */
	if (innermost(cutter)->kind == WS_LOG_SPAWN_INLINE) {
		if (users->count)
			cut(cutter);
		for (size_t i = 0; conflicts && i < users->count; i++)
			ws_ids_add(&cutter->after, users->at[i]);
		if (!conflicts && access->before)
			ws_ids_add(&cutter->after, access->before);
		return;
	}

	ws_ids_add(&cutter->uses, access - parent->accesses);
	if (conflicts) {
		/* If it has a kind but no users, this same task has named it twice. */
		access->kind = access->kind && !users->count ? WS_LOG_WRITES : kind;
		if (kind != WS_LOG_WRITES && users->count > 1)
			ws_ids_add(users, ws_write_row(cutter->writer, 0, users, cutter->name));
		access->before = users->count ? users->at[0] : 0;
		ws_ids_move(&cutter->after, users, 0);
	} else if (access->before) {
		ws_ids_add(&cutter->after, access->before);
	}
}

static void begin_task(struct cutter *cutter, enum ws_log_kind kind, struct ws_site *site)
{
	if (kind == WS_LOG_SPAWN_INLINE) {
		enter(cutter, kind, NULL, 0);
		return;
	}
	/* A loop that spawns is a chain of its spawns, as far as this recording shows. */
	cutter->iterations = 0;
	enter(cutter, kind, site, cut(cutter));
	rename_strand(cutter, site, kind);
	cutter->totals.spawns++;
}

static void end_task(struct cutter *cutter)
{
	struct scope *task = innermost(cutter);
	u32 row;

	forget_accesses(task);
	if (task->kind != WS_LOG_SPAWN_CHUNK)
		ws_ids_move(&cutter->orphans, &cutter->children, task->children);
	cutter->depth--;
	if (task->kind == WS_LOG_SPAWN_INLINE)
		return;

	row = cut(cutter);
	ws_ids_add(&cutter->children, row);
	while (cutter->uses.count > task->uses)
		ws_ids_add(&task_of(task - 1)
				    ->accesses[cutter->uses.at[--cutter->uses.count]]
				    .users,
			   row);
	cutter->after.at[0] = task->spawner;
	cutter->name = task->name;
	rename_strand(cutter, task->site, WS_LOG_SPAWN_INLINE);
}

static void begin_region(struct cutter *cutter, enum ws_log_kind kind, struct ws_site *site)
{
	const char *name = describe(cutter, site);

	cutter->name = ws_phrase("serial code before %s", name);
	enter(cutter, kind, site, cut(cutter));
	cutter->name = name;
	cutter->in_single = kind == WS_LOG_CALL;
}

static void end_region(struct cutter *cutter)
{
	const struct ws_site *site = innermost(cutter)->site;

	cut(cutter);
	ws_ids_move(&cutter->after, &cutter->children, 0);
	ws_ids_move(&cutter->after, &cutter->orphans, 0);
	forget_accesses(innermost(cutter));
	cutter->depth--;
	cutter->name = ws_phrase("serial code after %s", describe(cutter, site));
}

/* End the innermost scope, whatever it is. */
static void leave(struct cutter *cutter)
{
	const enum ws_log_kind kind = innermost(cutter)->kind;

	if (kind == WS_LOG_GROUP)
		cutter->depth--;
	else if (kind == WS_LOG_REGION || kind == WS_LOG_CALL)
		end_region(cutter);
	else
		end_task(cutter);
}

static void take_event(struct cutter *cutter, const struct ws_log_event *event)
{
	struct scope *scope = innermost(cutter);
	const enum ws_log_kind kind = event->kind;

	switch (kind) {
	case WS_LOG_REGION:
	case WS_LOG_CALL:
		begin_region(cutter, kind, ws_site_at(cutter->sites, event->value));
		break;
	case WS_LOG_SPAWN:
	case WS_LOG_SPAWN_CHUNK:
	case WS_LOG_SPAWN_INLINE:
		begin_task(cutter, kind, ws_site_at(cutter->sites, event->value));
		break;
	case WS_LOG_GROUP:
		enter(cutter, kind, ws_site_at(cutter->sites, event->value), 0);
		break;
	case WS_LOG_TASKWAIT:
		await(cutter, task_of(scope)->children, SIZE_MAX, event);
		forget_accesses(task_of(scope));
		break;
	case WS_LOG_JOIN:
		await(cutter, cutter->children.count - 1, SIZE_MAX, event);
		break;
	case WS_LOG_BARRIER:
		await(cutter, 0, 0, event);
		cutter->in_single = false;
		break;
	case WS_LOG_GROUP_END:
		await(cutter, scope->children, scope->orphans, event);
		fallthrough;
	case WS_LOG_TASK_END:
		if (cutter->depth > 1)
			leave(cutter);
		break;
	case WS_LOG_LOOP:
		/* Code that only looks like gcc's static loop may lie in a single construct. */
		if (cutter->in_single && task_of(scope)->kind == WS_LOG_REGION)
			break;
		cut(cutter);
		rename_strand(cutter, ws_site_at(cutter->sites, event->value), kind);
		cutter->iterations = 1;
		break;
	case WS_LOG_ITERATIONS:
		cutter->iterations *= event->value;
		break;
	case WS_LOG_SINGLE:
		cutter->in_single = event->value;
		fallthrough;
	case WS_LOG_LOOP_END:
		end_loop(cutter);
		break;
	case WS_LOG_EXIT:
		cutter->totals.exited = true;
		fallthrough;
	case WS_LOG_REGION_END:
		while (cutter->depth)
			leave(cutter);
		break;
	case WS_LOG_READS:
	case WS_LOG_WRITES:
	case WS_LOG_UPDATES:
		if (cutter->depth > 1)
			depend(cutter, kind, event->value);
		break;
	}
}

struct ws_strand_totals ws_write_strands(struct ws_row_writer *writer,
					 const struct ws_recording *recording,
					 const struct ws_sites *sites)
{
	struct cutter cutter = { writer, sites, .name = "serial code", .room = 1 };

	cutter.scopes = ws_need(calloc(1, sizeof(*cutter.scopes)));
	cutter.scopes->kind = WS_LOG_EXIT;
	for (u64 i = 0; i < ws_recording_length(recording); i++) {
		const struct ws_log_event *event = ws_recording_event(recording, i);

		cutter.ns += event->ns;
		if (innermost(&cutter)->kind == WS_LOG_REGION && !cutter.in_single &&
		    !cutter.iterations)
			cutter.totals.unshared_ns += event->ns;
		take_event(&cutter, event);
	}
	while (cutter.depth)
		leave(&cutter);
	cut(&cutter);

	free(cutter.scopes);
	free(cutter.after.at);
	free(cutter.children.at);
	free(cutter.orphans.at);
	free(cutter.uses.at);
	return cutter.totals;
}
