// SPDX-License-Identifier: GPL-2.0
/* Writing beside a file, keeping the earlier one, and then taking its name. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/atomic_file.h"

static int open_descriptor(struct ws_atomic_file *output, mode_t mode)
{
	const struct ws_destination *to = &output->to;

	if (to->kind == WS_TO_DESCRIPTOR)
		return fcntl(to->fd, F_DUPFD_CLOEXEC, 0);
	if (to->kind == WS_TO_STREAM)
		return open(to->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
	output->scratch = ws_sprintf("%s.%d.draft", to->path, getpid());
	return open(output->scratch, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
		    ws_destination_mode(to, mode));
}

int ws_atomic_file_open(struct ws_atomic_file *output, const char *path, mode_t mode)
{
	int status, fd;

	*output = (struct ws_atomic_file){ .out = stdout };
	ws_destination_find(&output->to, path);
	status = ws_destination_check(&output->to);
	if (status || output->to.fd == STDOUT_FILENO)
		return status;

	fd = open_descriptor(output, mode);
	if (fd < 0) {
		status = ws_complain(WS_EXIT_USAGE, "%s: cannot save there: %m", path);
		free(output->scratch);
		return status;
	}
	output->out = ws_need(fdopen(fd, "w"));
	return WS_EXIT_OK;
}

bool ws_keep_old(const char *path)
{
	struct stat file;
	char *name;
	bool kept;

	if (lstat(path, &file))
		return errno == ENOENT;
	if (S_ISREG(file.st_mode) && !file.st_size)
		return true;

	name = ws_sprintf("%s.old", path);
	for (int number = 1; !lstat(name, &file); number++) {
		free(name);
		name = ws_sprintf("%s.old.%d", path, number);
	}

	/* With a link, a reader never finds @path missing. Not every file system has links. */
	kept = !link(path, name) || (errno != EEXIST && !rename(path, name));
	if (kept)
		ws_note("the earlier %s is kept as %s", path, name);
	free(name);
	return kept;
}

static bool take_name(const struct ws_atomic_file *output)
{
	const char *path = output->to.path;

	return !fsync(fileno(output->out)) && (output->derived || ws_keep_old(path)) &&
	       !rename(output->scratch, path);
}

int ws_atomic_file_commit(struct ws_atomic_file *output)
{
	int status;

	/* main() checks for errors on standard output. */
	if (output->out == stdout)
		return WS_EXIT_OK;
	if (fflush(output->out) || ferror(output->out) || (output->scratch && !take_name(output))) {
		status = ws_complain(WS_EXIT_UNABLE, "%s was not saved: %m", output->to.name);
		ws_atomic_file_discard(output);
		return status;
	}
	fclose(output->out);
	free(output->scratch);
	return WS_EXIT_OK;
}

void ws_atomic_file_discard(struct ws_atomic_file *output)
{
	if (output->out != stdout)
		fclose(output->out);
	if (output->scratch)
		unlink(output->scratch);
	free(output->scratch);
}
