// SPDX-License-Identifier: GPL-2.0
/* Starting perf, sending it commands, and waiting for it to end. */
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "experiment/perf/watch.h"
#include "util/process.h"

#define POLL_MS 10

/* What the child exits with if there is no perf to run, as a shell would. */
#define NOT_RUN 127

/*
 * This runs between fork and exec in a process with threads. It must take no lock, so it
 * uses neither stdio nor malloc.
 */
static void become_perf(char *const *argv, pid_t parent, int channel)
{
	sigset_t none;

	/* If the tool is killed, perf must not go on watching the whole machine. */
	if (prctl(PR_SET_PDEATHSIG, SIGTERM) || getppid() != parent || fcntl(channel, F_SETFD, 0))
		_exit(NOT_RUN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGINT, SIG_DFL);
	signal(SIGPIPE, SIG_DFL);
	execvp(argv[0], argv);
	_exit(NOT_RUN);
}

/*
 * Read the child's state without collecting it. Only reap() collects it, so any thread may
 * call this, and the process id stays safe to signal.
 */
static siginfo_t look_at(const struct ws_perf *perf)
{
	siginfo_t child = {};

	if (waitid(P_PID, perf->pid, &child, WEXITED | WNOHANG | WNOWAIT))
		child.si_pid = perf->pid;
	return child;
}

bool ws_perf_ended(const struct ws_perf *perf)
{
	return look_at(perf).si_pid;
}

bool ws_perf_failed(const struct ws_perf *perf)
{
	return look_at(perf).si_status;
}

/* The answer is "ack\n" and a NUL. Only the newline counts, however the bytes arrive. */
bool ws_perf_tell(struct ws_perf *perf, const char *command)
{
	struct pollfd channel = { .fd = perf->channel, .events = POLLIN };
	u64 deadline = ws_now_ns() + perf->patience_ns;
	char line[16], byte = 0;
	int length = snprintf(line, sizeof(line), "%s\n", command);

	if (perf->mute || send(perf->channel, line, length, MSG_NOSIGNAL | MSG_DONTWAIT) != length)
		return false;
	while (byte != '\n') {
		if (ws_now_ns() > deadline) {
			perf->mute = true;
			return false;
		}
		if (poll(&channel, 1, POLL_MS) > 0) {
			if (read(perf->channel, &byte, 1) != 1)
				return false;
		} else if (ws_interrupted() || ws_perf_ended(perf)) {
			return false;
		}
	}
	return true;
}

/* Wait for the child to end, hang up, and say so if it did not end well. */
static int reap(struct ws_perf *perf, u64 patience_ns)
{
	u64 deadline = ws_now_ns() + patience_ns;
	int status = 0;

	while (!ws_perf_ended(perf) && ws_now_ns() < deadline)
		poll(NULL, 0, POLL_MS);
	if (!ws_perf_ended(perf)) {
		kill(perf->pid, SIGKILL);
		perf->mute = true;
	}
	TEMP_FAILURE_RETRY(waitpid(perf->pid, &status, 0));
	close(perf->channel);

	if (perf->mute)
		return ws_complain(WS_EXIT_UNABLE,
				   "perf did not answer in %llu s and was ended; raise --patience",
				   perf->patience_ns / NSEC_PER_SEC);
	/* Having written its results, perf raises SIGINT again. */
	if (WIFSIGNALED(status) && WTERMSIG(status) != SIGINT)
		return ws_complain(WS_EXIT_UNABLE, "perf died: %s", strsignal(WTERMSIG(status)));
	if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_RUN)
		return ws_complain(WS_EXIT_UNABLE,
				   "cannot run %s: install it (on Debian, linux-perf) or set PERF",
				   perf->program);
	if (WIFEXITED(status) && WEXITSTATUS(status))
		return ws_complain(WS_EXIT_UNABLE, "perf refused, with exit status %d",
				   WEXITSTATUS(status));
	return 0;
}

int ws_perf_finish(struct ws_perf *perf)
{
	if (!ws_perf_ended(perf))
		kill(perf->pid, SIGINT);
	return reap(perf, perf->mute ? NSEC_PER_SEC : perf->patience_ns);
}

int ws_perf_start(struct ws_perf *perf, const char *command, char *const *words)
{
	const pid_t parent = getpid();
	struct ws_words line = {};
	int ends[2], status;

	/* A socket carries both directions, and a write to a dead perf need raise no signal. */
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return ws_complain(WS_EXIT_UNABLE, "cannot start perf: %m");
	ws_words_add(&line, "%s", perf->program);
	ws_words_split(&line,
		       ws_phrase("%s --control fd:%d,%d --delay -1", command, ends[1], ends[1]));
	ws_words_extend(&line, words);

	fflush(NULL);
	perf->pid = fork();
	if (!perf->pid)
		become_perf(line.words, parent, ends[1]);
	ws_words_free(&line);
	ws_cleanup_close(&ends[1]);
	if (perf->pid < 0) {
		ws_cleanup_close(&ends[0]);
		return ws_complain(WS_EXIT_UNABLE, "cannot start perf: %m");
	}
	perf->channel = ends[0];
	perf->mute = false;
	if (ws_perf_tell(perf, "ping"))
		return 0;

	/*
	 * perf has hung up or does not answer. If it hung up, let it end by itself, because
	 * its own exit status says more than death by our signal would.
	 */
	if (perf->mute || ws_interrupted())
		status = ws_perf_finish(perf);
	else
		status = reap(perf, perf->patience_ns);
	if (ws_interrupted())
		return ws_complain(WS_EXIT_FAILED, "interrupted");
	return status ?: ws_complain(WS_EXIT_UNABLE, "perf ended before the run began");
}
