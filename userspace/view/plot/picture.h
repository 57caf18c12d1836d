/* SPDX-License-Identifier: GPL-2.0 */
/* The parts from which each kind of plot is drawn. */
#ifndef WS_PICTURE_H
#define WS_PICTURE_H

#include "view/plot/plot.h"
#include "view/table.h"

/* caption.c: text for a picture: made visible, folded to a width, and quoted for gnuplot. */

/* gnuplot cannot measure text, so pictures are laid out for these sizes, in pixels. */
#define WS_CHAR_WIDTH 8
#define WS_LINE_HEIGHT 18

/* Text that needs more lines is cut, and ends in "...". */
#define WS_CAPTION_LINES 6

/* @width and @height are in pixels. Only the folding puts line feeds in @text. */
struct ws_caption {
	const char *text;
	int width;
	int height;
};

/* Fold @text, which may hold anything, to at most @width pixels. */
struct ws_caption ws_caption_fold(const struct ws_canvas *canvas, const char *text, int width);

/* Write it as a gnuplot string. Do not use it for a tic label, which gnuplot reads as a format. */
void ws_caption_quote(FILE *script, const struct ws_caption *caption);

/*
 * picture.c:
 * The frame that every kind of picture shares. Positions are in pixels, from the
 * top left corner of the body.
 *
 *   heading   what was run, where, and with which caveats
 *   legend
 *   body      one or more plots, which the kind draws
 */

#define WS_PICTURE_WIDTH 880
#define WS_PICTURE_MARGIN 16

/* The most tics on an axis of workers. */
#define WS_MAX_TICS 16

/* gnuplot's point type for a filled square. */
#define WS_POINT_SQUARE 5

struct ws_legend_entry {
	const char *text;
	const char *colour;
	int point;
};

/* The kind fills in all but the last member. @note and @legend may be NULL. */
struct ws_picture {
	const struct ws_canvas *canvas;
	const char *title;
	const char *note;
	const struct ws_legend_entry *legend;
	size_t nr_legend;
	int width;
	int body_height;

	int body_top;
};

struct ws_box {
	int left;
	int top;
	int width;
	int height;
};

/* Number keys from 0 in order of arrival. The object @numbers holds those seen so far. */
size_t ws_number_of(json_t *numbers, const char *key);

/* How many columns make a picture of @count cells of this size about square. */
size_t ws_grid_columns(size_t count, struct ws_box cell);

/* The style of a label that starts with @entry's point. */
const char *ws_legend_style(const struct ws_legend_entry *entry);

/* Start the script. The heading and the legend are drawn with the first plot. */
void ws_picture_begin(struct ws_picture *picture);

/* Give the next plot's axes this place. Their tics and names lie outside it. */
void ws_picture_place(const struct ws_picture *picture, struct ws_box box);

/* Draw @caption with the next plot, hanging from @y. @style is gnuplot's, such as "center". */
void ws_picture_label(const struct ws_picture *picture, const struct ws_caption *caption, int x,
		      int y, const char *style);

/* Call this after each plot, so that the next one does not draw its labels again. */
void ws_picture_next(const struct ws_picture *picture);

/* End the script, or refuse a picture that is too large to be rendered. */
int ws_picture_end(const struct ws_picture *picture);

/* The colour of a series. Neighbours differ, also to readers with colour blindness. */
const char *ws_series_colour(size_t index);

/*
 * Keep the allocated @label, followed by a tag such as "[throttled]" for @caveats. Those that hold
 * for every run of @set are left out, because the heading has them.
 */
const char *ws_keep_tagged(char *label, const struct ws_variants *set, u32 caveats);

/* The label of @variant, with the time of the run that is drawn, and then @remark. */
const char *ws_run_title(const struct ws_variants *set, const struct ws_variant *variant,
			 const char *remark);

/* curves.c: pictures of curves, in one panel or, if there are many, in several. */

/* The kind sets the first three members, adds the curves, and may give each a @remark. */
struct ws_curves {
	struct ws_picture picture; /* but for its size and legend */
	struct ws_box body;	   /* the size of what the kind draws for each panel */
	bool solid;		   /* use only points that cannot be taken for a ring */
	struct ws_curve {
		json_t *settings; /* those that set it apart */
		u32 caveats;
		const char *remark;
		const struct ws_variant *variant; /* for the kind's own use */
		struct ws_legend_entry entry;
		const char *title; /* of its panel */
		size_t panel;
	} * at;
	size_t count;
	size_t nr_panels;
	size_t columns;
	struct ws_box cell;
};

#define ws_for_each_curve(curve, curves)                                                         \
	for (struct ws_curve * (curve) = (curves)->at; (curve) < (curves)->at + (curves)->count; \
	     (curve)++)

/* A new object with @variant's value for each of @names that applies to it. */
json_t *ws_curve_settings(const struct ws_variant *variant, json_t *names);

/* Add @caveats to the curve that has @settings, which may be new, and return its index. */
size_t ws_curves_add(struct ws_curves *curves, json_t *settings, u32 caveats);

/* Share the curves out among panels, and start the script. */
void ws_curves_begin(struct ws_curves *curves);

/* Draw the title and the legend of @panel with the next plot, and return its body's place. */
struct ws_box ws_curves_panel(const struct ws_curves *curves, size_t panel);

void ws_curves_free(struct ws_curves *curves);

/* bars.c: pictures of horizontal bars of time. */

/*
 * The kind sets @picture but for its size, @longest_ns, and each bar's @ns and @colour, if any.
 * ws_bars_begin() frees the bars.
 */
struct ws_bars {
	struct ws_picture picture;
	double longest_ns;
	struct ws_box axes;
	size_t count;
	struct ws_bar {
		double ns[3];
		const char *colour;
		struct ws_caption name;
		struct ws_caption figures;
		int middle; /* pixels below the top of the axes */
	} * at;
};

/* Add a row, which is a title if @figures is NULL. With @apart, a gap comes before it. */
struct ws_bar *ws_bars_add(struct ws_bars *bars, const char *name, const char *figures, bool apart);

/*
 * Write all but the plot command. The data @block has each bar's middle, times and colour, and the
 * variable "half" is half its height. The x axis is called @axis, its unit, then @remark.
 */
void ws_bars_begin(struct ws_bars *bars, const char *block, const char *axis, const char *remark);

/*
 * panels.c:
 * Pictures with a panel for the median run of each variant, and its workers along the x axis.
 */

/* Past this many, panels are drawn small. */
#define WS_MAX_LARGE_PANELS 12

/*
 * @shows tells whether a run has what the kind @needs. @draw writes one plot, in
 * which each @bin neighbouring workers are drawn as one; the script's variable
 * "last" is the last worker. @binned tells the reader how they were combined.
 * @prepare writes what all panels share.
 */
struct ws_panels {
	struct ws_picture picture; /* its title, and its legend if it has one */
	const char *needs;
	const char *binned;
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
