// SPDX-License-Identifier: GPL-2.0
/* The child leaves its run's description as JSON, a NUL and its record in a file in memory. */
#include "backend/ops.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "queues/designs.h"
#include "util/file.h"
#include "util/process.h"

/* The simulator counts a time-out in simulated time, and notices a hang by itself. */
static void expect_within(const struct ws_backend *backend, u64 limit_ms)
{
	if (!backend->model)
		alarm(DIV_ROUND_UP(limit_ms, 1000) + WS_GRACE_S);
}

static int run_child(struct ws_backend *backend, const struct ws_config *config, int fd)
{
	struct ws_record *record;
	const char *text;
	int status;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGALRM, SIG_DFL);
	expect_within(backend, config->duration_ms + config->timeout_ms);
	status = ws_backend_arm(backend, config);
	expect_within(backend, config->duration_ms + config->timeout_ms);
	status = status ?: ws_backend_finish(backend, &record);
	alarm(0);
	if (status)
		return status;
	text = ws_need(json_dumps(ws_backend_describe_run(backend), 0));
	if (!ws_write_all(fd, text, strlen(text) + 1) || !ws_write_all(fd, record, record->bytes))
		return ws_complain(WS_EXIT_UNABLE, "cannot hand over the run's record: %m");
	return WS_EXIT_OK;
}

static int explain(const struct ws_config *config, int signal_number)
{
	const char *name = ws_designs[config->deque]->name;

	if (signal_number == SIGALRM || signal_number == SIGVTALRM)
		return ws_complain(WS_EXIT_FAILED,
				   "deque=%s hangs: its run did not end when told to; %s", name,
				   "wsbench check may show why");
	return ws_complain(WS_EXIT_FAILED, "deque=%s crashed (%s); wsbench check may show why",
			   name, strsignal(signal_number));
}

static int collect(int fd, struct ws_record **record, json_t **description)
{
	size_t size = 0, start;
	char *data __free(free) = ws_need(lseek(fd, 0, SEEK_SET) ? NULL : ws_read_fd(fd, &size));
	struct ws_error error = { "it ended the process" };

	*description = json_loads(data, 0, NULL);
	start = strlen(data) + 1;
	if (*description && start < size)
		memmove(data, data + start, size - start);
	if (!*description || start >= size || ws_record_decode(record, data, size - start, &error))
		return ws_complain(WS_EXIT_FAILED, "the run left no sound record: %s", error.text);
	return WS_EXIT_OK;
}

int ws_backend_run_isolated(struct ws_backend *backend, const struct ws_config *config,
			    struct ws_record **record, json_t **description)
{
	const int fd __free(close) = memfd_create("record", MFD_CLOEXEC);
	int ends[2] = { -1, -1 }, ending;
	const int alive __free(close) = pipe(ends) ? -1 : ends[0];
	pid_t child;

	fflush(NULL);
	child = fd < 0 || alive < 0 ? -1 : fork();
	if (!child)
		_exit(run_child(backend, config, fd));
	ws_cleanup_close(&ends[1]);
	if (child < 0)
		return ws_complain(WS_EXIT_UNABLE, "cannot start a process for the run: %m");
	ending = ws_await(child, alive, WS_FOREVER);
	if (WIFSIGNALED(ending))
		return explain(config, WTERMSIG(ending));
	return WEXITSTATUS(ending) ?: collect(fd, record, description);
}
