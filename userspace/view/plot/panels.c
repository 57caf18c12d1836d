// SPDX-License-Identifier: GPL-2.0
/* Laying out a panel for each variant, and bounding how much each one draws. */
#include "view/plot/picture.h"

#define MAX_PANELS 12

/* The most bars, or cells along a side, in up to two panels. More panels have half as many. */
#define MAX_BINS 64

/* The margins round a panel's axes, in pixels. */
#define LEFT 104
#define BELOW 68
#define RIGHT 24
#define COLOUR_SCALE 110

struct panel {
	const struct ws_outcome *run;
	struct ws_caption title;
	u32 bin;
};

/* Every cell is @width by @height. Its axes lie at @axes, below the tallest title. */
struct grid {
	size_t columns;
	int width;
	int height;
	struct ws_box axes;
};

static struct panel make_panel(const struct ws_canvas *canvas, const struct ws_variant *variant,
			       u32 max_bins, int width)
{
	const struct ws_outcome *run = ws_variant_run(variant);
	const u32 bin = ws_panel_bin(run->record, max_bins);
	const char *title = ws_run_title(canvas->set, variant,
					 bin > 1 ? ws_phrase(", bins of %u workers", bin) : "");

	return (struct panel){ run, ws_caption_fold(canvas, title, width), bin };
}

static struct grid make_grid(size_t count, bool square)
{
	struct grid grid = { .columns = count == 1 ? 1 : count == 2 || count == 4 ? 2 : 3 };

	grid.width = count == 1 ? WS_PICTURE_WIDTH : 540;
	grid.axes.height = count == 1 ? 480 : 320;
	grid.axes.width = square ? grid.axes.height : grid.width - LEFT - RIGHT;
	grid.axes.left = square ? (grid.width + LEFT - COLOUR_SCALE - grid.axes.width) / 2 : LEFT;
	return grid;
}

/* A power of two, since numbers of workers and of cores in a cache usually are. */
static u32 tic_step(u32 workers)
{
	const u32 most = workers > 64 ? WS_MAX_TICS / 2 : WS_MAX_TICS;
	u32 step = 1;

	while (step * most < workers)
		step *= 2;
	return step;
}

static void place_panel(const struct ws_picture *picture, const struct grid *grid,
			const struct panel *panel, size_t index)
{
	const u32 workers = panel->run->record->nr_workers;
	struct ws_box axes = grid->axes;

	axes.left += (int)(index % grid->columns) * grid->width;
	axes.top += (int)(index / grid->columns) * grid->height;
	ws_picture_place(picture, axes);
	ws_picture_label(picture, &panel->title, axes.left + axes.width / 2,
			 axes.top - panel->title.height - WS_LINE_HEIGHT / 2, "center");
	fprintf(picture->canvas->out,
		"last = %u\nstep = %u\nset xrange [-0.5:last + 0.5]\nset xtics step\n", workers - 1,
		tic_step(workers));
}

int ws_draw_panels(const struct ws_canvas *canvas, const struct ws_panels *panels)
{
	struct ws_picture picture = panels->picture;
	struct panel at[MAX_PANELS];
	size_t count = 0;
	struct grid grid;
	u32 max_bins;

	ws_for_each_variant(variant, canvas->set)
		count += panels->shows(ws_variant_run(variant)->record);
	if (!count)
		return ws_complain(WS_EXIT_USAGE, "nothing to draw: it needs %s", panels->needs);
	if (ws_picture_limit(count, MAX_PANELS, "variants"))
		return WS_EXIT_USAGE;

	grid = make_grid(count, panels->square);
	max_bins = count <= 2 ? MAX_BINS : MAX_BINS / 2;
	count = 0;
	ws_for_each_variant(variant, canvas->set) {
		if (!panels->shows(ws_variant_run(variant)->record)) {
			picture.note = picture.note ?: "Some variants lack these figures.";
			continue;
		}
		at[count] = make_panel(canvas, variant, max_bins, grid.width - LEFT);
		grid.axes.top = max_t(int, grid.axes.top, at[count].title.height + WS_LINE_HEIGHT);
		if (at[count++].bin > 1)
			picture.note = panels->binned;
	}
	grid.height = grid.axes.top + grid.axes.height + BELOW;
	picture.canvas = canvas;
	picture.width = (int)grid.columns * grid.width;
	picture.body_height = (int)DIV_ROUND_UP(count, grid.columns) * grid.height;

	ws_picture_begin(&picture);
	panels->prepare(canvas, max_bins);
	for (size_t i = 0; i < count; i++) {
		place_panel(&picture, &grid, &at[i], i);
		panels->draw(canvas->out, at[i].run, at[i].bin);
		ws_picture_next(&picture);
	}
	return ws_picture_end(&picture);
}
