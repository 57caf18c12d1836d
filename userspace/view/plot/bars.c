// SPDX-License-Identifier: GPL-2.0
/* Pictures of horizontal bars of time. A row holds a name, its bar, and then its figures. */
#include "view/plot/picture.h"

/* In pixels. */
#define NAME_WIDTH 480
#define AXIS_WIDTH 560
#define FIGURES_WIDTH 280
#define BAR_HEIGHT 16
#define ROW_GAP 6
#define GROUP_GAP 14
#define BELOW 68

struct ws_bar *ws_bars_add(struct ws_bars *bars, const char *name, const char *figures, bool apart)
{
	const struct ws_canvas *canvas = bars->picture.canvas;
	const int width = figures ? NAME_WIDTH : AXIS_WIDTH + FIGURES_WIDTH;
	struct ws_bar *bar;
	int height;

	ws_grow(bars->at, bars->count);
	bar = &bars->at[bars->count++];
	*bar = (struct ws_bar){ .name = ws_caption_fold(canvas, name, width) };
	if (figures) {
		bar->figures = ws_caption_fold(canvas, figures, FIGURES_WIDTH);
		bars->axes.left = max_t(int, bars->axes.left, bar->name.width);
	}
	height = max_t(int, bar->name.height, bar->figures.height) + ROW_GAP;
	bars->axes.height += bar == bars->at ? ROW_GAP : apart ? GROUP_GAP : 0;
	bar->middle = bars->axes.height + height / 2;
	bars->axes.height += height;
	return bar;
}

static void label(const struct ws_bars *bars, const struct ws_bar *bar)
{
	const int left = bars->axes.left, top = bar->middle - bar->name.height / 2;

	if (!bar->figures.text) {
		ws_picture_label(&bars->picture, &bar->name, left + WS_PICTURE_MARGIN / 2, top,
				 "left");
		return;
	}
	ws_picture_label(&bars->picture, &bar->name, left - WS_PICTURE_MARGIN / 2, top, "right");
	ws_picture_label(&bars->picture, &bar->figures, left + AXIS_WIDTH + WS_PICTURE_MARGIN,
			 bar->middle - bar->figures.height / 2, "left");
}

void ws_bars_begin(struct ws_bars *bars, const char *block, const char *axis, const char *remark)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	FILE *script = bars->picture.canvas->out;
	double unit_ns = 1;
	size_t unit = 0;

	bars->axes = (struct ws_box){ bars->axes.left + 2 * WS_PICTURE_MARGIN, 0, AXIS_WIDTH,
				      bars->axes.height + ROW_GAP };
	bars->picture.width = bars->axes.left + AXIS_WIDTH + FIGURES_WIDTH + WS_PICTURE_MARGIN;
	bars->picture.body_height = bars->axes.height + BELOW;
	ws_picture_begin(&bars->picture);
	ws_picture_place(&bars->picture, bars->axes);
	for (size_t i = 0; i < bars->count; i++)
		label(bars, &bars->at[i]);

	for (; unit + 1 < ARRAY_SIZE(units) && bars->longest_ns >= 1000 * unit_ns; unit++)
		unit_ns *= 1000;
	fprintf(script, "set xlabel '%s (%s)%s'\n", axis, units[unit], remark);
	fprintf(script, "set xrange [0:%g]\nset yrange [%d:0]\n",
		1.02 * fmax(bars->longest_ns, 1) / unit_ns, bars->axes.height);
	fputs("unset ytics\nset grid xtics lt 1 lc '#e4e4e4'\nset style fill solid noborder\n",
	      script);
	fprintf(script, "%s << END\n", block);
	for (const struct ws_bar *bar = bars->at; bar < bars->at + bars->count; bar++)
		if (bar->figures.text)
			fprintf(script, "%d %g %g %g%s\n", bar->middle, bar->ns[0] / unit_ns,
				bar->ns[1] / unit_ns, bar->ns[2] / unit_ns,
				bar->colour ? ws_phrase(" 0x%s", bar->colour + 1) : "");
	fprintf(script, "END\nhalf = %d\n", BAR_HEIGHT / 2);
	free(bars->at);
}
