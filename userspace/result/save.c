// SPDX-License-Identifier: GPL-2.0
/*
 * Saving a result so that no accident loses a finished run or harms an old file.
 * Runs are appended to FILE.partial; the whole is written beside FILE, flushed
 * and renamed over it; only then does FILE.partial go.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "result/codec.h"
#include "util/draft.h"
#include "util/file.h"
#include "util/json.h"

struct ws_saver {
	char *path;
	char *partial; /* NULL for a device or a pipe, which is simply written at the end */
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

/* The runs that a crash left behind may be all that remains of a long experiment. */
static int set_aside(const char *partial)
{
	int fd = open(partial, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	int status = WS_EXIT_OK;
	char *name = NULL;
	int number = 0;

	if (fd < 0)
		return ws_complain(WS_EXIT_USAGE, "%s: %m", partial);
	if (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		status = ws_complain(WS_EXIT_USAGE,
				     "%s: another wsbench is writing it; choose another name",
				     partial);
		goto out;
	}
	do {
		free(name);
		name = ws_sprintf("%s.%d", partial, ++number);
	} while (!access(name, F_OK));

	if (rename(partial, name))
		status = ws_complain(WS_EXIT_USAGE, "%s: cannot move it aside: %m", partial);
	else
		ws_note("%s is left from an unfinished experiment; it is now %s", partial, name);
out:
	free(name);
	close(fd);
	return status;
}

static int start_partial(struct ws_saver *saver, const struct ws_result *result, mode_t mode)
{
	json_t *head;
	int status;

	saver->partial = ws_sprintf("%s.partial", saver->path);
	status = access(saver->partial, F_OK) ? WS_EXIT_OK : set_aside(saver->partial);
	if (status)
		return status;
	saver->fd = open(saver->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	if (saver->fd < 0)
		return ws_complain(WS_EXIT_USAGE, "%s: cannot save there: %m", saver->path);
	flock(saver->fd, LOCK_EX | LOCK_NB);

	head = ws_need(json_copy(result->json));
	ws_json_set(head, "partial", json_true());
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
	struct stat old;

	if (!*saver->path || !strcmp(saver->path, "-"))
		return ws_complain(
			WS_EXIT_USAGE,
			"-o needs a file's name; for standard output, use --format json");
	if (stat(saver->path, &old))
		return start_partial(saver, result, 0666);
	if (S_ISDIR(old.st_mode))
		return ws_complain(WS_EXIT_USAGE, "%s: is a folder; name a file", saver->path);
	if (access(saver->path, W_OK))
		return ws_complain(WS_EXIT_USAGE, "%s: cannot save there: %m", saver->path);
	return S_ISREG(old.st_mode) ? start_partial(saver, result, old.st_mode & 0666) : WS_EXIT_OK;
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

int ws_saver_append(struct ws_saver *saver, const struct ws_outcome *run)
{
	if (!saver || !saver->partial)
		return WS_EXIT_OK;
	if (!append_line(saver->fd, ws_outcome_dump(run)))
		return ws_complain(WS_EXIT_UNABLE, "%s: %m", saver->partial);
	saver->appended++;
	return WS_EXIT_OK;
}

static int write_whole(const char *path, const struct ws_result *result)
{
	struct ws_draft draft;
	int status;

	status = ws_draft_open(&draft, path, 0666);
	if (status)
		return status;
	if (ws_result_write(result, draft.out))
		return ws_draft_keep(&draft);
	status = ws_complain(WS_EXIT_UNABLE, "%s was not saved: %m", path);
	ws_draft_drop(&draft);
	return status;
}

int ws_saver_close(struct ws_saver *saver, const struct ws_result *result)
{
	int status = WS_EXIT_OK;

	if (!saver)
		return WS_EXIT_OK;
	if (result->nr_runs)
		status = write_whole(saver->path, result);

	if (status && saver->appended)
		ws_note("%s keeps %zu of the runs; wsbench show reads it", saver->partial,
			saver->appended);
	else if (saver->partial)
		unlink(saver->partial);
	free_saver(saver);
	return status;
}
