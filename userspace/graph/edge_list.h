/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a graph from a text file with an edge on each line. docs/graphs.md has the rules. */
#ifndef WS_EDGE_LIST_H
#define WS_EDGE_LIST_H

#include "workloads/graph.h"

/*
 * Read the file at @path, or standard input if that is "-", into a sealed graph
 * that the caller gives to free(). A message names the file, and the line if one
 * is at fault. -ENOMEM is the machine's fault; every other error is the input's.
 */
int __must_check ws_edge_list_load(struct ws_graph **graph, const char *path,
				   struct ws_error *error);

/* The same from an open @file, which messages call @name. */
int __must_check ws_edge_list_read(struct ws_graph **graph, FILE *file, const char *name,
				   struct ws_error *error);

#endif
