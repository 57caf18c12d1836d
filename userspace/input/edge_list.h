/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a graph from a text file with an edge on each line. docs/graphs.md has the rules. */
#ifndef WS_EDGE_LIST_H
#define WS_EDGE_LIST_H

#include "input/lines.h"
#include "input/request.h"

/* How much of a file may hold no edge. Each edge allows one more line, and 64 more bytes. */
#define WS_MAX_SKIPPED_LINES (4U << 20)
#define WS_MAX_SKIPPED_BYTES (256U << 20)
#define WS_SKIPPED_BYTES_PER_EDGE 64

/*
 * Read @file into a sealed graph that the caller gives to free(), and fill @notes
 * with what was assumed. A message names the path of @request, and the line if one
 * is at fault.
 */
int __must_check ws_edge_list_read(struct ws_graph **graph, FILE *file,
				   const struct ws_graph_request *request, struct ws_notes *notes,
				   struct ws_error *error);

#endif
