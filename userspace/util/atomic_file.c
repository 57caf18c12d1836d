// SPDX-License-Identifier: GPL-2.0
/* Writing beside a file, keeping the earlier one, and then taking its name. */
#include <fcntl.h>

#include "util/file.h"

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
	char *name __free(free) = ws_sprintf("%s.old", path);
	struct stat file;

	if (lstat(path, &file))
		return errno == ENOENT;
	if (S_ISREG(file.st_mode) && !file.st_size)
		return true;
	for (int number = 1; !lstat(name, &file); number++) {
		free(name);
		name = ws_sprintf("%s.old.%d", path, number);
	}

	/* With a link, a reader never finds @path missing. Not every file system has links. */
	if (link(path, name) && (errno == EEXIST || rename(path, name)))
		return false;
	ws_note("the earlier %s is kept as %s", path, name);
	return true;
}

/* Results, traces and machine files are JSON objects. No picture or layout starts like one. */
static bool may_hold_result(const char *path)
{
	const int fd __free(close) = open(path, O_RDONLY | O_CLOEXEC);
	char start[BUFSIZ] = "";
	const char *at = start;

	if (fd < 0 || read(fd, start, sizeof(start) - 1) < 0)
		return true;
	at += ws_byte_order_mark(at);
	at += strspn(at, " \t\r\n");
	return *at == '{' || !*at;
}

static bool take_name(struct ws_atomic_file *output)
{
	const char *path = output->to.path;
	const bool keep = !output->derived || may_hold_result(path);

	if (fsync(fileno(output->out)) || (keep && !ws_keep_old(path)) ||
	    rename(output->scratch, path))
		return false;
	free(output->scratch);
	output->scratch = NULL;
	return true;
}

int ws_atomic_file_commit(struct ws_atomic_file *output)
{
	int status = WS_EXIT_OK;

	/* main() checks for errors on standard output. */
	if (output->out == stdout)
		return WS_EXIT_OK;
	if (fflush(output->out) || ferror(output->out) || (output->scratch && !take_name(output)))
		status = ws_complain(WS_EXIT_UNABLE, "%s was not saved: %m", output->to.name);
	ws_atomic_file_discard(output);
	return status;
}

void ws_atomic_file_discard(struct ws_atomic_file *output)
{
	if (output->out != stdout)
		fclose(output->out);
	if (output->scratch)
		unlink(output->scratch);
	free(output->scratch);
}
