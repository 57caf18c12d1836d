// SPDX-License-Identifier: GPL-2.0
/*
 * The recorder's clock and log, and its entry for programs on fork_join.h. The clock stands still
 * while the recorder works. What lies outside those two readings is measured once, and taken off.
 */
#include "record/preload/recorder.h"

#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <wsbench/record.h>

/* A stretch this long may hold a preemption, and is worth two system calls to find out. */
#define LONG_NS (100 * NSEC_PER_USEC)

#define CALIBRATIONS 32
#define CALIBRATION_EVENTS 32

struct ws_log *ws_log;
__thread u32 ws_regions;
__thread bool ws_recording;
u64 ws_program_ns;

static char log_path[PATH_MAX];
static bool is_taken; /* some thread is in its outermost region */
static __thread bool has_taken;
static u64 read_ns; /* the latest reading of the clock */
static u64 logged_ns;
static u64 own_ns;

static struct usage {
	u64 wall_ns;
	u64 cpu_ns;
	u64 sleeps;
} checked;

static u64 read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

u64 ws_read_clock(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

/*
 * Return the time for which the process has had no CPU since the last call. Another thread's CPU
 * time may be counted late, so this may be negative, and only the sum is right.
 */
static s64 check_usage(bool *slept)
{
	const struct usage old = checked;
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	checked = (struct usage){ read_clock(CLOCK_MONOTONIC), read_clock(CLOCK_PROCESS_CPUTIME_ID),
				  usage.ru_nvcsw };
	*slept = checked.sleeps != old.sleeps;
	return checked.wall_ns - old.wall_ns - (checked.cpu_ns - old.cpu_ns);
}

/* Return how much of the latest @ns went to other processes. A wait of its own is the program's. */
static u64 preempted_ns(u64 ns)
{
	bool slept;
	const s64 off_ns = check_usage(&slept);

	if (!slept && off_ns > 0)
		return min_t(u64, off_ns, ns);
	ws_log->waited_ns += off_ns;
	return 0;
}

noinline void ws_stop_clock(void)
{
	const u64 now = read_clock(CLOCK_MONOTONIC);
	u64 ns = now - read_ns;

	read_ns = now;
	if (unlikely(ns > LONG_NS))
		ns -= preempted_ns(ns);
	ws_program_ns += ns - min_t(u64, ns, own_ns);
}

noinline void ws_start_clock(void)
{
	const u64 stopped_ns = read_ns;
	bool slept;

	read_ns = read_clock(CLOCK_MONOTONIC);
	if (unlikely(read_ns - stopped_ns > LONG_NS)) {
		check_usage(&slept);
		read_ns = read_clock(CLOCK_MONOTONIC);
	}
}

void ws_leave_out(u64 since_ns)
{
	if (!ws_log)
		read_ns += ws_read_clock() - since_ns;
}

/* Time the recorder around no code at all. The clock is stopped. */
static void calibrate(void)
{
	const u64 program_ns = ws_program_ns;
	u64 least = U64_MAX;

	for (u32 i = 0; i < CALIBRATIONS; i++) {
		ws_program_ns = 0;
		for (u32 j = 0; j < CALIBRATION_EVENTS; j++) {
			ws_start_clock();
			ws_stop_clock();
		}
		least = min_t(u64, least, ws_program_ns / CALIBRATION_EVENTS);
	}
	ws_program_ns = program_ns;
	own_ns = least;
}

/* The file is opened afresh, because the program may close descriptors that are not its own. */
static void append_buffer(void)
{
	const off_t end = sizeof(*ws_log) + ws_log->appended * sizeof(*ws_log->buffer);
	const int saved_errno = errno, fd = open(log_path, O_WRONLY | O_CLOEXEC);

	errno = fd < 0 ? errno : ENOSPC;
	if (ws_log->appended >= WS_LOG_MOST_EVENTS)
		ws_log->error = E2BIG;
	else if (fd < 0 ||
		 pwrite(fd, ws_log->buffer, sizeof(ws_log->buffer), end) != sizeof(ws_log->buffer))
		ws_log->error = errno;
	else
		ws_log->appended += WS_LOG_BUFFER;
	ws_log->used = 0;
	if (fd >= 0)
		close(fd);
	errno = saved_errno;
}

static int add_object(struct dl_phdr_info *info, size_t size, void *site)
{
	struct ws_log_object *object = &ws_log->objects[ws_log->nr_objects];

	for (const Elf64_Phdr *at = info->dlpi_phdr; at < info->dlpi_phdr + info->dlpi_phnum;
	     at++) {
		const u64 start = info->dlpi_addr + at->p_vaddr;
		const int saved_errno = errno;

		if (at->p_type != PT_LOAD || *(u64 *)site - start >= at->p_memsz)
			continue;
		*object = (struct ws_log_object){ start, start + at->p_memsz, info->dlpi_addr };
		if (!realpath(*info->dlpi_name ? info->dlpi_name : "/proc/self/exe", object->path))
			object->path[0] = '\0';
		object->is_runtime = strstr(info->dlpi_name, "libomp.") ||
				     strstr(info->dlpi_name, "libiomp5.") ||
				     (u64)add_object - start < at->p_memsz;
		ws_log->nr_objects++;
		errno = saved_errno;
		return 1;
	}
	return 0;
}

static const struct ws_log_object *find_object(u64 site)
{
	const struct ws_log_object *object = ws_log_object_at(ws_log, site);

	if (likely(object) || !site || ws_log->nr_objects == WS_LOG_OBJECTS)
		return object;
	dl_iterate_phdr(add_object, &site);
	return ws_log_object_at(ws_log, site);
}

bool ws_is_runtime(u64 site)
{
	const struct ws_log_object *object = find_object(site);

	return object && object->is_runtime;
}

void ws_log_add(enum ws_log_kind kind, u64 value)
{
	if (unlikely(ws_log->error))
		return;
	if (kind < WS_NR_SITE_KINDS && ws_is_runtime(value))
		value = 0;
	ws_log->buffer[ws_log->used++] = (struct ws_log_event){ value, ws_program_ns - logged_ns,
								kind };
	logged_ns = ws_program_ns;
	if (ws_log->used == WS_LOG_BUFFER)
		append_buffer();
}

/* Every process that the command starts has this library. Only the first to ask gets the log. */
static void claim_log(void)
{
	const int saved_errno = errno, fd = open(log_path, O_RDWR | O_CLOEXEC);
	struct ws_log *log = mmap(NULL, sizeof(*log), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	close(fd);
	errno = saved_errno;
	if (log != MAP_FAILED && !__atomic_exchange_n(&log->claimed, 1, __ATOMIC_RELAXED)) {
		ws_log = log;
		return;
	}
	log_path[0] = '\0';
	if (log != MAP_FAILED)
		log->other_processes = true;
}

/* A region within another has one thread by default, so it is timed as plain code. */
void ws_region_begin(enum ws_log_kind kind, u64 site)
{
	ws_recording = false;
	if (ws_regions++)
		return;
	has_taken = !__atomic_exchange_n(&is_taken, true, __ATOMIC_ACQUIRE);
	if (has_taken && !ws_log && *log_path)
		claim_log();
	if (!has_taken && ws_log)
		ws_log->overlapped = true;
	ws_recording = has_taken && ws_log;
	if (!ws_recording)
		return;
	ws_stop_clock();
	if (!own_ns)
		calibrate();
	ws_log_add(kind, site);
}

void ws_region_end(void)
{
	if (ws_recording) {
		ws_stop_clock();
		ws_log_add(WS_LOG_REGION_END, 0);
		ws_start_clock();
	}
	ws_recording = --ws_regions == 1 && has_taken && ws_log;
	if (!ws_regions && has_taken)
		__atomic_store_n(&is_taken, false, __ATOMIC_RELEASE);
}

WS_EXPORT ws_team_recorder wsbench_record;

void wsbench_record(enum ws_team_event event, size_t site, size_t iterations)
{
	static const enum ws_log_kind kinds[] = {
		[WS_TEAM_SPAWN] = WS_LOG_SPAWN,
		[WS_TEAM_END] = WS_LOG_TASK_END,
		[WS_TEAM_JOIN] = WS_LOG_JOIN,
		[WS_TEAM_STRETCH] = WS_LOG_LOOP,
		[WS_TEAM_STRETCH_END] = WS_LOG_LOOP_END,
	};

	if (event == WS_TEAM_CALL) {
		ws_region_begin(WS_LOG_CALL, site);
	} else if (event == WS_TEAM_RETURN) {
		ws_region_end();
	} else if (ws_recording && event == WS_TEAM_RESUME) {
		ws_start_clock();
	} else if (ws_recording && event < ARRAY_SIZE(kinds)) {
		ws_stop_clock();
		ws_log_add(kinds[event], site);
		if (event == WS_TEAM_STRETCH)
			ws_log_add(WS_LOG_ITERATIONS, iterations);
	}
}

/* A process starts its clock here, and so does a forked child, which must leave the log alone. */
static void start_process(void)
{
	bool slept;

	ws_log = NULL;
	ws_recording = false;
	check_usage(&slept);
	read_ns = checked.wall_ns;
}

static void __attribute__((__constructor__)) start_recorder(void)
{
	snprintf(log_path, sizeof(log_path), "%s", getenv(WS_RECORDING_VARIABLE) ?: "");
	pthread_atfork(NULL, NULL, start_process);
	start_process();
}

/* If another thread is still in a region, the log is that thread's. */
static void __attribute__((__destructor__)) end_recorder(void)
{
	bool slept;

	if (!ws_log ||
	    (!(ws_regions && has_taken) && __atomic_exchange_n(&is_taken, true, __ATOMIC_ACQUIRE)))
		return;
	ws_stop_clock();
	ws_log->waited_ns += check_usage(&slept);
	if (has_taken)
		ws_log->other_threads_ns = checked.cpu_ns -
					   min_t(u64, checked.cpu_ns,
						 read_clock(CLOCK_THREAD_CPUTIME_ID));
	ws_log_add(WS_LOG_EXIT, 0);
	ws_recording = false;
}
