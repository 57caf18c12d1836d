// SPDX-License-Identifier: GPL-2.0
/*
 * Saving a result so that no accident loses a finished run. Runs are appended to
 * FILE.partial, which is removed only once FILE holds them all. An earlier file of
 * either name is kept, however the experiment ends.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>

#include "result/codec.h"
#include "util/file.h"

/* Whether another wsbench holds the lock on @path. */
static bool is_being_written(const char *path)
{
	const int fd __free(close) = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	return fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;
}

/* The runs that a crash left in @path may be all that remains of a long experiment. */
static int make_way(const char *path)
{
	struct ws_destination to;

	ws_destination_find(&to, path);
	if (ws_destination_spare_inputs(&to))
		return WS_EXIT_USAGE;
	if (is_being_written(path))
		return ws_complain(WS_EXIT_USAGE,
				   "%s: another wsbench is writing it; choose another name", path);
	if (!to.error && (!ws_keep_old(path) || (unlink(path) && errno != ENOENT)))
		return ws_complain(WS_EXIT_USAGE, "%s: cannot move it aside: %m", path);
	return WS_EXIT_OK;
}

static int end_line(struct ws_saver *saver)
{
	fputc('\n', saver->partial);
	if (fflush(saver->partial) || ferror(saver->partial))
		return ws_complain(WS_EXIT_UNABLE, "%s: %m", saver->partial_path);
	return WS_EXIT_OK;
}

static int start_partial(struct ws_saver *saver, const struct ws_result *result, mode_t mode)
{
	int fd = open(saver->partial_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	json_auto_t *head = ws_need(json_copy(result->json));

	if (fd < 0)
		return ws_complain(WS_EXIT_USAGE, "%s: cannot save there: %m", saver->path);
	flock(fd, LOCK_EX | LOCK_NB);
	saver->partial = ws_need(fdopen(fd, "w"));

	ws_json_set(head, "partial", json_true());
	ws_json_set(head, "cut_short", json_true());
	ws_json_set(head, "runs", json_array());
	json_dumpf(head, saver->partial, 0);
	return end_line(saver);
}

int ws_saver_open(struct ws_saver *saver, const char *path, const struct ws_result *result)
{
	struct ws_destination to;
	int status;

	*saver = (struct ws_saver){ .path = path };
	if (!path)
		return WS_EXIT_OK;
	if (!*path || !strcmp(path, "-"))
		return ws_complain(
			WS_EXIT_USAGE,
			"-o needs a file's name; for standard output, use --format json");
	ws_destination_find(&to, path);
	status = ws_destination_check(&to);
	if (status || to.kind != WS_TO_FILE)
		return status;

	saver->partial_path = ws_sprintf("%s.partial", path);
	return make_way(saver->partial_path) ?:
		       start_partial(saver, result, ws_destination_mode(&to, 0666));
}

int ws_saver_append(struct ws_saver *saver, const struct ws_outcome *run)
{
	int status;

	if (!saver->partial)
		return WS_EXIT_OK;
	ws_outcome_write(run, saver->partial);
	status = end_line(saver);
	saver->appended += !status;
	return status;
}

static int write_whole(const char *path, const struct ws_result *result)
{
	/* If -o names a pipe whose reader has gone, the result can still be printed. */
	sighandler_t on_broken_pipe = signal(SIGPIPE, SIG_IGN);
	struct ws_atomic_file output;
	int status = ws_atomic_file_open(&output, path, 0666);

	if (!status) {
		ws_result_write(result, output.out);
		status = ws_atomic_file_commit(&output);
	}
	signal(SIGPIPE, on_broken_pipe);
	return status;
}

int ws_saver_close(struct ws_saver *saver, const struct ws_result *result)
{
	int status = saver->path && (result->nr_runs || ws_result_steps(result)) ?
			     write_whole(saver->path, result) :
			     WS_EXIT_OK;

	if (status && saver->appended)
		ws_note("%s keeps %zu of the %zu runs; wsbench show reads it", saver->partial_path,
			saver->appended, result->nr_runs);
	else if (saver->partial)
		unlink(saver->partial_path);
	if (saver->partial)
		fclose(saver->partial);
	free(saver->partial_path);
	return status;
}
