// SPDX-License-Identifier: GPL-2.0
/* Sends a guest's output files to its host. */
#include "util/guest.h"

#include <fcntl.h>
#include <libgen.h>
#include <linux/openat2.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/file.h"
#include "util/message.h"

#define HOST_FOLDER "/etc/vm/folder"
#define GUEST_FOLDER "/work"

char *ws_guest_host_name(const char *path)
{
	char *folder = ws_read_file(HOST_FOLDER, NULL), *whole, *name;
	const size_t length = strlen(GUEST_FOLDER "/");
	char here[PATH_MAX];

	if (!folder || !getcwd(here, sizeof(here))) {
		free(folder);
		return NULL;
	}
	whole = *path == '/' ? ws_sprintf("%s", path) : ws_sprintf("%s/%s", here, path);
	if (!strncmp(whole, WS_HOST_ROOT "/", strlen(WS_HOST_ROOT "/")))
		name = ws_sprintf("%s", whole + strlen(WS_HOST_ROOT));
	else if (*path != '/' && !strncmp(whole, GUEST_FOLDER "/", length))
		name = ws_sprintf("%s/%s", folder, whole + length);
	else
		name = ws_sprintf("%s", whole);
	free(whole);
	free(folder);
	return name;
}

/* Find the host's file @name, following its links as the host would. NULL if there is none. */
static char *resolve_on_host(const char *name)
{
	const struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
	const int root = open(WS_HOST_ROOT, O_PATH | O_CLOEXEC);
	const int fd = (int)syscall(SYS_openat2, root, name, &how, sizeof(how));
	char *link = ws_sprintf("/proc/self/fd/%d", fd), *path = realpath(link, NULL);

	free(link);
	close(fd);
	close(root);
	return path;
}

/* The same, for a file that may not exist yet. */
static char *place_on_host(char *name)
{
	char *path = resolve_on_host(name), *slash = strrchr(name, '/'), *folder;

	if (path)
		return path;
	*slash = '\0';
	folder = resolve_on_host(*name ? name : "/");
	*slash = '/';
	path = folder ? ws_sprintf("%s%s", folder, slash) : NULL;
	free(folder);
	return path;
}

/* Let later commands read @target under the name @path, making the folders that this needs. */
static void link_to(const char *target, const char *path)
{
	char *folder = ws_need(strdup(path));

	for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(folder, 0755);
		*slash = '/';
	}
	free(folder);
	unlink(path);
	if (symlink(target, path))
		ws_note("%s: %m; in this guest, read it as %s", path, target);
}

/* Whether @path names something that is no file to keep, or that is already the host's. */
static bool stays(const char *path)
{
	char *copy = ws_need(strdup(path)), *folder = realpath(dirname(copy), NULL);
	char *slashed = ws_sprintf("%s/", folder ?: "");
	const bool special = !strncmp(slashed, WS_HOST_ROOT "/", strlen(WS_HOST_ROOT "/")) ||
			     !strncmp(slashed, "/dev/", strlen("/dev/")) ||
			     !strncmp(slashed, "/proc/", strlen("/proc/"));
	struct stat file;

	free(slashed);
	free(folder);
	free(copy);
	return special || !*path || !strcmp(path, "-") ||
	       (!stat(path, &file) && !S_ISREG(file.st_mode));
}

char *ws_guest_output(const char *path)
{
	char *name = ws_guest_host_name(path), *target = NULL;

	if (name && !stays(path)) {
		target = place_on_host(name);
		if (target)
			link_to(target, path);
		else
			ws_note("%s will be lost with this guest: the host has no such folder",
				path);
	}
	free(name);
	return target ?: ws_need(strdup(path));
}
