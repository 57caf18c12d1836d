// SPDX-License-Identifier: GPL-2.0
/*
 * Sharing curves out among panels, when there are more than a reader can tell apart. One setting,
 * if possible the design, then picks a curve's colour, and the others pick its panel.
 */
#include "view/plot/picture.h"
#include "util/json.h"

/* The most curves in a panel, and how many it gets if no setting divides them up. */
#define MAX_CURVES 14
#define CURVES_IN_ORDER 10

/* In pixels. */
#define LEGEND_WIDTH 400
#define LEGEND_GAP 40

/* NAME=VALUE for the curve's setting @name, or with @others, for all but that. */
static const char *describe(const struct ws_curve *curve, const char *name, bool others)
{
	char *text = NULL;

	ws_for_each_key(key, curve->settings)
		if (!strcmp(key, name) != others)
			ws_append(&text, " ", "%s=%s", key, ws_json_string(curve->settings, key));
	return ws_keep(text) ?: "";
}

json_t *ws_curve_settings(const struct ws_variant *variant, json_t *names)
{
	json_t *settings = ws_need(json_object());

	ws_for_each_key(name, names)
		if (ws_variant_get(variant, name))
			json_object_set(settings, name, json_object_get(variant->settings, name));
	return settings;
}

size_t ws_curves_add(struct ws_curves *curves, json_t *settings, u32 caveats)
{
	size_t i = 0;

	while (i < curves->count && !json_equal(curves->at[i].settings, settings))
		i++;
	if (i == curves->count) {
		ws_grow(curves->at, curves->count);
		curves->at[curves->count++] = (struct ws_curve){ json_incref(settings) };
	}
	curves->at[i].caveats |= caveats;
	return i;
}

void ws_curves_free(struct ws_curves *curves)
{
	ws_for_each_curve(curve, curves)
		json_decref(curve->settings);
	free(curves->at);
}

/* The setting that picks the colour: deque, or else the one that fills a panel best, or NULL. */
static const char *choose_setting(const struct ws_curves *curves)
{
	const char *best = NULL;
	size_t most = 1;

	ws_for_each_key(name, curves->at->settings) {
		json_auto_t *values = ws_need(json_object());
		size_t count;

		ws_for_each_curve(curve, curves)
			ws_number_of(values, describe(curve, name, false));
		count = json_object_size(values);
		if (count > 1 && count <= MAX_CURVES && !strcmp(name, "deque"))
			return name;
		if (count > most && count <= MAX_CURVES) {
			best = name;
			most = count;
		}
	}
	return best;
}

/* Give each curve its panel and its entry in the legend. */
static void share_out(struct ws_curves *curves)
{
	const size_t each = curves->count > MAX_CURVES ? CURVES_IN_ORDER : MAX_CURVES;
	const char *name = curves->count > MAX_CURVES ? choose_setting(curves) : NULL;
	json_auto_t *panels = ws_need(json_object());
	json_auto_t *styles = ws_need(json_object());

	ws_for_each_curve(curve, curves) {
		const size_t i = curve - curves->at;
		char *text = ws_sprintf("%s", describe(curve, name ?: "", !name));
		const size_t style = name ? ws_number_of(styles, text) : i % each;

		curve->title = name ? describe(curve, name, true) : "";
		curve->panel = name ? ws_number_of(panels, curve->title) : i / each;
		curves->nr_panels = max_t(size_t, curves->nr_panels, curve->panel + 1);
		if (curve->remark)
			ws_append(&text, " ", "%s", curve->remark);
		curve->entry = (struct ws_legend_entry){
			ws_keep_tagged(text, curves->picture.canvas->set, curve->caveats),
			ws_series_colour(style),
			WS_POINT_SQUARE + (int)(curves->solid ? 2 * (style % 5) : style % 9),
		};
	}
}

static struct ws_caption fold_entry(const struct ws_curves *curves, const struct ws_curve *curve)
{
	return ws_caption_fold(curves->picture.canvas, curve->entry.text, LEGEND_WIDTH);
}

static struct ws_caption fold_title(const struct ws_curves *curves, const struct ws_curve *curve)
{
	return ws_caption_fold(curves->picture.canvas, curve->title, curves->body.width);
}

/* A cell holds a title, and below it the panel's body with its legend on the right. */
static void size_cells(struct ws_curves *curves)
{
	int *heights __free(free) = ws_need(calloc(curves->nr_panels, sizeof(*heights)));
	struct ws_box *cell = &curves->cell;

	ws_for_each_curve(curve, curves) {
		const struct ws_caption entry = fold_entry(curves, curve);

		heights[curve->panel] += entry.height;
		cell->width = max_t(int, cell->width, entry.width + LEGEND_GAP);
		cell->height = max_t(int, cell->height, heights[curve->panel] + 2 * WS_LINE_HEIGHT);
		curves->body.top = max_t(int, curves->body.top, fold_title(curves, curve).height);
	}
	cell->width += curves->body.width;
	cell->height = curves->body.top + max_t(int, cell->height, curves->body.height);
}

void ws_curves_begin(struct ws_curves *curves)
{
	struct ws_legend_entry legend[MAX_CURVES];
	struct ws_picture picture = curves->picture;

	share_out(curves);
	curves->cell = curves->body;
	if (curves->nr_panels > 1) {
		curves->cell = (struct ws_box){};
		size_cells(curves);
	}
	for (; curves->nr_panels == 1 && picture.nr_legend < curves->count; picture.nr_legend++)
		legend[picture.nr_legend] = curves->at[picture.nr_legend].entry;
	picture.legend = legend;
	curves->columns = ws_grid_columns(curves->nr_panels, curves->cell);
	picture.width = (int)curves->columns * curves->cell.width;
	picture.body_height = (int)DIV_ROUND_UP(curves->nr_panels, curves->columns) *
			      curves->cell.height;
	ws_picture_begin(&picture);
	picture.legend = NULL;
	curves->picture = picture;
}

struct ws_box ws_curves_panel(const struct ws_curves *curves, size_t panel)
{
	struct ws_box body = curves->body;
	int y;

	body.left += (int)(panel % curves->columns) * curves->cell.width;
	body.top += (int)(panel / curves->columns) * curves->cell.height;
	y = body.top + WS_LINE_HEIGHT;
	ws_for_each_curve(curve, curves) {
		struct ws_caption caption;

		if (curves->nr_panels == 1 || curve->panel != panel)
			continue;
		if (y == body.top + WS_LINE_HEIGHT) {
			caption = fold_title(curves, curve);
			ws_picture_label(&curves->picture, &caption, body.left + body.width / 2,
					 body.top - caption.height, "center");
		}
		caption = fold_entry(curves, curve);
		ws_picture_label(&curves->picture, &caption, body.left + body.width, y,
				 ws_legend_style(&curve->entry));
		y += caption.height;
	}
	return body;
}
