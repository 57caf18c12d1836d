// SPDX-License-Identifier: GPL-2.0
/* Running another program. Its input and output are files in memory, so no pipe can fill up. */
#include "util/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "util/file.h"

static int spawn_and_wait(const char *const *argv, int in, int out, bool quiet)
{
	posix_spawn_file_actions_t actions;
	int err, status = -1;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
	if (quiet)
		posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	err = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (err && quiet)
		return WS_EXIT_UNABLE;
	if (err)
		return ws_complain(WS_EXIT_UNABLE, "cannot run %s: %s", argv[0], strerror(err));
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	return status ? WS_EXIT_FAILED : WS_EXIT_OK;
}

static int spawn(const char *const *argv, struct ws_span input, char **output, size_t *size,
		 bool quiet)
{
	const int in __free(close) = memfd_create("input", MFD_CLOEXEC);
	const int out __free(close) = memfd_create("output", MFD_CLOEXEC);
	int status;

	if (in < 0 || out < 0 || !ws_write_all(in, input.at, input.length) ||
	    lseek(in, 0, SEEK_SET))
		return ws_complain(WS_EXIT_UNABLE, "cannot run %s: %m", argv[0]);
	status = spawn_and_wait(argv, in, out, quiet);
	if (!status && output)
		*output = ws_need(lseek(out, 0, SEEK_SET) ? NULL : ws_read_fd(out, size));
	return status;
}

int ws_spawn(const char *const *argv, struct ws_span input, char **output)
{
	return spawn(argv, input, output, NULL, false);
}

int ws_spawn_binary(const char *const *argv, struct ws_span input, char **output, size_t *size)
{
	return spawn(argv, input, output, size, false);
}

void ws_words_add(struct ws_words *line, const char *format, ...)
{
	va_list args;

	ws_grow(line->words, line->count + 1);
	va_start(args, format);
	line->words[line->count++] = ws_vsprintf(format, args);
	va_end(args);
	line->words[line->count] = NULL;
}

void ws_words_split(struct ws_words *line, const char *words)
{
	struct ws_span rest = ws_span_of(words), word;

	while (ws_span_next(&rest, ' ', &word)) {
		if (word.length)
			ws_words_add(line, "%.*s", (int)word.length, word.at);
	}
}

void ws_words_extend(struct ws_words *line, char *const *list)
{
	for (; list && *list; list++)
		ws_words_add(line, "%s", *list);
}

void ws_words_free(struct ws_words *line)
{
	while (line->count)
		free(line->words[--line->count]);
	free(line->words);
	*line = (struct ws_words){};
}

int ws_words_run(struct ws_words *line, const char *input, char **output)
{
	const int status = spawn((const char *const *)line->words, ws_span_of(input), output, NULL,
				 line->quiet);

	ws_words_free(line);
	return status;
}

int ws_await(pid_t child, int alive, u64 timeout_ns)
{
	struct pollfd ended = { alive, POLLIN };
	int ending = 0;

	ws_sleep_on_any(&ended, 1, timeout_ns, true);
	if (!ended.revents) {
		const u64 deadline = ws_now_ns() + WS_GRACE_S * NSEC_PER_SEC;

		kill(child, SIGINT);
		for (u64 now = ws_now_ns(); !ended.revents && now < deadline; now = ws_now_ns())
			ws_sleep_on_any(&ended, 1, deadline - now, false);
		kill(child, SIGALRM);
	}
	TEMP_FAILURE_RETRY(waitpid(child, &ending, 0));
	return ending;
}

int ws_run_self(const struct ws_words *line, int out, u64 timeout_ns)
{
	int ends[2] = { -1, -1 }, ending;
	const int alive __free(close) = pipe(ends) ? -1 : ends[0];
	struct ws_words argv = {};
	pid_t child;

	ws_words_add(&argv, "wsbench");
	ws_words_extend(&argv, line->words);
	child = out < 0 || alive < 0 ? -1 : fork();
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		dup2(out, STDOUT_FILENO);
		if (line->quiet)
			dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
		execv("/proc/self/exe", argv.words);
		_exit(ws_complain(WS_EXIT_UNABLE, "cannot run /proc/self/exe: %m"));
	}
	ws_cleanup_close(&ends[1]);
	ws_words_free(&argv);
	if (child < 0)
		return ws_complain(WS_EXIT_UNABLE, "cannot start a process: %m");
	ending = ws_await(child, alive, timeout_ns);
	return WIFSIGNALED(ending) ? 128 + WTERMSIG(ending) : WEXITSTATUS(ending);
}
