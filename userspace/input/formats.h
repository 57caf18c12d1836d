/* SPDX-License-Identifier: GPL-2.0 */
/* What the lines that hold no edge say: comments, and the banners of other formats. */
#ifndef WS_GRAPH_FORMATS_H
#define WS_GRAPH_FORMATS_H

#include "base/text.h"

/*
 * Return the substance of @line, which starts at its first character that is not a blank,
 * a separator or a quote. The functions below take that.
 */
struct ws_span ws_substance(struct ws_span line);

bool ws_is_comment(struct ws_span substance);

/* The name of the format that starts with such a line, or NULL. */
const char *ws_other_format(struct ws_span substance);

/* Whether @line is a node and a list, such as "1: 2 3", "1 -> 2 3", "1 [2, 3]" or "1 2,3". */
bool ws_lists_neighbours(struct ws_span line);

/* Whether a title or a comment calls the graph undirected. */
bool ws_says_undirected(struct ws_span substance);

#endif
