// SPDX-License-Identifier: GPL-2.0
/* Writing beside a file, then renaming over it. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/atomic_file.h"
#include "util/interrupt.h"

static int open_descriptor(struct ws_draft *draft, mode_t mode)
{
	const struct ws_destination *to = &draft->to;

	if (to->kind == WS_TO_DESCRIPTOR)
		return fcntl(to->fd, F_DUPFD_CLOEXEC, 0);
	if (to->kind == WS_TO_STREAM)
		return open(to->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
	draft->scratch = ws_sprintf("%s.%d.draft", to->path, getpid());
	return open(draft->scratch, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
		    ws_destination_mode(to, mode));
}

int ws_draft_open(struct ws_draft *draft, const char *path, mode_t mode)
{
	int status, fd;

	*draft = (struct ws_draft){ .out = stdout };
	ws_destination_find(&draft->to, path);
	status = ws_destination_check(&draft->to);
	if (status || draft->to.fd == STDOUT_FILENO)
		return status;

	fd = open_descriptor(draft, mode);
	if (fd < 0) {
		status = ws_complain(WS_EXIT_USAGE, "%s: cannot save there: %m", path);
		free(draft->scratch);
		return status;
	}
	draft->out = ws_need(fdopen(fd, "w"));
	return WS_EXIT_OK;
}

/* False, with errno set, if the old file is still in the way. */
static bool move_old_aside(const char *path)
{
	char *name = ws_unused_name(path, "old");
	bool moved = !rename(path, name);

	if (moved)
		ws_note("the earlier %s is kept as %s", path, name);
	free(name);
	return moved || errno == ENOENT;
}

static bool take_name(const struct ws_draft *draft)
{
	const struct ws_destination *to = &draft->to;
	bool keep_old = (draft->keep_old || ws_interrupted()) && to->old.st_size;

	if (fsync(fileno(draft->out)) || (keep_old && !move_old_aside(to->path)))
		return false;
	return !rename(draft->scratch, to->path);
}

int ws_draft_keep(struct ws_draft *draft)
{
	int status;

	/* main() reports on standard output. */
	if (draft->out == stdout)
		return WS_EXIT_OK;
	if (fflush(draft->out) || ferror(draft->out) || (draft->scratch && !take_name(draft))) {
		status = ws_complain(WS_EXIT_UNABLE, "%s was not saved: %m", draft->to.name);
		ws_draft_drop(draft);
		return status;
	}
	fclose(draft->out);
	free(draft->scratch);
	return WS_EXIT_OK;
}

void ws_draft_drop(struct ws_draft *draft)
{
	if (draft->out != stdout)
		fclose(draft->out);
	if (draft->scratch)
		unlink(draft->scratch);
	free(draft->scratch);
}
