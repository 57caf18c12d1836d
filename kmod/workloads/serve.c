// SPDX-License-Identifier: GPL-2.0
/*
 * A server. Requests arrive on a schedule, whether or not the workers keep up, and spawn tasks.
 *
 *   due         pushed         starts       spawns      its last task ends
 *    |-- late --->|              |            |-- spawn_wait -->|      |
 *    |---------- wait ---------->|                                     |
 *    |---------------------------- finish ---------------------------->|
 *
 * A request is timed from when it was due. If it were timed from its push, a producer that is
 * held back would hide the very queue that holds it: the error known as coordinated omission.
 */
#include "task/loop.h"
#include "workloads/table.h"

enum {
	WS_SERVE_RATE,
	WS_SERVE_BURST,
	WS_SERVE_SPAWN,
	WS_SERVE_RESPAWN,
	WS_SERVE_LINGER_US
};

/*
 * A task's first word holds its request's number in the low half, then how many times it has yet
 * to respawn, and its kind in the top byte. The kind decides what the second word holds.
 */
enum ws_serve_kind {
	WS_SERVE_REQUEST,   /* nothing */
	WS_SERVE_SPAWNING,  /* a suspended request: how many tasks it has spawned */
	WS_SERVE_LINGERING, /* a suspended request: when it ends */
	WS_SERVE_SPAWNED,   /* its number among its request's tasks */
	WS_SERVE_TIMED	    /* a spawned task whose wait is measured: when it was pushed */
};

#define WS_SERVE_RESPAWN_SHIFT 32
#define WS_SERVE_KIND_SHIFT 56

/* A request pushes this many tasks before it lets its worker look at the clock. */
#define WS_SERVE_STRETCH 512

/* Consecutive requests keep their countdowns in this many different pairs of cache lines. */
#define WS_SERVE_SPREAD 256
#define WS_SERVE_STRIDE 16

/* A rate was sustained if the workers fell behind by at most one part in this many. */
#define WS_SERVE_SUSTAINED_PARTS 50

/* What one worker has seen in this round. Both are 0 until it has finished a request. */
struct ws_serve_worker {
	u64 last_ns __aligned(WS_ALIGN); /* from the round's start until its latest finish */
	u64 quickest_ns;		 /* its shortest time to finish */
};

struct ws_serve {
	u64 rate;
	u64 burst;
	u64 spawn;
	u64 respawn;
	u64 linger_ns;
	u64 *countdowns;  /* for each request, its tasks that have yet to end; NULL without spawn */
	u64 scheduled_ns; /* the schedules of the finished rounds */
	u64 served_ns;	  /* how long the workers took to get through them */
	struct ws_serve_worker workers[];
};

static __always_inline struct ws_task ws_serve_make(enum ws_serve_kind kind, u32 request,
						    u64 respawns, u64 second)
{
	return (struct ws_task){ { (u64)kind << WS_SERVE_KIND_SHIFT |
					   respawns << WS_SERVE_RESPAWN_SHIFT | request,
				   second } };
}

/* The time from the round's start until @request is due. */
static u64 ws_serve_offset_ns(const struct ws_serve *serve, u64 request)
{
	return (request - request % serve->burst) * NSEC_PER_SEC / serve->rate;
}

static u64 ws_serve_due_ns(const struct ws_worker *thread, u64 request)
{
	return thread->accounting.start_ns + ws_serve_offset_ns(thread->state, request);
}

static u64 *ws_serve_countdown(const struct ws_serve *serve, u32 request)
{
	const u32 within = request % (WS_SERVE_SPREAD * WS_SERVE_STRIDE);

	return &serve->countdowns[request - within + within % WS_SERVE_SPREAD * WS_SERVE_STRIDE +
				  within / WS_SERVE_SPREAD];
}

/* From the top of a task: when it started. Its extra work has been done since then. */
static u64 ws_serve_started_ns(const struct ws_worker *worker)
{
	return worker->work ? worker->started_ns : ws_now_ns();
}

static noinline void ws_serve_start(struct ws_worker *worker, u32 request)
{
	const struct ws_serve *serve = worker->state;

	ws_latency_add(worker->job, worker->index, WS_LATENCY_WAIT,
		       ws_serve_due_ns(worker, request), ws_serve_started_ns(worker));
	/* Whoever takes one of the request's tasks sees this, as it sees the task itself. */
	if (serve->spawn)
		WRITE_ONCE(*ws_serve_countdown(serve, request), 1 + serve->spawn);
}

/* One of @request's tasks has ended for good. If it was the last, the request has finished. */
static noinline void ws_serve_end(struct ws_worker *worker, u32 request)
{
	struct ws_serve *serve = worker->state;
	struct ws_serve_worker *own = &serve->workers[worker->index];
	u64 now, due;

	if (serve->spawn && ws_atomic_add(ws_serve_countdown(serve, request), -1ULL))
		return;
	now = ws_now_ns();
	due = ws_serve_due_ns(worker, request);
	ws_latency_add(worker->job, worker->index, WS_LATENCY_FINISH, due, now);
	own->last_ns = max_t(s64, now - worker->accounting.start_ns, 1);
	own->quickest_ns = min_t(u64, own->quickest_ns ?: U64_MAX, max_t(s64, now - due, 1));
}

/*
 * Push @request's tasks from number @next on, and return how many it has pushed in all. One of
 * them, picked at random, carries the time. That spares the others two readings of the clock.
 */
static __always_inline u64 ws_serve_spawn(struct ws_task_context *context, u32 request, u64 next)
{
	const struct ws_serve *serve = context->state;
	const u64 end = min_t(u64, serve->spawn, next + WS_SERVE_STRETCH);
	const u64 timed = (u32)ws_mix(request) * serve->spawn >> 32;

	ws_weigh(context, end - next);
	for (; next < end; next++) {
		const enum ws_serve_kind kind = next == timed ? WS_SERVE_TIMED : WS_SERVE_SPAWNED;
		const u64 second = next == timed ? ws_now_ns() : next;
		const struct ws_task task = ws_serve_make(kind, request, serve->respawn, second);

		ws_push(context, &task);
	}
	return end;
}

/* Run a request's own task, from where it was suspended. Return true if it has ended. */
static __always_inline bool ws_serve_request(struct ws_task_context *context,
					     enum ws_serve_kind kind, u32 request, u64 second)
{
	const struct ws_serve *serve = context->state;
	struct ws_task rest;

	if (kind == WS_SERVE_REQUEST) {
		context->tally[0]++;
		ws_serve_start(context->worker, request);
	}
	if (kind != WS_SERVE_LINGERING) {
		second = ws_serve_spawn(context, request, second);
		kind = WS_SERVE_SPAWNING;
		if (second >= serve->spawn) {
			if (!serve->linger_ns)
				return true;
			kind = WS_SERVE_LINGERING;
			second = ws_now_ns() + serve->linger_ns;
		}
	} else if (ws_now_ns() >= second) {
		return true;
	}
	cpu_relax();
	rest = ws_serve_make(kind, request, 0, second);
	ws_suspend(context, &rest);
	return false;
}

/* Run a spawned task. Return true if it has ended, and false if it has respawned. */
static __always_inline bool ws_serve_spawned(struct ws_task_context *context,
					     enum ws_serve_kind kind, const struct ws_task *task)
{
	const u64 respawns = (task->word[0] & (BIT_ULL(WS_SERVE_KIND_SHIFT) - 1)) >>
			     WS_SERVE_RESPAWN_SHIFT;
	struct ws_worker *worker = context->worker;
	struct ws_task again;

	context->tally[0]++;
	if (kind == WS_SERVE_TIMED)
		ws_latency_add(worker->job, worker->index, WS_LATENCY_SPAWN_WAIT, task->word[1],
			       ws_serve_started_ns(worker));
	if (!respawns)
		return true;
	again = ws_serve_make(WS_SERVE_SPAWNED, task->word[0], respawns - 1, task->word[1]);
	ws_push(context, &again);
	return false;
}

static __always_inline void ws_serve_task(struct ws_task_context *context,
					  const struct ws_task *task)
{
	const enum ws_serve_kind kind = task->word[0] >> WS_SERVE_KIND_SHIFT;
	const u32 request = task->word[0];

	if (kind >= WS_SERVE_SPAWNED ? ws_serve_spawned(context, kind, task) :
				       ws_serve_request(context, kind, request, task->word[1]))
		ws_serve_end(context->worker, request);
}

WS_DEFINE_LOOPS(serve, 2, ws_serve_task, ANY_LEVEL);
WS_DEFINE_ITEM(serve, 2, ws_serve_task);

/* The producers take the requests in turn, so a burst comes from all of them at once. */
static void ws_serve_produce(struct ws_worker *producer, u32 index)
{
	const struct ws_job *job = producer->job;
	const u32 step = job->params.producers;
	u64 due = ws_serve_due_ns(producer, index);

	for (u64 request = index; request < job->shape->arg; request += step) {
		const struct ws_task task = ws_serve_make(WS_SERVE_REQUEST, request, 0, 0);
		const u64 next = request + step < job->shape->arg ?
					 ws_serve_due_ns(producer, request + step) :
					 WS_FOREVER;

		if (!ws_submit_at(producer, &task, due, next))
			return;
		due = next;
	}
}

static void ws_serve_seed(struct ws_worker *worker, u32 phase)
{
	struct ws_serve *serve = worker->state;

	serve->workers[worker->index] = (struct ws_serve_worker){};
}

/*
 * Note whether the workers kept up in the round that has ended. Even idle workers end after the
 * schedule by the time that one request takes, so the quickest request's time is taken off.
 */
static int ws_serve_verify(struct ws_job *job, u64 answers[WS_MAX_ANSWERS], struct ws_error *error)
{
	struct ws_serve *serve = job->state;
	const u64 scheduled_ns = ws_serve_offset_ns(serve, job->shape->arg + serve->burst - 1);
	u64 last_ns = 0, quickest_ns = U64_MAX;

	for (u32 i = 0; i < job->params.workers; i++) {
		last_ns = max_t(u64, last_ns, serve->workers[i].last_ns);
		quickest_ns = min_t(u64, quickest_ns, serve->workers[i].quickest_ns ?: U64_MAX);
	}
	serve->scheduled_ns += scheduled_ns;
	serve->served_ns += max_t(u64, scheduled_ns, last_ns - min_t(u64, last_ns, quickest_ns));
	job->latencies.load.achieved = ws_scaled(serve->rate, serve->scheduled_ns,
						 serve->served_ns);
	job->latencies.unsustained = serve->served_ns - serve->scheduled_ns >
				     serve->scheduled_ns / WS_SERVE_SUSTAINED_PARTS;
	return 0;
}

/* Reading a thread's CPU time around each wait would cost more than many waits last. */
static void ws_serve_derive(struct ws_counters *row, bool done)
{
	row->idle_cpu_ns = done ? max_t(s64, row->cpu_ns - row->exec_ns, 0) : WS_UNKNOWN;
}

static u64 ws_serve_tasks_each(const struct ws_shape *shape)
{
	return 1 + shape->key[WS_SERVE_SPAWN] * (1 + shape->key[WS_SERVE_RESPAWN]);
}

static u32 ws_serve_latencies(const struct ws_shape *shape)
{
	return BIT(WS_LATENCY_WAIT) | BIT(WS_LATENCY_FINISH) | BIT(WS_LATENCY_LATE) |
	       (shape->key[WS_SERVE_SPAWN] ? BIT(WS_LATENCY_SPAWN_WAIT) : 0);
}

static size_t ws_serve_state_bytes(const struct ws_job_params *params)
{
	return sizeof(struct ws_serve) + params->workers * sizeof(struct ws_serve_worker);
}

static size_t ws_serve_countdown_bytes(const struct ws_shape *shape)
{
	if (!shape->key[WS_SERVE_SPAWN])
		return 0;
	return ALIGN(shape->arg, (u64)WS_SERVE_SPREAD * WS_SERVE_STRIDE) * sizeof(u64);
}

static int ws_serve_plan(const struct ws_job_params *params, const struct ws_graph *graph,
			 u64 *bytes, struct ws_error *error)
{
	const struct ws_shape *shape = &params->shape;

	if (shape->key[WS_SERVE_RESPAWN] && !shape->key[WS_SERVE_SPAWN])
		return ws_fail(error, -EINVAL,
			       "workload: only spawned tasks respawn; add :spawn=1 or more");
	if (ws_serve_tasks_each(shape) > BIT_ULL(48) / shape->arg)
		return ws_fail(error, -EINVAL,
			       "workload: that is over 2^48 tasks; lower N, spawn or respawn");
	*bytes = ws_serve_state_bytes(params) + ws_serve_countdown_bytes(shape) +
		 ws_latencies_bytes(params, ws_serve_latencies(shape));
	return 0;
}

static int ws_serve_setup(struct ws_job *job)
{
	struct ws_serve *serve = ws_job_alloc(job, ws_serve_state_bytes(&job->params),
					      "workload: the server's state");
	const struct ws_shape *shape = job->shape;

	if (!serve)
		return -ENOMEM;
	serve->rate = shape->key[WS_SERVE_RATE];
	serve->burst = shape->key[WS_SERVE_BURST];
	serve->spawn = shape->key[WS_SERVE_SPAWN];
	serve->respawn = shape->key[WS_SERVE_RESPAWN];
	serve->linger_ns = shape->key[WS_SERVE_LINGER_US] * NSEC_PER_USEC;
	if (serve->spawn) {
		serve->countdowns = ws_job_alloc(job, ws_serve_countdown_bytes(shape),
						 "workload: requests' countdowns");
		if (!serve->countdowns)
			return -ENOMEM;
	}
	job->state = serve;
	job->expected[0] = shape->arg * ws_serve_tasks_each(shape);
	job->expected_tasks = job->expected[0];
	job->backlog = serve->spawn;
	job->latencies.load.offered = serve->rate;
	return ws_latencies_alloc(job, ws_serve_latencies(shape));
}

static const struct ws_key ws_serve_keys[] = {
	[WS_SERVE_RATE] = WS_COUNT_KEY("rate", 1, BIT(30), 100000, "requests a second"),
	[WS_SERVE_BURST] = WS_COUNT_KEY("burst", 1, BIT(30), 1, "requests that are due together"),
	[WS_SERVE_SPAWN] = WS_COUNT_KEY("spawn", 0, BIT(20), 0, "tasks that each request spawns"),
	[WS_SERVE_RESPAWN] = WS_COUNT_KEY("respawn", 0, BIT(20), 0,
					  "times that each of those pushes itself again"),
	[WS_SERVE_LINGER_US] = WS_NUMBER_KEY("linger_us", 0, 60000000, 0,
					     "how long a request runs on after spawning"),
};

const struct ws_workload ws_serve_workload = {
	.name = "serve",
	WS_FORM("N requests arrive on a schedule, and each is timed",
		WS_ARG("N", COUNT, 1, BIT(30)), WS_KEYS(ws_serve_keys)),
	.traits = WS_USES_PRODUCERS | WS_IS_UNRESTRAINED | WS_KEEPS_SCHEDULE,
	.words = 2,
	.flat = true,
	.groups = BIT(WS_GROUP_SERVE),
	.answers = { { .name = "items" } },
	.loops = &ws_serve_loops,
	.item = ws_serve_item,
	.plan = ws_serve_plan,
	.setup = ws_serve_setup,
	.seed = ws_serve_seed,
	.produce = ws_serve_produce,
	.verify = ws_serve_verify,
	.derive = ws_serve_derive,
};
