// SPDX-License-Identifier: GPL-2.0
/* The steal matrix as a heat map: the tasks that each thief took from each victim. */
#include "view/plot/picture.h"

/* The most workers whose cells have room for a figure, if each has room for a tic. */
#define MAX_LABELLED 8

static bool has_matrix(const struct ws_record *record)
{
	return record->matrix_side > 1 && record->total.steal != WS_UNKNOWN;
}

/*
 * Return the mean over the thief-victim pairs in the cell that starts at @thief and
 * @victim, so that one scale serves cells of any size. A worker that took nothing from
 * itself does not count as a pair, or steals between neighbours would look rarer than they
 * are.
 */
static double cell_mean(const struct ws_record *record, u32 thief, u32 victim, u32 bin)
{
	const size_t side = record->matrix_side;
	double sum = 0, pairs = 0;

	for (size_t row = thief; row < thief + bin && row < side; row++) {
		for (size_t column = victim; column < victim + bin && column < side; column++) {
			const u64 tasks = ws_record_matrix(record)[row * side + column];

			sum += ws_real(tasks);
			pairs += row != column || tasks;
		}
	}
	return sum / fmax(pairs, 1);
}

static double fullest_cell(const struct ws_record *record, u32 bin)
{
	double most = 0;

	for (u32 thief = 0; thief < record->matrix_side; thief += bin)
		for (u32 victim = 0; victim < record->matrix_side; victim += bin)
			most = fmax(most, cell_mean(record, thief, victim, bin));
	return most;
}

/* With one scale, a colour means the same in every panel. But most of a large sweep is white. */
static bool shares_scale(const struct ws_variants *set)
{
	return set->count <= WS_MAX_LARGE_PANELS;
}

static void prepare(const struct ws_canvas *canvas, u32 max_bins)
{
	double most = 0;

	ws_for_each_variant(variant, canvas->set) {
		const struct ws_record *record = ws_variant_run(variant)->record;

		most = fmax(most, fullest_cell(record, ws_panel_bin(record, max_bins)));
	}
	fprintf(canvas->out, "shared = %.10g\n", shares_scale(canvas->set) ? most : 0);
	fputs("set xlabel 'victim'\nset ylabel 'thief'\nset border 15\n"
	      "set format cb '%.4g'\n"
	      "set palette defined (0 '#ffffff', 1 '#56b4e9', 2 '#004a75')\n"
	      "count(n) = n < 1000 ? sprintf('%d', n) : gprintf('%.1s%c', n)\n"
	      "ink(n) = n > 0.6 * most ? 0xffffff : 0\n"
	      "middle(cell) = cell * bin + (bin - 1) / 2.0\n",
	      canvas->out);
}

static void draw(FILE *script, const struct ws_outcome *run, u32 bin)
{
	const u32 side = run->record->matrix_side;

	fputs("$steals << END\n", script);
	for (u32 thief = 0; thief < side; thief += bin)
		for (u32 victim = 0; victim < side; victim += bin)
			fprintf(script, "%.10g%c", cell_mean(run->record, thief, victim, bin),
				victim + bin < side ? ' ' : '\n');
	fprintf(script, "END\nbin = %u\n", bin);
	fprintf(script, "most = shared > 0 ? shared : %.10g\n",
		fullest_cell(run->record, bin) ?: 1);
	fputs("set cbrange [0:most]\nset ytics step\nset yrange [last + 0.5:-0.5]\n"
	      "plot $steals matrix using (middle($1)):(middle($2)):3 with image pixels",
	      script);
	if (side <= MAX_LABELLED)
		fputs(", \\\n  $steals matrix using 1:2:(step == 1 ? count($3) : ''):(ink($3)) \\\n"
		      "  with labels tc rgb variable",
		      script);
	fputc('\n', script);
}

int ws_plot_steals(const struct ws_canvas *canvas)
{
	const struct ws_panels panels = {
		.picture.title = shares_scale(canvas->set) ?
					 "Tasks stolen" :
					 "Tasks stolen, each panel on its own scale",
		.needs = "a run on two or more workers, with counters=on, not a workqueue's",
		.binned = "Where workers are binned, a cell is the mean of its thief-victim pairs.",
		.square = true,
		.shows = has_matrix,
		.prepare = prepare,
		.draw = draw,
	};

	return ws_draw_panels(canvas, &panels);
}
