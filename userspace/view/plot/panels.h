/* SPDX-License-Identifier: GPL-2.0 */
/* Pictures with a panel for the median run of each variant, and its workers along the x axis. */
#ifndef WS_PANELS_H
#define WS_PANELS_H

#include "view/plot/picture.h"

/*
 * @shows tells whether a run has what the kind @needs. @draw writes one plot, in
 * which each @bin neighbouring workers are drawn as one; the script's variable
 * "last" is the last worker. @binned tells the reader how they were combined.
 * @prepare may be NULL; it writes what all panels share.
 */
struct ws_panels {
	const char *title;
	const char *needs;
	const char *binned;
	const struct ws_legend_entry *legend;
	size_t nr_legend;
	bool square; /* with a colour scale beside it */
	bool (*shows)(const struct ws_record *record);
	void (*prepare)(const struct ws_canvas *canvas, u32 max_bins);
	void (*draw)(FILE *script, const struct ws_outcome *run, u32 bin);
};

int ws_draw_panels(const struct ws_canvas *canvas, const struct ws_panels *panels);

/* How many workers are drawn as one. */
static inline u32 ws_panel_bin(const struct ws_record *record, u32 max_bins)
{
	return DIV_ROUND_UP(record->nr_workers, max_bins);
}

#endif
