// SPDX-License-Identifier: GPL-2.0
/*
 * The use of the module by one tool at a time.
 *
 * The tool locks the control file and claims the module. When the claim's file is
 * closed, even by the tool's death, the module stops our run and restores its graph.
 *
 * A module cannot unload itself. So if we loaded it, a keeper process waits for the
 * tool's end of a pipe to close, and unloads it. The keeper shares the lock, so the
 * next tool waits for it.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "backend/module.h"
#include "util/file.h"

/* How long another process may take to load or unload the module. */
#define LOCK_TRIES 500
#define LOCK_PAUSE_US 20000

char *ws_module_status(const char *name)
{
	char *status __free(free) = ws_read_file(WS_DEBUGFS "/status", NULL);

	return ws_find_value(status, name);
}

bool ws_module_is(const char *state)
{
	char *found __free(free) = ws_module_status("state");

	return found && !strcmp(found, state);
}

int ws_claim_complain(int err, const char *action)
{
	char *why __free(free) = ws_module_status("error");

	if (!ws_module_live())
		return ws_complain(WS_EXIT_UNABLE, "cannot %s: the module was unloaded", action);
	return ws_complain(WS_EXIT_UNABLE, "cannot %s: %s", action,
			   why && *why ? why : strerror(-err));
}

int ws_claim_command(const struct ws_claim *claim, const char *command)
{
	return pwrite(claim->control_fd, command, strlen(command), 0) < 0 ? -errno : 0;
}

/* False once the module that @fd belongs to is gone, even if another has been loaded since. */
static bool still_there(int fd)
{
	char byte;

	return pread(fd, &byte, 1, 0) >= 0 && ws_module_live();
}

static void unload(const struct ws_claim *claim)
{
	struct ws_error error;

	if (still_there(claim->control_fd) && ws_module_unload(&error))
		ws_note("%s", error.text);
}

static void keep(const struct ws_claim *claim, int pipe_fd)
{
	sigset_t all;
	char byte;

	/*
	 * Leave the tool's process group, so that a signal to the group spares the keeper.
	 * Close the standard streams too, or a pipeline would wait for the keeper to end.
	 */
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, "wsbench:keeper");
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fd != pipe_fd && fd != claim->control_fd)
			close(fd);

	TEMP_FAILURE_RETRY(read(pipe_fd, &byte, 1));
	unload(claim);
	_exit(0);
}

static int start_keeper(struct ws_claim *claim)
{
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return ws_complain(WS_EXIT_UNABLE, "cannot make a pipe: %m");
	pid = fork();
	if (!pid) {
		close(ends[1]);
		keep(claim, ends[0]);
	}
	close(ends[0]);
	claim->keeper_fd = ends[1];
	claim->keeper = pid;
	if (pid > 0)
		return WS_EXIT_OK;
	return ws_complain(WS_EXIT_UNABLE, "cannot start a process: %m; raise %s",
			   ws_thread_limits);
}

/*
 * Return -EAGAIN if the module is being loaded or unloaded, perhaps by the tool that last
 * held the lock.
 */
static int lock_control(struct ws_claim *claim)
{
	int fd = open(WS_SYSFS "/control", O_RDWR | O_CLOEXEC);

	if (fd < 0)
		return errno == ENOENT || errno == ENODEV ? -EAGAIN : -errno;
	if (flock(fd, LOCK_EX | LOCK_NB)) {
		ws_note("waiting for the process that has locked " WS_SYSFS "/control");
		TEMP_FAILURE_RETRY(flock(fd, LOCK_EX));
	}
	if (!still_there(fd)) {
		close(fd);
		return -EAGAIN;
	}
	claim->control_fd = fd;
	return 0;
}

static int load_and_lock(struct ws_claim *claim, bool load)
{
	struct ws_error error;
	int err;

	for (int i = 0; i < LOCK_TRIES; i++) {
		if (!ws_module_loaded()) {
			if (!load)
				return WS_EXIT_OK;
			err = ws_module_load(&error);
			if (err && err != -EEXIST)
				return ws_complain(WS_EXIT_UNABLE, "%s", error.text);
			claim->loaded = !err;
		}
		err = ws_module_check_access(&error);
		if (err && err != -EPROTO)
			return ws_complain(WS_EXIT_UNABLE, "%s", error.text);

		/*
		 * Take the lock even if the versions differ, because we need it to unload a
		 * module that we loaded.
		 */
		err = lock_control(claim);
		if (!err && ws_module_check_access(&error))
			return ws_complain(WS_EXIT_UNABLE, "%s", error.text);
		if (!err)
			return WS_EXIT_OK;
		if (err != -EAGAIN)
			return ws_complain(WS_EXIT_UNABLE, WS_SYSFS "/control: %s", strerror(-err));
		usleep(LOCK_PAUSE_US);
	}
	return ws_complain(WS_EXIT_UNABLE,
			   "the module is stuck in loading or unloading; see dmesg");
}

/*
 * Wait for another's run if it will end by itself, like the one that insmod starts. Refuse
 * to wait for any other.
 */
static int await_other_run(void)
{
	char *config __free(free) = ws_read_line(WS_DEBUGFS "/config");

	if (config && strstr(config, " duration_ms=0") && ws_module_is("running")) {
		ws_note("waiting for the module's current run to end");
		free(ws_read_line(WS_DEBUGFS "/wait"));
	}
	if (!ws_module_is("armed") && !ws_module_is("running"))
		return WS_EXIT_OK;
	return ws_complain(
		WS_EXIT_UNABLE,
		"the module is busy with another run: wait for it, or echo stop > " WS_SYSFS
		"/control");
}

/*
 * Claim the module. That sets its own graph aside, which would otherwise be used when the
 * user forgets --graph.
 */
static int prepare(struct ws_claim *claim)
{
	int status, err;

	/* The keeper comes first, so that it does not inherit the claim's file. */
	status = claim->loaded ? start_keeper(claim) : WS_EXIT_OK;
	status = status ?: await_other_run();
	if (status)
		return status;
	claim->claim_fd = open(WS_DEBUGFS "/claim", O_RDONLY | O_CLOEXEC);
	if (claim->claim_fd < 0 && ws_module_live())
		return ws_complain(WS_EXIT_UNABLE, WS_DEBUGFS
				   "/claim: %m; load the module that was built with the tool");
	err = ws_claim_command(claim, ws_phrase("claim %d", claim->claim_fd));
	return err ? ws_claim_complain(err, "claim the module") : WS_EXIT_OK;
}

int ws_claim_take(struct ws_claim **result, bool load)
{
	struct ws_claim *claim = ws_need(malloc(sizeof(*claim)));
	int status;

	*claim = (struct ws_claim){ .control_fd = -1, .claim_fd = -1, .keeper_fd = -1 };
	status = load_and_lock(claim, load);
	if (!status && claim->control_fd >= 0)
		status = prepare(claim);
	if (status || claim->control_fd < 0) {
		ws_claim_release(claim);
		claim = NULL;
	}
	*result = claim;
	return status;
}

void ws_claim_release(struct ws_claim *claim)
{
	ws_cleanup_close(&claim->claim_fd);

	/* Unload the module here instead of in the keeper, which could not report a failure. */
	if (claim->loaded)
		unload(claim);
	if (claim->keeper > 0) {
		kill(claim->keeper, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(claim->keeper, NULL, 0));
	}
	ws_cleanup_close(&claim->keeper_fd);
	ws_cleanup_close(&claim->control_fd);
	free(claim);
}
