// SPDX-License-Identifier: GPL-2.0
/*
 * Running a program with the recorder. The program finds the library and the log among the tool's
 * own descriptors in /proc, so it inherits neither, and nothing is left on the disk.
 */
#include "record/record.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <wsbench/record.h>

#include "util/linkage.h"
#include "util/process.h"

/* What a shell gives for a program that it cannot start, and adds to the number of a signal. */
#define NOT_STARTED 127
#define SIGNALLED 128

#define STACK_BYTES (256 << 20)
#define RECORDER "wsbench-recorder"

/* The Makefile assembles the library between these two. */
extern const char ws_recorder_start[], ws_recorder_end[];

/* The library names each version of glibc whose symbols it uses. */
unsigned long ws_recorder_glibc(void)
{
	static const char prefix[] = "GLIBC_2.";
	const char *at = ws_recorder_start;
	unsigned long newest = 0;

	while ((at = memmem(at, ws_recorder_end - at, prefix, strlen(prefix)))) {
		at += strlen(prefix);
		newest = max_t(unsigned long, newest, strtoul(at, NULL, 10));
	}
	return newest;
}

/* Try @library on a harmless program, and look for its @name among that program's mappings. */
static bool can_preload(const char *library, const char *name)
{
	struct ws_words line = { .quiet = true };
	char *maps __free(free) = NULL;

	ws_words_add(&line, "/usr/bin/env");
	ws_words_add(&line, "LD_PRELOAD=%s", library);
	ws_words_split(&line, "/bin/cat /proc/self/maps");
	return !ws_words_run(&line, "", &maps) && strstr(maps, name);
}

/* libomp also has libgomp's entries, so it serves a program that gcc built. */
static const char *find_libomp(void)
{
	static const char *const names[] = { "libomp.so.5", "libomp.so" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (can_preload(names[i], "/libomp"))
			return names[i];
	}
	return NULL;
}

/* The program gets the tool's environment, with these @settings in front. */
static void make_environment(struct ws_words *settings, int library, int log, const char *libomp)
{
	int count;

	ws_words_add(settings, "LD_PRELOAD=/proc/%d/fd/%d %s %s", getpid(), library,
		     getenv("LD_PRELOAD") ?: "", libomp ?: "");
	ws_words_add(settings, WS_RECORDING_VARIABLE "=/proc/%d/fd/%d", getpid(), log);
	ws_words_split(settings, "OMP_TOOL=enabled OMP_NUM_THREADS=1 OMP_THREAD_LIMIT=1");

	/* libomp would warn of num_threads. A long taskloop splits as on a large machine. */
	ws_words_split(settings, "KMP_WARNINGS=0 KMP_TASKLOOP_MIN_TASKS=256");
	count = settings->count;
	for (char **entry = environ; *entry; entry++) {
		int i = 0;

		while (i < count && strncmp(*entry, settings->words[i], strcspn(*entry, "=") + 1))
			i++;
		if (i == count)
			ws_words_add(settings, "%s", *entry);
	}
}

/* A terminal signals the program too. Any other signal that would end the tool is passed on. */
static void await(struct ws_recording *recording, pid_t child, const sigset_t *signals)
{
	siginfo_t info;
	int status = 0;

	while (!waitpid(child, &status, WNOHANG)) {
		const int number = sigwaitinfo(signals, &info);

		if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL)
			kill(child, number);
	}
	recording->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	recording->status = recording->signal ? SIGNALLED + recording->signal : WEXITSTATUS(status);
}

/* Tasks run within their spawners, so a chain of them needs far more stack than it usually does. */
static void widen_stack(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur >= STACK_BYTES)
		return;
	limit.rlim_cur = min_t(rlim_t, limit.rlim_max, STACK_BYTES);
	setrlimit(RLIMIT_STACK, &limit);
}

static int launch(struct ws_recording *recording, char *const *argv, char *const *environment)
{
	static const int heeded[] = { SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP };
	posix_spawnattr_t attributes;
	sigset_t signals, mask;
	pid_t child;
	int err;

	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(heeded); i++)
		sigaddset(&signals, heeded[i]);
	widen_stack();
	sigprocmask(SIG_BLOCK, &signals, &mask);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &mask);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	err = posix_spawnp(&child, argv[0], NULL, &attributes, argv, environment);
	posix_spawnattr_destroy(&attributes);
	if (!err)
		await(recording, child, &signals);

	/* The Ctrl-C that ended the program must not end the tool before it has saved. */
	while (sigtimedwait(&signals, NULL, &(struct timespec){}) > 0)
		;
	sigprocmask(SIG_SETMASK, &mask, NULL);
	return err ? ws_complain(NOT_STARTED, "cannot run %s: %s", argv[0], strerror(err)) : 0;
}

/* The map is private, since a process that the program left behind may still write to the log. */
static int map_log(struct ws_recording *recording, int fd)
{
	struct ws_log *log;

	recording->bytes = lseek(fd, 0, SEEK_END);
	log = mmap(NULL, recording->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, fd,
		   0);
	if (log == MAP_FAILED)
		return ws_complain(WS_EXIT_UNABLE, "cannot read the recording: %m");
	log->appended = min_t(u64, log->appended,
			      (recording->bytes - sizeof(*log)) / sizeof(*log->buffer));
	log->used = min_t(u32, log->used, WS_LOG_BUFFER);
	recording->log = log;
	return WS_EXIT_OK;
}

int ws_record_program(struct ws_recording *recording, char *const *argv)
{
	const char *folder = getenv("TMPDIR") ?: "", *libomp;
	char *path __free(free) = ws_sprintf("%s/wsbench-XXXXXX", *folder ? folder : "/tmp");
	const int library __free(close) = memfd_create(RECORDER, MFD_CLOEXEC);
	const int log __free(close) = mkostemp(path, O_CLOEXEC);
	struct ws_words environment = {};
	int status;

	libomp = find_libomp();
	*recording = (struct ws_recording){ .program = argv[0], .has_libomp = libomp };
	if (log < 0 || unlink(path) || ftruncate(log, sizeof(struct ws_log)))
		return ws_complain(WS_EXIT_UNABLE,
				   "cannot create %s: %m; TMPDIR chooses the folder", path);
	if (library < 0 ||
	    !ws_write_all(library, ws_recorder_start, ws_recorder_end - ws_recorder_start))
		return ws_complain(WS_EXIT_UNABLE, "cannot unpack the recorder: %m");
	if (ws_is_static() &&
	    !can_preload(ws_phrase("/proc/%d/fd/%d", getpid(), library), RECORDER))
		return ws_complain(WS_EXIT_UNABLE,
				   "record needs the shared glibc 2.%lu or later: %s",
				   ws_recorder_glibc(),
				   "record on another machine, and bring the file for --tasks");

	make_environment(&environment, library, log, libomp);
	status = launch(recording, argv, environment.words);
	ws_words_free(&environment);
	return status ?: map_log(recording, log);
}

void ws_recording_free(struct ws_recording *recording)
{
	munmap(recording->log, recording->bytes);
}
