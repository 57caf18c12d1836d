// SPDX-License-Identifier: GPL-2.0
/*
 * Saving a result so that no accident loses a finished run or harms an old file.
 * Runs are appended to FILE.partial; the whole is written beside FILE, flushed
 * and renamed over it; only then does FILE.partial go. An experiment that is cut
 * short never takes the place of an old file without keeping both.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "result/codec.h"
#include "util/atomic_file.h"
#include "util/file.h"
#include "util/json.h"

struct ws_saver {
	char *path;
	struct ws_destination to;
	char *partial; /* NULL unless @to is a file; anything else is simply written at the end */
	int fd;
	size_t appended;
};

/* Frees @text. */
static bool append_line(int fd, char *text)
{
	size_t length = strlen(text);
	bool written;

	text[length] = '\n';
	written = ws_write_all(fd, text, length + 1);
	free(text);
	return written;
}

/* Whether another wsbench holds the lock on @partial. It may, even if the file is our input. */
static bool is_being_written(const char *partial)
{
	int fd = open(partial, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	bool locked;

	if (fd < 0)
		return false;
	locked = flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;
	close(fd);
	return locked;
}

/*
 * Choose the name of the partial file. The runs that a crash left behind may be all that
 * remains of a long experiment, so an old FILE.partial is moved aside. If that file is an
 * input of this command, it stays where it is, and we take another name.
 */
static int name_partial(struct ws_saver *saver)
{
	int status = WS_EXIT_OK;
	struct stat old;
	char *spare;

	saver->partial = ws_sprintf("%s.partial", saver->path);
	if (stat(saver->partial, &old))
		return WS_EXIT_OK;
	if (is_being_written(saver->partial))
		return ws_complain(WS_EXIT_USAGE,
				   "%s: another wsbench is writing it; choose another name",
				   saver->partial);

	spare = ws_unused_name(saver->path, "partial");
	if (ws_input_use_of(&old) != WS_NOT_INPUT) {
		ws_note("%s is an input, so finished runs go to %s", saver->partial, spare);
		free(saver->partial);
		saver->partial = spare;
		return WS_EXIT_OK;
	}
	if (rename(saver->partial, spare))
		status = ws_complain(WS_EXIT_USAGE, "%s: cannot move it aside: %m", saver->partial);
	else
		ws_note("%s is left from an unfinished experiment; it is now %s", saver->partial,
			spare);
	free(spare);
	return status;
}

static int start_partial(struct ws_saver *saver, const struct ws_result *result)
{
	int status = name_partial(saver);
	json_t *head;

	if (status)
		return status;
	saver->fd = open(saver->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			 ws_destination_mode(&saver->to, 0666));
	if (saver->fd < 0)
		return ws_complain(WS_EXIT_USAGE, "%s: cannot save there: %m", saver->path);
	flock(saver->fd, LOCK_EX | LOCK_NB);

	head = ws_need(json_copy(result->json));
	ws_json_set(head, "partial", json_true());
	ws_json_set(head, "cut_short", json_true());
	ws_json_set(head, "runs", json_array());
	if (!append_line(saver->fd, ws_need(json_dumps(head, 0)))) {
		status = ws_complain(WS_EXIT_UNABLE, "%s: %m", saver->partial);
		unlink(saver->partial);
	}
	json_decref(head);
	return status;
}

static void free_saver(struct ws_saver *saver)
{
	if (saver->fd >= 0)
		close(saver->fd);
	free(saver->partial);
	free(saver->path);
	free(saver);
}

static int prepare(struct ws_saver *saver, const struct ws_result *result)
{
	int status;

	if (!*saver->path || !strcmp(saver->path, "-"))
		return ws_complain(
			WS_EXIT_USAGE,
			"-o needs a file's name; for standard output, use --format json");
	ws_destination_find(&saver->to, saver->path);
	status = ws_destination_check(&saver->to);
	if (status || saver->to.kind != WS_TO_FILE)
		return status;
	return start_partial(saver, result);
}

int ws_saver_open(struct ws_saver **saver, const char *path, const struct ws_result *result)
{
	int status;

	*saver = NULL;
	if (!path)
		return WS_EXIT_OK;
	*saver = ws_need(calloc(1, sizeof(**saver)));
	(*saver)->fd = -1;
	(*saver)->path = ws_need(strdup(path));
	status = prepare(*saver, result);
	if (status) {
		free_saver(*saver);
		*saver = NULL;
	}
	return status;
}

/* The run goes through a stream, because the text of a long timeline would take much memory. */
static bool append_run(int fd, const struct ws_outcome *run)
{
	FILE *out = fdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "w");
	bool written;

	if (!out)
		return false;
	ws_outcome_write(run, out);
	fputc('\n', out);
	written = !ferror(out);
	return !fclose(out) && written;
}

int ws_saver_append(struct ws_saver *saver, const struct ws_outcome *run)
{
	if (!saver || !saver->partial)
		return WS_EXIT_OK;
	if (!append_run(saver->fd, run))
		return ws_complain(WS_EXIT_UNABLE, "%s: %m", saver->partial);
	saver->appended++;
	return WS_EXIT_OK;
}

static int write_whole(const struct ws_saver *saver, const struct ws_result *result,
		       const char *path, bool keep_old)
{
	struct ws_atomic_file output;
	int status;

	status = ws_atomic_file_open(&output, path, ws_destination_mode(&saver->to, 0666));
	if (status)
		return status;
	output.keep_old = keep_old;
	if (ws_result_write(result, output.out))
		return ws_atomic_file_commit(&output);
	status = ws_complain(WS_EXIT_UNABLE, "%s was not saved: %m", path);
	ws_atomic_file_discard(&output);
	return status;
}

/* A replay takes the place of its own input only if it ran to its end, and ran well. */
static int save(const struct ws_saver *saver, const struct ws_result *result)
{
	const json_t *experiment = json_object_get(result->json, "experiment");
	bool cut_short = json_is_true(json_object_get(result->json, "cut_short"));
	bool skipped = json_array_size(json_object_get(experiment, "skipped"));
	char *beside;
	int status;

	if (saver->to.use == WS_NOT_INPUT)
		return write_whole(saver, result, saver->path, cut_short);
	if (!cut_short && !ws_result_status(result))
		return write_whole(saver, result, saver->path, skipped);

	beside = ws_unused_name(saver->path, "new");
	status = write_whole(saver, result, beside, false);
	if (!status)
		ws_note("%s keeps its old runs, as the replay %s; the new ones are in %s",
			saver->path, cut_short ? "was cut short" : "did not end well", beside);
	free(beside);
	return status;
}

int ws_saver_close(struct ws_saver *saver, const struct ws_result *result)
{
	sighandler_t on_broken_pipe;
	int status = WS_EXIT_OK;

	if (!saver)
		return WS_EXIT_OK;

	/* If -o names a pipe whose reader has gone, the result can still be printed. */
	on_broken_pipe = signal(SIGPIPE, SIG_IGN);
	if (saver->to.fd == STDOUT_FILENO)
		signal(SIGPIPE, on_broken_pipe);
	if (result->nr_runs)
		status = save(saver, result);
	signal(SIGPIPE, on_broken_pipe);

	if (status && saver->appended)
		ws_note("%s keeps %zu of the runs; wsbench show reads it", saver->partial,
			saver->appended);
	else if (saver->partial)
		unlink(saver->partial);
	free_saver(saver);
	return status;
}
