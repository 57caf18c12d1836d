/* SPDX-License-Identifier: GPL-2.0 */
/* Text for a picture: made visible, folded to a width, and quoted for gnuplot. */
#ifndef WS_CAPTION_H
#define WS_CAPTION_H

#include "view/plot/plot.h"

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

#endif
