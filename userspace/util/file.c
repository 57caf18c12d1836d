// SPDX-License-Identifier: GPL-2.0
/* Whole files, for those of sysfs, procfs and debugfs. */
#include <fcntl.h>

#include "util/file.h"

char *ws_read_fd(int fd, size_t *size)
{
	size_t capacity = 0, length = 0;
	char *data = NULL;
	ssize_t got;

	do {
		if (length == capacity) {
			capacity = 2 * capacity + 4096;
			data = ws_need(realloc(data, capacity + 1));
		}
		got = TEMP_FAILURE_RETRY(read(fd, data + length, capacity - length));
		length += got > 0 ? got : 0;
	} while (got > 0);

	if (got < 0) {
		free(data);
		return NULL;
	}
	data[length] = '\0';
	if (size)
		*size = length;
	return data;
}

char *ws_read_file(const char *path, size_t *size)
{
	const int fd __free(close) = open(path, O_RDONLY | O_CLOEXEC);

	return fd < 0 ? NULL : ws_read_fd(fd, size);
}

char *ws_read_line(const char *path)
{
	char *text = ws_read_file(path, NULL);

	if (text)
		text[strcspn(text, "\n")] = '\0';
	return text;
}

char *ws_find_value(const char *lines, const char *name)
{
	size_t length = strlen(name);

	for (const char *line = lines; line; line = strchr(line, '\n')) {
		const char *value;

		line += *line == '\n';
		if (strncmp(line, name, length) != 0)
			continue;
		value = line + length + strspn(line + length, " \t:");
		if (value > line + length)
			return ws_need(strndup(value, strcspn(value, "\n")));
	}
	return NULL;
}

bool ws_write_all(int fd, const void *data, size_t size)
{
	while (size) {
		ssize_t written = TEMP_FAILURE_RETRY(write(fd, data, size));

		if (written <= 0)
			return false;
		data += written;
		size -= written;
	}
	return true;
}
