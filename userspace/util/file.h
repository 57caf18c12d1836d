/* SPDX-License-Identifier: GPL-2.0 */
/* Reading whole files whose size is not known in advance, as in sysfs, procfs and debugfs. */
#ifndef WS_FILE_H
#define WS_FILE_H

#include "base/platform.h"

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

#endif
