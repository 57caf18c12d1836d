/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a JVM's heap dump, in HPROF. docs/heap-dumps.md has the rules. */
#ifndef WS_HPROF_H
#define WS_HPROF_H

#include "input/heap/heap.h"
#include "input/lines.h"
#include "input/request.h"

#define WS_HPROF_MAGIC "JAVA PROFILE "

/* This is to a dump what ws_edge_list_read() is to an edge list. A message has an offset. */
int __must_check ws_hprof_read(struct ws_graph **graph, FILE *file,
			       const struct ws_graph_request *request, struct ws_notes *notes,
			       struct ws_error *error);

#endif
