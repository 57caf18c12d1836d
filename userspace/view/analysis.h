/* SPDX-License-Identifier: GPL-2.0 */
/* The outcome of wsbench analyze, as text or JSON. */
#ifndef WS_VIEW_ANALYSIS_H
#define WS_VIEW_ANALYSIS_H

#include "stats/analysis.h"
#include "view/table.h"

#define WS_MOST_WORKER_COUNTS 64

struct ws_analysis_view {
	const struct ws_analysis *analysis;
	const struct ws_graph_request *request;
	u64 root;			    /* as given, or WS_UNKNOWN */
	u32 workers[WS_MOST_WORKER_COUNTS]; /* rising */
	u32 nr_workers;
};

void ws_print_analysis(const struct ws_analysis_view *view, enum ws_style style, FILE *out);
void ws_print_analysis_json(const struct ws_analysis_view *view, FILE *out);

#endif
