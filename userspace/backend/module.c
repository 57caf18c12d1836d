// SPDX-License-Identifier: GPL-2.0
/* Finding, loading and unloading the module, and explaining each refusal. */
#include <fcntl.h>
#include <libgen.h>
#include <linux/magic.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/vfs.h>

#include "backend/module.h"
#include "base/version.h"
#include "util/file.h"
#include "util/process.h"

#define OR_USER ", or use --backend user"
#define SEARCHED "is installed, in the tool's build or in this folder"
#define BUILD_IT "install the kernel's headers and run make" OR_USER
#define SIGN_IT "sign it with a key enrolled by mokutil --import (DKMS does the signing)" OR_USER

#define PARAMETERS "autostart=0"

/* MODULE_INIT_COMPRESSED_FILE, which headers before Linux 5.17 lack. */
#define INIT_COMPRESSED 4

/* A process that is closing one of the module's files holds the module for a moment. */
#define UNLOAD_TRIES 100
#define UNLOAD_PAUSE_US 20000

static bool file_has(const char *path, const char *text)
{
	char *line __free(free) = ws_read_line(path);

	return line && strstr(line, text);
}

bool ws_module_loaded(void)
{
	return !access(WS_SYSFS, F_OK);
}

bool ws_module_live(void)
{
	return file_has(WS_SYSFS "/initstate", "live");
}

static bool locked_down(void)
{
	return file_has("/sys/kernel/security/lockdown", "[integrity]") ||
	       file_has("/sys/kernel/security/lockdown", "[confidentiality]");
}

const char *ws_module_signature_rule(void)
{
	if (file_has("/sys/module/module/parameters/sig_enforce", "Y"))
		return "the kernel enforces module signatures";
	return locked_down() ? "the kernel is in lockdown, as under Secure Boot" : NULL;
}

static int check_version(struct ws_error *error)
{
	char *version __free(free) = ws_read_line(WS_SYSFS "/version");

	if (version && strcmp(version, WS_VERSION) != 0)
		return ws_fail(error, -EPROTO,
			       "the loaded module is version %.40s and this tool is " WS_VERSION
			       ": rmmod wsbench, and load the module that was built with the tool",
			       version);
	return 0;
}

int ws_module_check_access(struct ws_error *error)
{
	struct statfs mount;

	if (geteuid())
		return ws_fail(error, -EACCES,
			       "not root: only root may use the module; use sudo" OR_USER);
	if (statfs(WS_DEBUGFS_MOUNT, &mount))
		return ws_fail(error, -ENODEV,
			       "this kernel has no debugfs: boot without debugfs=off" OR_USER);
	if (mount.f_type != DEBUGFS_MAGIC)
		return ws_fail(error, -ENODEV,
			       "debugfs is not mounted: mount -t debugfs none " WS_DEBUGFS_MOUNT);
	return check_version(error);
}

/* make puts the tool in build/, and the module one folder up. */
const char *ws_module_find_built(void)
{
	char *tool __free(free) = realpath("/proc/self/exe", NULL);
	char *folder = tool ? dirname(tool) : NULL;
	const char *path;

	if (!folder || strcmp(strrchr(folder, '/'), "/build") != 0)
		return NULL;
	path = ws_phrase("%s/wsbench.ko", dirname(folder));
	return access(path, F_OK) ? NULL : path;
}

/* depmod gives each module a line in modules.dep, which starts with its path and a colon. */
static const char *find_installed(void)
{
	char *list __free(free) = NULL;
	struct utsname system;
	const char *folder;

	uname(&system);
	folder = ws_phrase("/lib/modules/%s", system.release);
	list = ws_read_file(ws_phrase("%s/modules.dep", folder), NULL);
	for (char *rest = list; rest;) {
		char *line = strsep(&rest, "\n");
		const char *path = strsep(&line, ":"), *slash = strrchr(path, '/');

		if (!strncmp(slash ? slash + 1 : path, "wsbench.ko", strlen("wsbench.ko")))
			return *path == '/' ? ws_phrase("%s", path) :
					      ws_phrase("%s/%s", folder, path);
	}
	return NULL;
}

/* Root may well run the tool in /tmp, where anyone can leave a file of that name. */
static int check_owner(const char *path, struct ws_error *error)
{
	const char *sudo = getenv("SUDO_UID");
	struct stat file;
	u64 invoker;

	if (!sudo || !ws_parse_number(ws_span_of(sudo), &invoker))
		invoker = getuid();
	if (!lstat(path, &file) && (!file.st_uid || file.st_uid == invoker))
		return 0;
	return ws_fail(error, -EACCES,
		       "%s belongs to another user: if you trust it, insmod it with autostart=0",
		       path);
}

int ws_module_check_load(const char **path, struct ws_error *error)
{
	int err;

	if (access("/proc/modules", F_OK))
		return ws_fail(error, -ENOSYS,
			       "this kernel has no module support: use --backend user");
	if (file_has("/proc/sys/kernel/modules_disabled", "1"))
		return ws_fail(
			error, -EPERM,
			"kernel.modules_disabled is set until the next boot: use --backend user");
	err = ws_module_check_access(error);
	if (err)
		return err;

	*path = ws_module_find_built() ?: find_installed();
	if (*path)
		return 0;
	*path = "./wsbench.ko";
	if (access(*path, F_OK))
		return ws_fail(error, -ENOENT,
			       "no wsbench.ko for this kernel " SEARCHED ": " BUILD_IT);
	return check_owner(*path, error);
}

static int explain_refusal(int err, struct ws_error *error)
{
	struct utsname system;

	switch (err) {
	case -EKEYREJECTED:
	case -ENOKEY:
	case -EBADMSG:
		return ws_fail(error, err, "signature refused: %s; " SIGN_IT,
			       ws_module_signature_rule() ?:
							    "the kernel does not trust the module");
	case -EPERM:
		if (locked_down())
			return ws_fail(
				error, err,
				"lockdown (Secure Boot) refuses an unsigned module; " SIGN_IT);
		return ws_fail(
			error, err,
			"root may not load modules here, as in a container: use its host" OR_USER);
	case -ENOEXEC:
	case -EINVAL:
	case -ENOENT:
		uname(&system);
		return ws_fail(
			error, err,
			"the module was not built for this kernel, %s (see dmesg): " BUILD_IT,
			system.release);
	default:
		return ws_fail(error, err, "the kernel refused the module: %s; see dmesg",
			       strerror(-err));
	}
}

/* An installed module may be compressed. Return the program that compressed it, or NULL. */
static const char *compressor_of(const char *path)
{
	const char *suffix = strrchr(path, '.');

	if (!strcmp(suffix, ".gz"))
		return "gzip";
	if (!strcmp(suffix, ".xz"))
		return "xz";
	return strcmp(suffix, ".zst") ? NULL : "zstd";
}

int ws_module_load(struct ws_error *error)
{
	const char *path = "", *compressor;
	char *image __free(free) = NULL;
	int fd __free(close) = -1;
	int err = ws_module_check_load(&path, error);
	size_t size;

	if (err)
		return err;

	ws_note("loading %s until this command ends", path);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return ws_fail(error, -ENOENT, "cannot read the module: %s", strerror(errno));
	compressor = compressor_of(path);

	/* LoadPin and IMA accept only a file, so the kernel unpacks it if it can. */
	if (!compressor || file_has("/sys/module/compression", compressor))
		err = syscall(SYS_finit_module, fd, PARAMETERS, compressor ? INIT_COMPRESSED : 0);
	else if (!ws_spawn_binary((const char *[]){ compressor, "-dc", path, NULL }, ws_span_of(""),
				  &image, &size))
		err = syscall(SYS_init_module, image, size, PARAMETERS);
	else
		return ws_fail(error, -ENOEXEC,
			       "%s did not unpack the module: modprobe wsbench " PARAMETERS OR_USER,
			       compressor);

	/* EBUSY means that a module of the same name is being loaded or unloaded. */
	return err ? explain_refusal(errno == EBUSY ? -EEXIST : -errno, error) : 0;
}

int ws_module_unload(struct ws_error *error)
{
	int err;

	for (int i = 0; i < UNLOAD_TRIES; i++) {
		err = syscall(SYS_delete_module, "wsbench", O_NONBLOCK) ? -errno : 0;
		if (err != -EAGAIN)
			break;
		usleep(UNLOAD_PAUSE_US);
	}
	if (!err || err == -ENOENT)
		return 0;
	return ws_fail(error, err, "the module stays loaded: %s; rmmod wsbench when it is free",
		       err == -EAGAIN ? "another process has one of its files open" :
					strerror(-err));
}
