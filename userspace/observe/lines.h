/* SPDX-License-Identifier: GPL-2.0 */
/* From an address in a compiled queue back to its source. */
#ifndef WS_SOURCE_LINES_H
#define WS_SOURCE_LINES_H

#include "util/message.h"

struct ws_source_line {
	char *path; /* NULL if the line is not known */
	long number;
};

/* Whether @path is one of the headers that come with a compiler, its C++ library's included. */
bool ws_is_compilers_header(const char *path);

/*
 * Fill in @lines for the @count @addresses in the file @object. Where one of the compiler's headers
 * was inlined, the line is that which called it. The caller frees each path.
 */
void ws_find_lines(const char *object, const u64 *addresses, size_t count,
		   struct ws_source_line *lines);

/* Say that the code at @address in @object does @what, and that this cannot be seen. */
void ws_complain_unseen(const char *object, u64 address, const char *what);

#endif
