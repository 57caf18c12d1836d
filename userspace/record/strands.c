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

/* A region, a task, a taskgroup or a loop that has begun, or else the program itself. */
struct scope {
	enum ws_log_kind kind;
	bool splits_loop;      /* a task with which libomp spawns a part of a long taskloop */
	bool has_static_loops; /* a region that has had one of gcc's */
	bool breaks_at_waits;  /* a loop, which otherwise breaks at its spawns */
	struct ws_site *site;
	const char *function; /* the nearest that has a name */
	const char *name;     /* of the strand in which it began */
	u32 spawner;	      /* that strand's row */
	size_t children;      /* where its part of each stack starts */
	size_t orphans;
	size_t iterations;
	u64 period; /* a loop's breaks in each iteration, or 0 if it has none */
	u64 breaks;
	u64 *doubtful_ns; /* the total that counts its time, if it is unknown who would run it */
	struct ws_accesses accesses; /* of a task's children */
};

struct cutter {
	struct ws_row_writer *writer;
	const struct ws_recording *recording;
	const struct ws_sites *sites;
	struct ws_strand_totals totals;
	u64 next; /* the index of the event after the current one */

	/* The current strand. */
	u64 ns;
	struct ws_ids after;
	const char *name;
	u64 parts; /* the most into which it may be cut; 0 unless it is a whole loop */
	bool in_single;
	u32 singles; /* since the last barrier */

	struct scope *scopes;
	size_t depth; /* the index of the innermost */
	size_t room;
	struct ws_ids children;
	struct ws_ids orphans;
	struct ws_ids iterations; /* the last rows of those that have ended */
};

static const char *const name_endings[WS_NR_SITE_KINDS] = {
	[WS_LOG_TASKWAIT] = " after taskwait",	 [WS_LOG_JOIN] = " after join",
	[WS_LOG_GROUP_END] = " after taskgroup", [WS_LOG_BARRIER] = " after barrier",
	[WS_LOG_TASK_END] = " after spawn",	 [WS_LOG_LOOP] = " loop",
	[WS_LOG_STATIC_LOOP] = " loop",
};

static struct scope *innermost(const struct cutter *cutter)
{
	return &cutter->scopes[cutter->depth];
}

static bool is_loop(const struct scope *scope)
{
	return scope->kind == WS_LOG_LOOP || scope->kind == WS_LOG_STATIC_LOOP;
}

/* The task or the region within which @scope lies, or which it is. */
static struct scope *task_of(struct scope *scope)
{
	while (scope->kind == WS_LOG_GROUP || is_loop(scope))
		scope--;
	return scope;
}

static const char *function_at(const struct cutter *cutter, const struct ws_site *site)
{
	return site && site->function ? site->function : innermost(cutter)->function;
}

static const char *describe(const struct cutter *cutter, const struct ws_site *site)
{
	const char *function = function_at(cutter, site);

	if (!site)
		return "a region";
	return function && site->place ? ws_phrase("%s %s", function, site->place) :
	       function		       ?:
					 site->place;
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
	const u64 parts = min_t(u64, cutter->parts, cutter->ns / SHORTEST_PART_NS);
	u32 row;

	if (parts > 1) {
		row = ws_write_row(cutter->writer, 0, &cutter->after, cutter->name);
		for (u64 i = 0; i < parts; i++)
			ws_ids_add(&cutter->after,
				   ws_write_row(cutter->writer, (cutter->ns + i) / parts,
						&(struct ws_ids){ &row, 1 }, cutter->name));
		cutter->ns = 0;
	}
	row = ws_write_row(cutter->writer, cutter->ns, &cutter->after, cutter->name);
	ws_ids_add(&cutter->after, row);
	cutter->ns = 0;
	cutter->parts = 0;
	return row;
}

/* What a region runs outside its single constructs and loops may be one thread's, or each one's. */
static u64 *doubtful_total(struct cutter *cutter)
{
	const struct scope *scope = innermost(cutter);

	if (scope->kind == WS_LOG_REGION && !cutter->in_single)
		return &cutter->totals.unshared_ns;
	return scope->doubtful_ns;
}

static struct scope *enter(struct cutter *cutter, enum ws_log_kind kind, struct ws_site *site,
			   u32 spawner)
{
	const char *function = function_at(cutter, site);
	u64 *doubtful_ns = doubtful_total(cutter);

	if (++cutter->depth == cutter->room) {
		cutter->room *= 2;
		cutter->scopes =
			ws_need(reallocarray(cutter->scopes, cutter->room, sizeof(struct scope)));
	}
	*innermost(cutter) = (struct scope){
		.kind = kind,
		.site = site,
		.function = function,
		.name = cutter->name,
		.spawner = spawner,
		.children = cutter->children.count,
		.orphans = cutter->orphans.count,
		.iterations = cutter->iterations.count,
		.doubtful_ns = doubtful_ns,
	};
	return innermost(cutter);
}

/* If this ends an iteration of a loop, the next one waits only for the loop's start. */
static void break_loop(struct cutter *cutter, bool waited)
{
	struct scope *loop = innermost(cutter);

	if (!loop->period || waited != loop->breaks_at_waits ||
	    (waited && cutter->children.count > loop->children) || ++loop->breaks % loop->period)
		return;
	ws_ids_add(&cutter->iterations, cut(cutter));
	cutter->after.at[0] = loop->spawner;
}

/* Wait for the children from number @children on, and likewise for any orphans. */
static bool await(struct cutter *cutter, size_t children, size_t orphans, struct ws_site *site,
		  enum ws_log_kind kind)
{
	if (kind != WS_LOG_BARRIER && children >= cutter->children.count &&
	    orphans >= cutter->orphans.count)
		return false;
	cut(cutter);
	rename_strand(cutter, site, kind);
	ws_ids_move(&cutter->after, &cutter->children, children);
	ws_ids_move(&cutter->after, &cutter->orphans, orphans);
	for (struct scope *open = innermost(cutter); open != task_of(open); open--) {
		open->children = min_t(size_t, open->children, children);
		open->orphans = min_t(size_t, open->orphans, orphans);
	}
	return true;
}

/* Later siblings come after an inline task anyway, so that one need only wait. */
static void depend(struct cutter *cutter, const struct ws_log_event *use)
{
	struct ws_accesses *accesses = &task_of(innermost(cutter) - 1)->accesses;
	const bool is_inline = innermost(cutter)->kind == WS_LOG_SPAWN_INLINE;

	if (is_inline && accesses->at)
		cut(cutter);
	ws_accesses_await(accesses, use, &cutter->after);
	if (!is_inline)
		ws_accesses_begin(accesses, use, cutter->writer, cutter->name);
}

static void begin_task(struct cutter *cutter, enum ws_log_kind kind, struct ws_site *site)
{
	struct scope *parent = innermost(cutter);

	if (kind == WS_LOG_SPAWN_INLINE) {
		enter(cutter, kind, NULL, 0);
		return;
	}
	parent->splits_loop |= kind == WS_LOG_SPAWN_CHUNK;
	enter(cutter, kind, site, cut(cutter));
	rename_strand(cutter, site, kind);
	cutter->totals.spawns++;
}

static void end_task(struct cutter *cutter, struct scope *task)
{
	u32 row;

	ws_accesses_forget(&task->accesses);
	if (!task->splits_loop)
		ws_ids_move(&cutter->orphans, &cutter->children, task->children);
	if (task->kind == WS_LOG_SPAWN_INLINE)
		return;

	row = cut(cutter);
	ws_ids_add(&cutter->children, row);
	ws_accesses_end(&task_of(task - 1)->accesses, row);
	cutter->after.at[0] = task->spawner;
	cutter->name = task->name;
	rename_strand(cutter, task->site, WS_LOG_TASK_END);
	break_loop(cutter, false);
}

static void begin_loop(struct cutter *cutter, enum ws_log_kind kind, struct ws_site *site,
		       u64 iterations)
{
	const struct ws_loop_breaks breaks = ws_scan_loop(cutter->recording, cutter->next,
							  kind == WS_LOG_STATIC_LOOP);
	struct scope *loop;

	/* A loop that is only inferred, and spawns, is more likely to be a master construct. */
	if (!iterations && breaks.spawns)
		return;
	loop = enter(cutter, kind, site, cut(cutter));
	if (loop[-1].kind == WS_LOG_REGION)
		loop->doubtful_ns = kind == WS_LOG_STATIC_LOOP ? &cutter->totals.guessed_ns : NULL;
	iterations = iterations ?: MOST_PARTS;
	loop->breaks_at_waits = breaks.waits;
	loop->period = DIV_ROUND_UP(breaks.waits ?: breaks.spawns, iterations);
	cutter->parts = loop->period ? 0 : min_t(u64, iterations, MOST_PARTS);
	cutter->totals.loops_spawn |= breaks.spawns && iterations > 1;
	rename_strand(cutter, site, kind);
}

static void begin_region(struct cutter *cutter, enum ws_log_kind kind, struct ws_site *site)
{
	const char *name = describe(cutter, site);

	cutter->name = ws_phrase("serial code before %s", name);
	enter(cutter, kind, site, cut(cutter));
	cutter->name = name;
	cutter->in_single = false;
	cutter->singles = 0;
}

static void end_region(struct cutter *cutter, struct scope *region)
{
	cut(cutter);
	ws_ids_move(&cutter->after, &cutter->children, 0);
	ws_ids_move(&cutter->after, &cutter->orphans, 0);
	ws_accesses_forget(&region->accesses);
	cutter->name = ws_phrase("serial code after %s", describe(cutter, region->site));
}

/* End the innermost scope, whatever it is. */
static void leave(struct cutter *cutter)
{
	struct scope *scope = &cutter->scopes[cutter->depth--];

	if (is_loop(scope)) {
		cut(cutter);
		ws_ids_move(&cutter->after, &cutter->iterations, scope->iterations);
		cutter->name = scope->name;
		break_loop(cutter, true);
	} else if (scope->kind == WS_LOG_REGION || scope->kind == WS_LOG_CALL) {
		end_region(cutter, scope);
	} else if (scope->kind != WS_LOG_GROUP) {
		end_task(cutter, scope);
	}
}

/* Nothing marks the end of a static loop, or of a loop that is a whole task. */
static void leave_loops(struct cutter *cutter)
{
	while (is_loop(innermost(cutter)))
		leave(cutter);
}

/* gcc may ask about the threads just once for all the static loops of a region. */
static void pass_barrier(struct cutter *cutter, struct ws_site *site)
{
	leave_loops(cutter);
	await(cutter, 0, 0, site, WS_LOG_BARRIER);
	cutter->in_single = false;
	cutter->singles = 0;
	if (innermost(cutter)->has_static_loops)
		begin_loop(cutter, WS_LOG_STATIC_LOOP, site, 0);
}

/* gcc does not report where a single construct ends. So within one, this may not be a loop. */
static void begin_static_loop(struct cutter *cutter, struct ws_site *site)
{
	leave_loops(cutter);
	if (!cutter->in_single) {
		innermost(cutter)->has_static_loops = true;
		begin_loop(cutter, WS_LOG_STATIC_LOOP, site, U32_MAX);
	}
	cutter->in_single = false;
}

static void end_group(struct cutter *cutter)
{
	const struct scope *group;
	bool waited;

	leave_loops(cutter);
	group = innermost(cutter);
	if (group->kind != WS_LOG_GROUP)
		return;
	waited = await(cutter, group->children, group->orphans, group->site, WS_LOG_GROUP_END);
	leave(cutter);
	if (waited)
		break_loop(cutter, true);
}

static void take_event(struct cutter *cutter, const struct ws_log_event *event)
{
	const enum ws_log_kind kind = event->kind;
	struct ws_site *site = kind < WS_NR_SITE_KINDS ? ws_site_at(cutter->sites, event->value) :
							 NULL;
	struct scope *scope = innermost(cutter);

	switch (kind) {
	case WS_LOG_REGION:
	case WS_LOG_CALL:
		begin_region(cutter, kind, site);
		break;
	case WS_LOG_SPAWN:
	case WS_LOG_SPAWN_CHUNK:
	case WS_LOG_SPAWN_INLINE:
		begin_task(cutter, kind, site);
		break;
	case WS_LOG_TASK_END:
		leave_loops(cutter);
		if (cutter->depth > 1)
			leave(cutter);
		break;
	case WS_LOG_TASKWAIT:
		ws_accesses_forget(&task_of(scope)->accesses);
		fallthrough;
	case WS_LOG_JOIN:
		if (await(cutter,
			  kind == WS_LOG_JOIN ? cutter->children.count - 1 :
						task_of(scope)->children,
			  SIZE_MAX, site, kind))
			break_loop(cutter, true);
		break;
	case WS_LOG_GROUP:
		enter(cutter, kind, site, 0);
		break;
	case WS_LOG_GROUP_END:
		end_group(cutter);
		break;
	case WS_LOG_BARRIER:
		pass_barrier(cutter, site);
		break;
	case WS_LOG_STATIC_LOOP:
		begin_static_loop(cutter, site);
		break;
	case WS_LOG_LOOP:
		if (scope->kind == WS_LOG_STATIC_LOOP)
			leave(cutter);
		cutter->in_single &= scope->kind != WS_LOG_REGION;
		if (cutter->next < ws_recording_length(cutter->recording))
			begin_loop(cutter, kind, site,
				   ws_recording_event(cutter->recording, cutter->next)->value ?: 1);
		break;
	case WS_LOG_ITERATIONS:
		break;
	case WS_LOG_LOOP_END:
		if (is_loop(scope))
			leave(cutter);
		break;
	case WS_LOG_SINGLE:
		leave_loops(cutter);
		cutter->in_single = event->value != WS_SINGLE_ENDS;
		cutter->singles += event->value == WS_SINGLE_BEGINS;
		cutter->totals.singles_overlap |= cutter->singles > 1;
		break;
	case WS_LOG_EXIT:
		cutter->totals.exited = true;
		fallthrough;
	case WS_LOG_REGION_END:
		while (cutter->depth)
			leave(cutter);
		break;
	default:
		if (cutter->depth > 1)
			depend(cutter, event);
	}
}

static void add_time(struct cutter *cutter, u64 ns)
{
	u64 *doubtful_ns = doubtful_total(cutter);

	cutter->ns += ns;
	if (doubtful_ns)
		*doubtful_ns += ns;
	if (cutter->parts > 1 && innermost(cutter)->kind != WS_LOG_STATIC_LOOP)
		cutter->totals.looped_ns += ns;
}

struct ws_strand_totals ws_write_strands(struct ws_row_writer *writer,
					 const struct ws_recording *recording,
					 const struct ws_sites *sites)
{
	struct cutter cutter = { writer, recording, sites, .name = "serial code", .room = 1 };

	cutter.scopes = ws_need(calloc(1, sizeof(*cutter.scopes)));
	cutter.scopes->kind = WS_LOG_EXIT;
	while (cutter.next < ws_recording_length(recording)) {
		const struct ws_log_event *event = ws_recording_event(recording, cutter.next++);

		add_time(&cutter, event->ns);
		take_event(&cutter, event);
	}
	while (cutter.depth)
		leave(&cutter);
	cut(&cutter);

	free(cutter.scopes);
	free(cutter.after.at);
	free(cutter.children.at);
	free(cutter.orphans.at);
	free(cutter.iterations.at);
	return cutter.totals;
}
