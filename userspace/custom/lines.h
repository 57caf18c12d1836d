/* SPDX-License-Identifier: GPL-2.0 */
/* From an address in a compiled queue back to its source. */
#ifndef WS_SOURCE_LINES_H
#define WS_SOURCE_LINES_H

#include "custom/queue.h"

struct ws_source_line {
	char *place; /* FILE:LINE, with the file's base name */
	char *code;  /* that line without its indentation; it is empty if the file is not at hand */
};

/*
 * Fill in @lines for the calls that return to the @count @sites. A site may be NULL. @queue is NULL
 * for a built-in design. The caller frees each string.
 */
void ws_find_lines(const struct ws_custom_queue *queue, const void *const *sites, size_t count,
		   struct ws_source_line *lines);

#endif
