// SPDX-License-Identifier: GPL-2.0
/* The source that the tool carries. Being inside the program, it always matches the program. */
#include "custom/carried.h"

#include <string.h>

const struct ws_carried_file ws_carried[] = {
#include "carried_sources.h"
	{},
};

const char *ws_carried_text(const char *path)
{
	const size_t length = strlen(path);

	for (const struct ws_carried_file *file = ws_carried; file->path; file++) {
		if (length >= strlen(file->path) &&
		    !strcmp(path + length - strlen(file->path), file->path))
			return file->text;
	}
	return NULL;
}
