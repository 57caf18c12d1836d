/* SPDX-License-Identifier: GPL-2.0 */
/* Saving a picture of a result, by running gnuplot on its script. */
#ifndef WS_RENDER_H
#define WS_RENDER_H

#include "result/result.h"

struct ws_analysis_view;
struct ws_picture_type;

struct ws_plot_request {
	const char *path;
	const struct ws_picture_type *type;
	const char *kind;			 /* NULL chooses one that suits the result */
	const struct ws_analysis_view *analysis; /* if not NULL, draw this, and give no result */
};

/* The type of file that @path's suffix asks for, or NULL if we cannot write that type. */
const struct ws_picture_type *ws_picture_type_of(const char *path);

int ws_save_picture(const struct ws_plot_request *request, const struct ws_result *result);

#endif
