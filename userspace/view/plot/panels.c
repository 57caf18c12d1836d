// SPDX-License-Identifier: GPL-2.0
/* Laying out a panel for each variant, and bounding how much each one draws. */
#include "view/plot/picture.h"

/* The most bars, or cells along a side, in up to two panels. Smaller panels have fewer. */
#define MAX_BINS 64

/* A picture grows downwards past this many panels in a row, which is one for each design. */
#define MAX_COLUMNS 10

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
	bool small;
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

/* If the panels of one value of an axis, such as a design, fit a row well, give them one each. */
static size_t count_columns(const struct ws_variants *set, const struct ws_panels *panels,
			    size_t count)
{
	const size_t square = min_t(size_t, ceil(sqrt(count)), MAX_COLUMNS);
	size_t columns = 0;

	if (count <= WS_MAX_LARGE_PANELS)
		return count == 1 ? 1 : count == 2 || count == 4 ? 2 : 3;
	ws_for_each_key(axis, set->axes) {
		const char *first = NULL;
		size_t length = 0;

		ws_for_each_variant(variant, set) {
			const char *value = ws_variant_get(variant, axis) ?: "";

			if (!panels->shows(ws_variant_run(variant)->record))
				continue;
			first = first ?: value;
			if (strcmp(first, value) != 0)
				break;
			length++;
		}
		if (2 * length >= square && length <= min_t(size_t, 2 * square, MAX_COLUMNS))
			columns = max_t(size_t, columns, length);
	}
	return columns ?: square;
}

static struct grid make_grid(size_t count, size_t columns, bool square)
{
	struct grid grid = { .columns = columns, .small = count > WS_MAX_LARGE_PANELS };

	grid.width = count == 1 ? WS_PICTURE_WIDTH : grid.small ? 380 : 540;
	grid.axes.height = count == 1 ? 480 : grid.small ? 160 : 320;
	grid.axes.width = square ? grid.axes.height : grid.width - LEFT - RIGHT;
	grid.axes.left = square ? (grid.width + LEFT - COLOUR_SCALE - grid.axes.width) / 2 : LEFT;
	return grid;
}

/* A power of two, since numbers of workers and of cores in a cache usually are. */
static u32 tic_step(u32 workers, bool small)
{
	const u32 most = small ? WS_MAX_TICS / 4 : workers > 64 ? WS_MAX_TICS / 2 : WS_MAX_TICS;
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
		tic_step(workers, grid->small));
}

int ws_draw_panels(const struct ws_canvas *canvas, const struct ws_panels *panels)
{
	struct ws_picture picture = panels->picture;
	struct panel *at __free(free) = ws_need(calloc(canvas->set->count, sizeof(*at)));
	size_t count = 0;
	struct grid grid;
	u32 max_bins;

	ws_for_each_variant(variant, canvas->set)
		count += panels->shows(ws_variant_run(variant)->record);
	if (!count)
		return ws_complain(WS_EXIT_USAGE, "nothing to draw: it needs %s", panels->needs);

	grid = make_grid(count, count_columns(canvas->set, panels, count), panels->square);
	max_bins = count <= 2 ? MAX_BINS : MAX_BINS / (grid.small ? 4 : 2);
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
