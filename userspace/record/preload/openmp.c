// SPDX-License-Identifier: GPL-2.0
/*
 * The recorder's entries for OpenMP: the callbacks of OMPT, and a few of the runtime's own calls
 * that say more than their callbacks do. The numbers and signatures are those of OpenMP 5.1. Its
 * header lies among clang's own, where gcc does not look.
 */
#include "record/preload/recorder.h"

#include <dlfcn.h>
#include <unistd.h>

enum callback {
	PARALLEL_BEGIN = 3,
	PARALLEL_END = 4,
	TASK_CREATE = 5,
	TASK_SCHEDULE = 6,
	MUTEX_RELEASED = 17,
	DEPENDENCES = 18,
	WORK = 20,
	MASKED = 21,
	SYNC_REGION = 23,
	MUTEX_ACQUIRED = 27,
};

#define SCOPE_BEGIN 1

#define TASK_IS_TASKWAIT 0x10
#define TASK_IS_FINAL 0x20000000

#define STATUS_COMPLETE 1
#define STATUS_CANCEL 3
#define STATUS_DETACH 4
#define STATUS_TASKWAIT_COMPLETE 8

#define DEPENDENCE_IN 1
#define DEPENDENCE_MUTEXINOUTSET 4
#define DEPENDENCE_INOUTSET 7

#define WORK_LOOP 1
#define WORK_SECTIONS 2
#define WORK_SINGLE 3
#define WORK_TASKLOOP 7

#define SYNC_TASKWAIT 5
#define SYNC_TASKGROUP 6
#define SYNC_REDUCTION 7

struct dependence {
	u64 address;
	int type;
};

/* A task's word of data is twice its depth, plus this if the tasks that it creates run inline. */
#define IS_FINAL 1

/* libomp makes this many tasks for each thread, from a taskloop that does not say how many. */
#define TASKS_A_THREAD 10

/* gcc's flags for a taskloop that counts up, and for one whose if clause holds. */
#define GOMP_TASK_UP BIT(8)
#define GOMP_TASK_IF BIT(10)

/* Ours, which neither runtime uses. */
#define BOUNDS_ARE_SIGNED BIT(31)

/* gcc starts a static loop by asking for the number of threads and, within this, for its own. */
#define LOOP_PROLOGUE_BYTES 64

#define EXIT_UNABLE 4

#define CALLER ((u64)__builtin_return_address(0))

struct taskloop {
	u64 site;
	bool is_serial;
	bool follows_threads;
	u64 depth; /* of the task that has the loop */
	u64 iterations;

	/* These are only for gcc's. */
	void (*body)(u64 *bounds);
	u64 start;
	u64 step;
	u64 chunks;
};

static int (*get_task_info)(int ancestor, int *flags, u64 **task, void **frame, u64 **region,
			    int *thread);

static __thread struct taskloop *taskloop;
static __thread u64 task_site;	   /* of the task or region that is about to begin, or 0 */
static __thread u64 depth;	   /* of explicit tasks */
static __thread u64 counted_at;	   /* the site that has just asked for the number of threads */
static __thread u64 thread_counts; /* such questions, but for those of loops */
static __thread u64 serial_tasks;
static __thread bool asks_for_one_thread; /* the region that is about to begin does */
static __thread bool in_gomp_region;
static __thread bool is_ordered; /* the iterations of the next loop wait for each other */
static __thread u32 locks_held;
static __thread u64 locked_at_ns;

static void add(enum ws_log_kind kind, u64 value)
{
	ws_stop_clock();
	ws_log_add(kind, value);
	ws_start_clock();
}

static void add_loop(u64 site, u64 iterations)
{
	ws_log_add(WS_LOG_LOOP, site);
	ws_log_add(WS_LOG_ITERATIONS, iterations);
}

/*
 * A region that the program gives one thread is plain code. But if the program
 * has asked how many there are, it may only be repeating the answer.
 */
static void on_parallel_begin(u64 *task, const void *frame, u64 *region, unsigned int threads,
			      int flags, u64 site)
{
	const bool is_plain = asks_for_one_thread && !thread_counts && !ws_regions;

	site = task_site ?: site;
	task_site = 0;
	asks_for_one_thread = false;
	if (is_plain)
		return;
	ws_region_begin(WS_LOG_REGION, site);
	if (!ws_recording)
		return;
	if (threads > 1)
		ws_log->fixed_threads = max_t(u64, ws_log->fixed_threads, threads);
	ws_start_clock();
}

/* There is no log before the first region. */
static void add_serial_tasks(u64 count)
{
	serial_tasks += count;
	if (ws_log)
		ws_log->serial_tasks = serial_tasks;
}

static void on_parallel_end(u64 *region, u64 *task, int flags, u64 site)
{
	if (ws_regions)
		ws_region_end();
	add_serial_tasks(0);
}

/*
 * On one thread, the flags call every task undeferred. But libomp has started a task whose if
 * clause is false by the time that it reports it, and has not started any other.
 */
static bool has_started(const u64 *task)
{
	u64 *running = NULL;

	get_task_info(0, NULL, &running, NULL, NULL, NULL);
	return running == task;
}

static void add_chunk(void)
{
	ws_log_add(depth > taskloop->depth + 1 ? WS_LOG_SPAWN_CHUNK : WS_LOG_SPAWN, taskloop->site);
	if (taskloop->body)
		ws_log->gomp_chunks = max_t(u64, ws_log->gomp_chunks, ++taskloop->chunks);
	if (taskloop->follows_threads)
		add_loop(taskloop->site, DIV_ROUND_UP(taskloop->iterations, TASKS_A_THREAD));
}

static void on_task_create(u64 *parent, const void *frame, u64 *task, int flags, int depends,
			   u64 site)
{
	bool is_chunk, is_inline;

	if (!ws_recording) {
		add_serial_tasks(1);
		task_site = 0;
		return;
	}
	ws_stop_clock();
	ws_log->asked_for_threads |= thread_counts;
	is_chunk = taskloop && !task_site && ws_is_runtime(site);
	is_inline = flags & TASK_IS_TASKWAIT || *parent & IS_FINAL || has_started(task) ||
		    (is_chunk && taskloop->is_serial);
	*task = 2 * ++depth + (flags & TASK_IS_FINAL ? IS_FINAL : 0);
	if (is_inline)
		ws_log_add(WS_LOG_SPAWN_INLINE, 0);
	else if (is_chunk)
		add_chunk();
	else
		ws_log_add(WS_LOG_SPAWN, task_site ?: site);
	task_site = 0;
	ws_start_clock();
}

static void on_dependences(const u64 *task, const struct dependence *list, int count)
{
	if (!ws_recording || !*task)
		return;
	ws_stop_clock();
	for (const struct dependence *at = list; at < list + count; at++) {
		if (at->type == DEPENDENCE_MUTEXINOUTSET || at->type == DEPENDENCE_INOUTSET)
			ws_log_add(WS_LOG_UPDATES, at->address);
		else
			ws_log_add(at->type == DEPENDENCE_IN ? WS_LOG_READS : WS_LOG_WRITES,
				   at->address);
		ws_log->locks += at->type == DEPENDENCE_MUTEXINOUTSET;
	}
	ws_start_clock();
}

static void on_task_schedule(const u64 *task, int status, const u64 *next)
{
	if (!ws_recording || (status != STATUS_COMPLETE && status != STATUS_CANCEL &&
			      status != STATUS_DETACH && status != STATUS_TASKWAIT_COMPLETE))
		return;
	ws_log->reordered |= *task / 2 != depth-- || status == STATUS_DETACH;
	add(WS_LOG_TASK_END, 0);
}

static void on_sync_region(int kind, int endpoint, u64 *region, u64 *task, u64 site)
{
	if (!ws_recording || kind == SYNC_REDUCTION)
		return;
	if (kind == SYNC_TASKGROUP)
		add(endpoint == SCOPE_BEGIN ? WS_LOG_GROUP : WS_LOG_GROUP_END,
		    taskloop && !taskloop->iterations ? taskloop->site : site);
	else if (endpoint == SCOPE_BEGIN)
		add(kind == SYNC_TASKWAIT ? WS_LOG_TASKWAIT : WS_LOG_BARRIER, site);
}

static void on_masked(int endpoint, u64 *region, u64 *task, u64 site)
{
	if (ws_recording)
		add(WS_LOG_SINGLE, endpoint == SCOPE_BEGIN ? WS_MASTER_BEGINS : WS_SINGLE_ENDS);
}

static void on_work(int kind, int endpoint, u64 *region, u64 *task, u64 count, u64 site)
{
	const bool is_loop = kind == WORK_LOOP || kind == WORK_SECTIONS;

	if (!ws_recording)
		return;
	if (kind == WORK_SINGLE) {
		add(WS_LOG_SINGLE, endpoint == SCOPE_BEGIN ? WS_SINGLE_BEGINS : WS_SINGLE_ENDS);
	} else if (kind == WORK_TASKLOOP && taskloop) {
		taskloop->iterations = count;
	} else if (is_loop && endpoint == SCOPE_BEGIN) {
		ws_stop_clock();
		add_loop(site, is_ordered ? 1 : count);
		is_ordered = false;
		ws_start_clock();
	} else if (is_loop) {
		add(WS_LOG_LOOP_END, 0);
	}
}

static u64 program_ns(void)
{
	ws_stop_clock();
	ws_start_clock();
	return ws_program_ns;
}

static void on_mutex_acquired(int kind, u64 lock, u64 site)
{
	if (!ws_recording)
		return;
	ws_log->locks++;
	if (!locks_held++)
		locked_at_ns = program_ns();
}

static void on_mutex_released(int kind, u64 lock, u64 site)
{
	if (ws_recording && locks_held && !--locks_held)
		ws_log->locked_ns += program_ns() - locked_at_ns;
}

static int initialize(void *(*look_up)(const char *name), int device, u64 *data)
{
	int (*set_callback)(enum callback event, void *callback) = look_up("ompt_set_callback");

	get_task_info = look_up("ompt_get_task_info");
	set_callback(PARALLEL_BEGIN, on_parallel_begin);
	set_callback(PARALLEL_END, on_parallel_end);
	set_callback(TASK_CREATE, on_task_create);
	set_callback(DEPENDENCES, on_dependences);
	set_callback(TASK_SCHEDULE, on_task_schedule);
	set_callback(SYNC_REGION, on_sync_region);
	set_callback(MASKED, on_masked);
	set_callback(WORK, on_work);
	set_callback(MUTEX_ACQUIRED, on_mutex_acquired);
	set_callback(MUTEX_RELEASED, on_mutex_released);
	ws_leave_out(*data);
	return 1;
}

static void finalize(u64 *data)
{
}

WS_EXPORT void *ompt_start_tool(unsigned int version, const char *runtime)
{
	static struct {
		void *initialize;
		void *finalize;
		u64 data;
	} tool = { initialize, finalize };

	/* libomp sets itself up next. The program may not even use it when it runs alone. */
	tool.data = ws_read_clock();
	return &tool;
}

/* The runtime's calls. Each passes its arguments on to the real one. */

static void __attribute__((__noreturn__)) give_up(const char *why)
{
	fprintf(stderr, "wsbench: %s\n", why);
	_exit(EXIT_UNABLE);
}

static void *find_real(void **cache, const char *name)
{
	if (unlikely(!*cache))
		*cache = dlsym(RTLD_NEXT, name);
	if (unlikely(!*cache))
		give_up("recording OpenMP needs LLVM's libomp (on Debian, libomp5)");
	return *cache;
}

#define REAL(function)                                                \
	({                                                            \
		static void *real;                                    \
		(__typeof__(&(function)))find_real(&real, #function); \
	})

WS_EXPORT int omp_get_max_threads(void)
{
	thread_counts++;
	return REAL(omp_get_max_threads)();
}

WS_EXPORT int omp_get_num_threads(void)
{
	thread_counts++;
	counted_at = CALLER;
	return REAL(omp_get_num_threads)();
}

WS_EXPORT int omp_get_thread_num(void)
{
	if (ws_recording && in_gomp_region && !depth &&
	    CALLER - counted_at <= LOOP_PROLOGUE_BYTES) {
		add(WS_LOG_STATIC_LOOP, CALLER);
		counted_at = 0;
		thread_counts--;
	}
	return REAL(omp_get_thread_num)();
}

/* A false if clause is one thread here. */
WS_EXPORT void GOMP_parallel(void *body, void *data, unsigned int threads, unsigned int flags)
{
	const bool outer = in_gomp_region;

	asks_for_one_thread = threads == 1;
	task_site = (u64)body + 1;
	in_gomp_region = true;
	REAL(GOMP_parallel)(body, data, threads, flags);
	in_gomp_region = outer;
}

/* libomp would skip the construct's code. */
WS_EXPORT void GOMP_target_ext(void)
{
	give_up("cannot record a program with gcc's target construct");
}

/*
 * The site that OMPT gives is often on another line than the task's, and after a tail call it is in
 * another function. gcc's body of a task starts on the right line, and clang allocates it there.
 */
WS_EXPORT void GOMP_task(void *body, void *data, void *copy, long size, long align, bool condition,
			 unsigned int flags, void *depend, int priority, void *detach)
{
	task_site = (u64)body + 1;
	REAL(GOMP_task)(body, data, copy, size, align, condition, flags, depend, priority, detach);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */

WS_EXPORT void __kmpc_push_num_threads(void *place, int thread, int threads)
{
	asks_for_one_thread = threads == 1;
	REAL(__kmpc_push_num_threads)(place, thread, threads);
}

WS_EXPORT void __kmpc_doacross_init(void *place, int thread, int count, void *dimensions)
{
	is_ordered = true;
	REAL(__kmpc_doacross_init)(place, thread, count, dimensions);
}

/* clang calls this for a false if clause. libomp may too, but only after the region has begun. */
WS_EXPORT void __kmpc_serialized_parallel(void *place, int thread)
{
	asks_for_one_thread = true;
	REAL(__kmpc_serialized_parallel)(place, thread);
	asks_for_one_thread = false;
}

WS_EXPORT void *__kmpc_omp_task_alloc(void *place, int thread, int flags, size_t size,
				      size_t shared_size, void *body)
{
	if (!taskloop || !ws_recording || !ws_is_runtime(CALLER))
		task_site = CALLER;
	return REAL(__kmpc_omp_task_alloc)(place, thread, flags, size, shared_size, body);
}

/* OMPT says nothing of a taskloop's clauses. libomp's entry for gcc may call this one. */
WS_EXPORT void __kmpc_taskloop(void *place, int thread, void *task, int condition, u64 *lower,
			       u64 *upper, s64 step, int no_group, int clause, u64 grain,
			       void *copy)
{
	struct taskloop own = { task_site, !condition, !clause, depth }, *outer = taskloop;

	taskloop = task_site ? &own : outer;
	task_site = 0;
	REAL(__kmpc_taskloop)
	(place, thread, task, condition, lower, upper, step, no_group, clause, grain, copy);
	taskloop = outer;
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

/* A task runs as soon as it is spawned, so it is one of the innermost taskloop's. */
static void run_chunk(u64 *bounds)
{
	for (u32 i = 0; i < 2; i++)
		bounds[i] = taskloop->start + bounds[i] * taskloop->step;
	taskloop->body(bounds);
}

/*
 * libomp gives gcc's tasks wrong bounds if their loop counts down or passes 0. So it gets a loop
 * from 0 in steps of 1, and run_chunk() translates the bounds, which start each task's data.
 */
WS_EXPORT void GOMP_taskloop_ull(void *body, void *data, void *copy, long size, long align,
				 unsigned int flags, u64 tasks, int priority, u64 start, u64 end,
				 u64 step)
{
	const u64 sign = flags & BOUNDS_ARE_SIGNED ? BIT_ULL(63) : 0;
	struct taskloop own = {
		(u64)body + 1, !(flags & GOMP_TASK_IF), !tasks, depth, 0, body, start, step
	};
	struct taskloop *outer = taskloop;
	u64 count;

	if (flags & GOMP_TASK_UP)
		count = (start ^ sign) < (end ^ sign) ? (end - start - 1) / step + 1 : 0;
	else
		count = (start ^ sign) > (end ^ sign) ? (start - end - 1) / -step + 1 : 0;
	taskloop = &own;
	task_site = 0;
	flags = (flags | GOMP_TASK_UP) & ~BOUNDS_ARE_SIGNED;
	REAL(GOMP_taskloop_ull)
	(run_chunk, data, copy, size, align, flags, tasks, priority, 0, count, 1);
	taskloop = outer;
}

WS_EXPORT void GOMP_taskloop(void *body, void *data, void *copy, long size, long align,
			     unsigned int flags, u64 tasks, int priority, s64 start, s64 end,
			     s64 step)
{
	/* As in libgomp, the step's sign gives the direction. */
	flags = step > 0 ? flags | GOMP_TASK_UP : flags & ~GOMP_TASK_UP;
	GOMP_taskloop_ull(body, data, copy, size, align, flags | BOUNDS_ARE_SIGNED, tasks, priority,
			  start, end, step);
}
