/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The frame that every kind of picture shares. Positions are in pixels, from the
 * top left corner of the body.
 *
 *   heading   what was run, where, and with which caveats
 *   legend
 *   body      one or more plots, which the kind draws
 */
#ifndef WS_PICTURE_H
#define WS_PICTURE_H

#include "view/number.h"
#include "view/plot/caption.h"

#define WS_PICTURE_WIDTH 880
#define WS_PICTURE_MARGIN 16

/* The most tics on an axis of workers. */
#define WS_MAX_TICS 16

/* The most curves that a reader can tell apart, and the most points on all of them. */
#define WS_MAX_CURVES 14
#define WS_MAX_POINTS 2048

/* gnuplot's point type for a filled square. */
#define WS_POINT_SQUARE 5

struct ws_legend_entry {
	const char *text;
	const char *colour;
	int point;
};

/* The kind fills in all but the last two members. @note and @legend may be NULL. */
struct ws_picture {
	const struct ws_canvas *canvas;
	const char *title;
	const char *note;
	const struct ws_legend_entry *legend;
	size_t nr_legend;
	int width;
	int body_height;

	int body_top;
	int height;
};

struct ws_box {
	int left;
	int top;
	int width;
	int height;
};

/* Refuse to draw a @count of @what that is more than @most. */
int __must_check ws_picture_limit(size_t count, size_t most, const char *what);

/* Start the script. The heading and the legend are drawn with the first plot. */
void ws_picture_begin(struct ws_picture *picture);

/* Give the next plot's axes this place. Their tics and names lie outside it. */
void ws_picture_place(const struct ws_picture *picture, struct ws_box box);

/* Draw @caption with the next plot, hanging from @y. @style is gnuplot's, such as "center". */
void ws_picture_label(const struct ws_picture *picture, const struct ws_caption *caption, int x,
		      int y, const char *style);

/* Call this after each plot, so that the next one does not draw its labels again. */
void ws_picture_next(const struct ws_picture *picture);

int ws_picture_end(const struct ws_picture *picture);

/*
 * Set up the axes for horizontal bars of time, with y in pixels down to @height. The x axis
 * is called @name, its unit, then @remark. Return that unit, which is the largest that
 * @longest_ns reaches.
 */
double ws_print_time_axis(FILE *script, double longest_ns, int height, const char *name,
			  const char *remark);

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

#endif
