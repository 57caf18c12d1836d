// SPDX-License-Identifier: GPL-2.0
/* Sends a guest's output files to its host. */
#include "util/file.h"

#include <fcntl.h>
#include <libgen.h>
#include <linux/openat2.h>
#include <sys/syscall.h>

#include "util/exchange.h"
#include "util/process.h"

#define HOST_FOLDER "/etc/vm/folder"
#define SEND_FILES "/etc/vm/send-files"
#define GUEST_FOLDER "/work/"

static struct output {
	struct output *next;
	char *own;
	char *on_host;
	struct stat before;
} * outputs;

bool ws_in_guest(void)
{
	return !access(HOST_FOLDER, F_OK);
}

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

static void make_folders_of(const char *path)
{
	char *folder __free(free) = ws_need(strdup(path));

	for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(folder, 0755);
		*slash = '/';
	}
}

/* Find the host's file @name, following its links as the host would. NULL if there is none. */
static char *resolve_on_host(const char *name)
{
	const struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
	const int root __free(close) = open(WS_HOST_ROOT, O_PATH | O_CLOEXEC);
	const int fd __free(close) = (int)syscall(__NR_openat2, root, name, &how, sizeof(how));
	char *link __free(free) = ws_sprintf("/proc/self/fd/%d", fd);

	return realpath(link, NULL);
}

/* The same for a file that may not exist yet. In QEMU the host makes any folder that it lacks. */
static char *place_on_host(char *name)
{
	char *path = resolve_on_host(name), *slash = strrchr(name, '/');
	char *folder __free(free) = NULL;

	if (path)
		return path;
	if (!ws_hosted()) {
		path = ws_sprintf(WS_HOST_ROOT "%s", name);
		make_folders_of(path);
		return path;
	}
	*slash = '\0';
	folder = resolve_on_host(*name ? name : "/");
	*slash = '/';
	return folder ? ws_sprintf("%s%s", folder, slash) : NULL;
}

/* The host may have a /work too. A name is its own only if it is given whole, and lies deeper. */
static char *find_on_host(const char *path, char *whole)
{
	const char *rest = whole + strlen(GUEST_FOLDER);
	char *folder __free(free) = NULL, *name __free(free) = NULL, *found;

	if (!starts_with(whole, GUEST_FOLDER))
		return place_on_host(whole);
	found = *path == '/' && strchr(rest, '/') && ws_hosted() ? place_on_host(whole) : NULL;
	if (found)
		return found;
	folder = ws_need(ws_read_file(HOST_FOLDER, NULL));
	name = ws_sprintf("%s/%s", folder, rest);
	return place_on_host(name);
}

/* Whether @path names something that is no file to keep, or that is already the host's. */
static bool stays(const char *path)
{
	char *copy __free(free) = ws_need(strdup(path));
	char *folder __free(free) = realpath(dirname(copy), NULL);
	char *slashed __free(free) = ws_sprintf("%s/", folder ?: "");
	struct stat file;

	return starts_with(slashed, WS_HOST_ROOT "/") || starts_with(slashed, "/dev/") ||
	       starts_with(slashed, "/proc/") || !*path || !strcmp(path, "-") ||
	       (!stat(path, &file) && !S_ISREG(file.st_mode));
}

/* Later commands get a copy, because a link that they renamed would show the next result. */
static void copy_outputs(void)
{
	struct stat now;

	for (const struct output *at = outputs; at; at = at->next) {
		if (stat(at->on_host, &now) ||
		    !memcmp(&now.st_mtim, &at->before.st_mtim, sizeof(now.st_mtim)))
			continue;
		make_folders_of(at->own);
		ws_spawn((const char *[]){ "/bin/cp", at->on_host, at->own, NULL }, ws_span_of(""),
			 NULL);
	}
	if (!ws_hosted())
		ws_spawn((const char *[]){ SEND_FILES, "!", "-name", "*.partial", NULL },
			 ws_span_of(""), NULL);
}

const char *ws_guest_output(const char *path)
{
	char here[PATH_MAX], *whole, *on_host;
	struct output *output;

	if (!ws_in_guest() || stays(path) || !getcwd(here, sizeof(here)))
		return path;
	whole = *path == '/' ? ws_sprintf("%s", path) : ws_sprintf("%s/%s", here, path);
	on_host = find_on_host(path, whole);
	if (!on_host) {
		ws_note("%s will be lost with this guest: the host has no such folder", path);
		free(whole);
		return path;
	}
	output = ws_need(malloc(sizeof(*output)));
	*output = (struct output){ outputs, whole, on_host };
	stat(on_host, &output->before);
	if (!outputs && atexit(copy_outputs))
		ws_need(NULL);
	outputs = output;
	return on_host;
}
