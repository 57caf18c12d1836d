// SPDX-License-Identifier: GPL-2.0
/* The cache of compiled queues, and the short-lived folders in which they are built. */
#include "custom/compile.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>

#include "util/file.h"

/* Being inside the program, this source always matches the program. */
static const struct carried {
	const char *path; /* from the top of the tree */
	const char *text;
} carried[] = {
#include "carried_sources.h"
	{},
};

const char *ws_carried_text(const char *path)
{
	const size_t length = strlen(path);

	for (const struct carried *file = carried; file->path; file++) {
		if (length >= strlen(file->path) &&
		    !strcmp(path + length - strlen(file->path), file->path))
			return file->text;
	}
	return NULL;
}

static int refuse(const char *path)
{
	return ws_complain(WS_EXIT_UNABLE,
			   "cannot create %s: %m; XDG_CACHE_HOME chooses another folder", path);
}

/* Make every missing folder above @path. If one cannot be made, say which and why. */
static int make_parents(const char *path)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		char *folder __free(free) = ws_need(strndup(path, slash - path));

		if (mkdir(folder, 0700) && errno != EEXIST)
			return refuse(folder);
	}
	return WS_EXIT_OK;
}

int ws_folder_cache(const char **cache)
{
	const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	static char *path;
	struct stat found;
	int status;

	if (!path && base && *base == '/')
		path = ws_sprintf("%s/wsbench/queues", base);
	else if (!path && home && *home == '/')
		path = ws_sprintf("%s/.cache/wsbench/queues", home);
	if (!path)
		return ws_complain(WS_EXIT_UNABLE,
				   "compiled queues need a cache: set HOME or XDG_CACHE_HOME");
	status = make_parents(path);
	if (status)
		return status;
	if ((mkdir(path, 0700) && errno != EEXIST) || stat(path, &found))
		return refuse(path);

	/* Code from there is run, perhaps as root. */
	if (found.st_uid != geteuid() || found.st_mode & 0022)
		return ws_complain(WS_EXIT_UNABLE,
				   "%s: another user can write there; set XDG_CACHE_HOME", path);
	*cache = path;
	return WS_EXIT_OK;
}

static int write_file(const char *folder, const struct carried *file)
{
	char *path __free(free) = ws_sprintf("%s/%s", folder, file->path);
	const int status = make_parents(path);
	int fd __free(close) = -1;

	if (status)
		return status;
	fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	return fd < 0 || !ws_write_all(fd, file->text, strlen(file->text)) ? refuse(path) :
									     WS_EXIT_OK;
}

int ws_folder_make(const char *cache, char **folder)
{
	static const struct carried exports = { "exports", "{ global: wsbench_*; local: *; };" };
	int status;

	*folder = ws_sprintf("%s/build-XXXXXX", cache);
	status = mkdtemp(*folder) ? write_file(*folder, &exports) : refuse(*folder);
	for (const struct carried *file = carried; !status && file->path; file++)
		status = write_file(*folder, file);
	return status;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *place)
{
	return remove(path);
}

void ws_folder_remove(char *folder)
{
	nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	free(folder);
}
