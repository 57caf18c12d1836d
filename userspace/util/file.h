/* SPDX-License-Identifier: GPL-2.0 */
/* Whole files, for those of sysfs, procfs and debugfs, whose size is not known in advance. */
#ifndef WS_FILE_H
#define WS_FILE_H

#include "base/platform.h"

/* The bytes and a NUL, to be freed; or NULL, with errno set. @size may be NULL. */
char *ws_read_file(const char *path, size_t *size);

/* The same, for the first line without its newline. */
char *ws_read_line(const char *path);

/* In lines of NAME, blanks or a colon, and VALUE: a copy of the first VALUE of @name, or NULL. */
char *ws_find_value(const char *lines, const char *name);

/* False, with errno set, unless every byte was written. */
bool __must_check ws_write_all(int fd, const void *data, size_t size);

#endif
