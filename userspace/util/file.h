/* SPDX-License-Identifier: GPL-2.0 */
/* Reading users' files, and saving ours so that nothing is lost. */
#ifndef WS_FILE_H
#define WS_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

#include "base/platform.h"
#include "util/message.h"

/*
 * file.c:
 * Reading whole files whose size is not known in advance, as in sysfs, procfs and debugfs.
 */

/* Return the contents and a NUL in a new buffer, or NULL with errno set. @size may be NULL. */
char *ws_read_file(const char *path, size_t *size);

/* The same, for what is left of an open file. */
char *ws_read_fd(int fd, size_t *size);

/* The same, for the first line without its newline. */
char *ws_read_line(const char *path);

/*
 * Each of @lines holds a name, blanks or a colon, and a value. Return a copy of the first
 * value for @name, or NULL.
 */
char *ws_find_value(const char *lines, const char *name);

/* False, with errno set, unless every byte was written. */
bool __must_check ws_write_all(int fd, const void *data, size_t size);

/*
 * input.c:
 * The files that a command is given to read. They are remembered, so that no output harms one.
 */

/*
 * Open @path, or standard input for "-". This prints nothing. On failure it returns a
 * negative errno, and @error names the file.
 */
int __must_check ws_input_open(FILE **file, const char *path, struct ws_error *error);
void ws_input_close(FILE *file);

/*
 * The same, and read it into the new string *@text. *@size is @most + 1 if there was more than
 * @most, and the rest is then left unread.
 */
int __must_check ws_input_read(char **text, size_t *size, const char *path, size_t most,
			       struct ws_error *error);

/* The length of the byte order mark with which some editors start a @text, or 0. */
static inline size_t ws_byte_order_mark(const char *text)
{
	return strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3;
}

/* What to call @path in a message. */
const char *ws_input_name(const char *path);

/* Protect a file that is read in some other way. */
void ws_input_protect(const char *path);

/* Let an output replace the files read so far, because the command writes a new version of them. */
void ws_input_allow_replacing(void);

/* Whether @file has been read, under any name. With @replacing, those above do not count. */
bool ws_input_is_protected(const struct stat *file, bool replacing);

/* destination.c: what the name of an output leads to, and whether it may be written. */

enum ws_destination_kind {
	WS_TO_FILE,	  /* a regular file, or none yet: it is replaced whole */
	WS_TO_DESCRIPTOR, /* "-", /dev/stdout, /dev/fd/N or a link to one */
	WS_TO_STREAM,	  /* a device, a pipe or another process's open file: it is appended to */
};

struct ws_destination {
	const char *name;    /* as the user gave it */
	char path[PATH_MAX]; /* after following links */
	enum ws_destination_kind kind;
	int fd;	   /* for WS_TO_DESCRIPTOR */
	int error; /* why there is no such file, or 0 */
	struct stat old;
};

/* Find what @name leads to, without changing anything. @name must outlive @to. */
void ws_destination_find(struct ws_destination *to, const char *name);

/* Refuse to harm one of the command's inputs. */
int ws_destination_spare_inputs(const struct ws_destination *to);

/* Refuse to harm an input, and also refuse a destination that cannot be written. */
int ws_destination_check(const struct ws_destination *to);

/* @mode, less the permissions that an old file lacks. */
static inline mode_t ws_destination_mode(const struct ws_destination *to, mode_t mode)
{
	return to->error ? mode : mode & to->old.st_mode;
}

/*
 * atomic_file.c:
 * Every output is opened through this. A file takes its name only once it is complete, so a
 * failure never harms an old file of that name. Writing to an input is refused.
 */

struct ws_atomic_file {
	FILE *out;
	struct ws_destination to;
	char *scratch; /* NULL for a descriptor, a device or a pipe, which is simply written */
	bool derived;  /* set this if it holds no measurement; only an earlier result is kept */
};

/* "-" is standard output. @path must outlive @output. The umask and an old file limit @mode. */
int ws_atomic_file_open(struct ws_atomic_file *output, const char *path, mode_t mode);

/* After a successful open, call exactly one of these. */
int ws_atomic_file_commit(struct ws_atomic_file *output);
void ws_atomic_file_discard(struct ws_atomic_file *output);

/*
 * Give the file at @path the first free name of PATH.old, PATH.old.1 and so on, unless it is
 * missing or empty. The caller may then replace or remove @path. False, with errno set, if not.
 */
bool __must_check ws_keep_old(const char *path);

/*
 * guest.c:
 * The tool inside a guest of scripts/vm --kernel hosted, whose output files go to the host. The
 * host's files lie under /host. The guest's own folder, /work, stands for the folder in which
 * scripts/vm was started.
 */

#define WS_HOST_ROOT "/host"

/* Whether this is such a guest: the hosted kernel, or the one in QEMU that stands in for it. */
bool ws_in_guest(void);

/*
 * Return where to write the output @path so that it outlives the guest. That is the host's file of
 * that name, which is copied to @path when the tool exits. It is @path itself outside such a
 * guest, for a device or a pipe, and if the host has no such folder.
 */
const char *ws_guest_output(const char *path);

#endif
