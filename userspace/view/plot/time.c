// SPDX-License-Identifier: GPL-2.0
/* Where each worker's time went, as a stack of bands that add up to the run. */
#include "view/plot/picture.h"

enum band {
	RUNNING,
	LOCKED_OUT,
	HIDDEN,
	SEARCHING,
	IDLE,
	BLOCKED,
	PREEMPTED,
	NR_BANDS
};

static const struct ws_legend_entry bands[NR_BANDS] = {
	[RUNNING] = { "running tasks", "#0072b2", WS_POINT_SQUARE },
	[LOCKED_OUT] = { "waiting for a lock", "#009e73", WS_POINT_SQUARE },
	[HIDDEN] = { "idle, work hidden", "#d55e00", WS_POINT_SQUARE },
	[SEARCHING] = { "searching", "#e69f00", WS_POINT_SQUARE },
	[IDLE] = { "idle", "#cccccc", WS_POINT_SQUARE },
	[BLOCKED] = { "gave up the CPU", "#cc79a7", WS_POINT_SQUARE },
	[PREEMPTED] = { "preempted", "#333333", WS_POINT_SQUARE },
};

static bool has_times(const struct ws_record *record)
{
	return ws_real(record->total.exec_ns) > 0;
}

/*
 * A worker's clock runs on while it is preempted. The counters do not say what it
 * was doing then, so running and searching lose that time in proportion. Time with
 * hidden work is likewise part of both searching and idling.
 */
static void add_worker(double ns[NR_BANDS], const struct ws_counters *worker)
{
	const double exec = ws_real(worker->exec_ns), search = ws_real(worker->search_ns);
	const double idle = ws_real(worker->idle_ns);
	const double preempted = fmax(ws_busy_beyond_cpu_ns(worker), 0);
	const double on_cpu = preempted ? 1 - preempted / (exec + search) : 1;
	const double hidden = fmin(fmax(ws_real(worker->hidden_idle_ns), 0), search + idle);
	const double hidden_share = hidden ? hidden / (search + idle) : 0;

	ns[RUNNING] += exec * on_cpu;
	ns[HIDDEN] += (search * on_cpu + idle) * hidden_share;
	ns[SEARCHING] += search * on_cpu * (1 - hidden_share);
	ns[IDLE] += idle * (1 - hidden_share);
	ns[LOCKED_OUT] += ws_lock_wait_ns(worker);
	ns[BLOCKED] += ws_real(worker->block_ns) - ws_lock_wait_ns(worker);
	ns[PREEMPTED] += preempted;
}

/* A line of the data: the middle of the bar, and then the top of each band, in per cent. */
static void print_bar(FILE *script, const struct ws_record *record, u32 first, u32 bin)
{
	double ns[NR_BANDS] = { 0 }, all = 0, top = 0;

	for (u32 i = first; i < first + bin && i < record->nr_workers; i++)
		add_worker(ns, &record->rows[i].counters);
	for (enum band band = 0; band < NR_BANDS; band++)
		all += ns[band];
	fprintf(script, "%g", first + (bin - 1) / 2.0);
	for (enum band band = 0; band < NR_BANDS; band++) {
		top += all > 0 ? 100 * ns[band] / all : 0;
		fprintf(script, " %.3f", top);
	}
	fputc('\n', script);
}

static void prepare(const struct ws_canvas *canvas, u32 max_bins)
{
	fputs("set xlabel 'worker'\nset ylabel 'share of the run'\nset format y '%g%%'\n"
	      "set yrange [0:100]\nset style fill solid noborder\n",
	      canvas->out);
}

/* Every band is drawn from zero, over the one above it. */
static void draw(FILE *script, const struct ws_outcome *run, u32 bin)
{
	fputs("$time << END\n", script);
	for (u32 first = 0; first < run->record->nr_workers; first += bin)
		print_bar(script, run->record, first, bin);
	fprintf(script, "END\nset boxwidth %g absolute\nplot", 0.85 * bin);
	for (int band = NR_BANDS; band--;)
		fprintf(script, " $time using 1:%d with boxes lc '%s'%s", band + 2,
			bands[band].colour, band ? ", \\\n " : "\n");
}

int ws_plot_time(const struct ws_canvas *canvas)
{
	static const struct ws_panels panels = {
		.picture.title = "Where each worker's time went",
		.needs = "a run with counters=on, which is not a workqueue's",
		.binned = "Where workers are binned, a bar is the mean of its workers.",
		.picture.legend = bands,
		.picture.nr_legend = NR_BANDS,
		.shows = has_times,
		.prepare = prepare,
		.draw = draw,
	};

	return ws_draw_panels(canvas, &panels);
}
