// SPDX-License-Identifier: GPL-2.0
/*
 * Following the name of an output. realpath() would go straight through
 * /proc/self/fd/1 to the log that the shell has opened, which must be written
 * through that descriptor and not replaced. So links are followed one at a time.
 */
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "util/file.h"

/* The kernel's own limit. */
#define MAX_LINKS 40

static bool in_procfs(const char *folder)
{
	struct statfs system;

	return !statfs(folder, &system) && system.f_type == PROC_SUPER_MAGIC;
}

static void set_path(struct ws_destination *to, const char *folder, const char *rest)
{
	if (strlen(folder) + strlen(rest) < sizeof(to->path))
		stpcpy(stpcpy(to->path, folder), rest);
	else
		to->error = ENAMETOOLONG;
}

/* Follow the link at @to->path. False if there is none, or if it stands for an open file. */
static bool follow_link(struct ws_destination *to)
{
	const char *base = basename(to->path);
	char folder[PATH_MAX + 2] = "./", target[PATH_MAX] = "";

	if (base > to->path)
		snprintf(folder, sizeof(folder), "%.*s", (int)(base - to->path), to->path);
	if (in_procfs(folder)) {
		to->kind = WS_TO_STREAM;
		return false;
	}
	if (readlink(to->path, target, sizeof(target) - 1) < 0)
		return false;
	set_path(to, target[0] == '/' || base == to->path ? "" : folder, target);
	return true;
}

/* Write through the descriptor @fd, if the destination is open there. */
static void prefer_descriptor(struct ws_destination *to, int fd)
{
	struct stat file;

	if (!fstat(fd, &file) && file.st_dev == to->old.st_dev && file.st_ino == to->old.st_ino) {
		to->kind = WS_TO_DESCRIPTOR;
		to->fd = fd;
	}
}

void ws_destination_find(struct ws_destination *to, const char *name)
{
	u64 number;

	*to = (struct ws_destination){ .name = name, .kind = WS_TO_FILE, .fd = -1 };
	if (!strcmp(name, "-")) {
		to->kind = WS_TO_DESCRIPTOR;
		to->fd = STDOUT_FILENO;
		to->error = fstat(to->fd, &to->old) ? errno : 0;
		return;
	}
	set_path(to, "", name);
	for (int links = 0; links < MAX_LINKS && !to->error && follow_link(to); links++)
		;

	/* Call stat() on the name as given, so that the kernel applies its rules for links. */
	if (!to->error && stat(name, &to->old))
		to->error = errno;
	if (to->error)
		return;
	if (to->kind == WS_TO_STREAM && ws_parse_number(ws_span_of(basename(to->path)), &number))
		prefer_descriptor(to, (int)number);
	if (to->kind == WS_TO_FILE && !S_ISREG(to->old.st_mode))
		to->kind = WS_TO_STREAM;

	/* If the shell has opened the same file with >>, it is a log to add to. */
	for (int fd = STDOUT_FILENO; to->kind == WS_TO_FILE && fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFL) & O_APPEND)
			prefer_descriptor(to, fd);
}

int ws_destination_spare_inputs(const struct ws_destination *to)
{
	if (to->error || !ws_input_is_protected(&to->old, to->kind == WS_TO_FILE))
		return WS_EXIT_OK;
	return ws_complain(WS_EXIT_USAGE, "%s: is also an input of this command; save elsewhere",
			   to->name);
}

/* A descriptor that closes on exec was not handed to us: it is one of the tool's own. */
static bool given_for_writing(int fd)
{
	return fcntl(fd, F_GETFD) == 0 && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

int ws_destination_check(const struct ws_destination *to)
{
	int status = ws_destination_spare_inputs(to);
	int error = to->error;

	if (status)
		return status;
	if (to->kind == WS_TO_DESCRIPTOR && !given_for_writing(to->fd))
		return ws_complain(WS_EXIT_USAGE,
				   "%s: cannot save there: descriptor %d is not open for writing",
				   to->name, to->fd);
	if (!error && S_ISDIR(to->old.st_mode))
		return ws_complain(WS_EXIT_USAGE, "%s: is a folder; name a file", to->name);

	if (!error && to->kind != WS_TO_DESCRIPTOR && access(to->path, W_OK))
		error = errno;
	else if (error == ENOENT && to->kind == WS_TO_FILE && *to->name)
		error = 0;
	if (error)
		return ws_complain(WS_EXIT_USAGE, "%s: cannot save there: %s", to->name,
				   strerror(error));
	return WS_EXIT_OK;
}
