// SPDX-License-Identifier: GPL-2.0
/* Pictures of a result, as gnuplot scripts: speed-up, each worker's time, and steals. */
#include <stdlib.h>

#include "evidence/plot.h"
#include "evidence/report.h"
#include "util/json.h"
#include "util/words.h"

#define MAX_PANELS 12
#define MAX_CURVES 14
#define MAX_TICKS 16
#define MAX_LABELLED 8

/* Okabe and Ito's colours, which readers with colour blindness can tell apart. */
static const char *const colours[] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7",
				       "#e69f00", "#56b4e9", "#000000" };

/* Spelt in octal, nothing in a user's text can end the string, run a command or name a macro. */
static void quote(FILE *script, const char *text)
{
	for (; *text; text++) {
		u8 byte = iscntrl((u8)*text) || *text == '\\' ? '?' : *text;

		if (isalnum(byte) || strchr(" =:,.-()/", byte))
			fputc(byte, script);
		else
			fprintf(script, "\\%03o", byte);
	}
}

/* A picture travels without its file, so its heading says what was run and where. */
static void begin(const struct ws_canvas *canvas, const char *what, size_t columns, size_t rows,
		  int width, int height)
{
	static const char *const named[] = { "workload", "deque" };
	const struct ws_variants *set = canvas->set;
	FILE *script = canvas->out;

	fprintf(script, "set encoding utf8\nset terminal %s noenhanced size %zu,%zu\n",
		canvas->terminal, max_t(size_t, columns * width, 800), rows * height + 60);
	fputs("set border 3 lc '#666666'\nset tics nomirror out\n", script);
	fprintf(script, "set multiplot layout %zu,%zu title \"%s", rows, columns, what);
	for (size_t i = 0; i < ARRAY_SIZE(named); i++) {
		if (!ws_json_string(set->common, named[i]))
			continue;
		fprintf(script, ", %s=", named[i]);
		quote(script, ws_json_string(set->common, named[i]));
	}
	fputs("\\n", script);
	quote(script, ws_json_string(set->result->machine, "cpu") ?: "unknown CPU");
	fputs(", ", script);
	quote(script, ws_json_string(set->common, "backend") ?: "mixed");
	fprintf(script, " backend%s\"\n", ws_result_emulated(set->result) ? ", EMULATED CPU" : "");
}

static int end(const struct ws_canvas *canvas)
{
	fputs("unset multiplot\n", canvas->out);
	return WS_EXIT_OK;
}

static u32 workers_of(const struct ws_variant *variant)
{
	return variant->runs[0]->record->nr_workers;
}

static bool has_speed_up(const struct ws_variant *variant)
{
	return isfinite(ws_variant_speed_up(variant).median);
}

bool ws_can_plot_speed_up(const struct ws_variants *set)
{
	ws_for_each_variant(variant, set)
		if (variant->alone != variant && has_speed_up(variant))
			return true;
	return false;
}

static bool starts_curve(const struct ws_variant *variant)
{
	return variant->alone == variant && has_speed_up(variant);
}

static void print_curve(FILE *script, const struct ws_variants *set, const struct ws_variant *alone)
{
	fprintf(script, "$curve%td << END\n", alone - set->at);
	for (u32 workers = 1; workers <= WS_MAX_WORKERS; workers++) {
		ws_for_each_variant(variant, set) {
			struct ws_estimate gain;

			if (variant->alone != alone || workers_of(variant) != workers ||
			    !has_speed_up(variant))
				continue;
			gain = ws_variant_speed_up(variant);
			fprintf(script, "%u %g %g %g\n", workers, gain.median,
				isfinite(gain.low) ? gain.low : gain.median,
				isfinite(gain.high) ? gain.high : gain.median);
		}
	}
	fputs("END\n", script);
}

/* A slow design scales best, so the key gives the time that each curve is relative to. */
static void draw_curve(FILE *script, const struct ws_variants *set, const struct ws_variant *alone,
		       size_t index)
{
	json_t *names = ws_need(json_copy(set->axes));
	char *label;

	json_object_del(names, "workers");
	if (!json_object_get(set->axes, "workers"))
		json_object_del(names, "cpus");
	label = ws_variant_label(alone, names);
	ws_append(&label, " ", "(%s on one)", ws_format_time(ws_median(alone->times)).text);
	fprintf(script, ", \\\n  $curve%td using ($1 + shift(%zu)):2:3:4", alone - set->at, index);
	fprintf(script, " with yerrorlines lw 2 pt %zu lc '%s' title \"", 5 + index % 9,
		colours[index % ARRAY_SIZE(colours)]);
	quote(script, label);
	fputc('"', script);
	free(label);
	json_decref(names);
}

int ws_plot_speed_up(const struct ws_canvas *canvas)
{
	const struct ws_variants *set = canvas->set;
	FILE *script = canvas->out;
	size_t curves = 0;
	u32 most = 1, cpus = 1;

	if (!ws_can_plot_speed_up(set))
		return ws_complain(WS_EXIT_USAGE,
				   "a speed-up needs good runs of -L workers=1,2 or the like");
	ws_for_each_variant(variant, set) {
		curves += starts_curve(variant);
		most = max_t(u32, most, workers_of(variant));
		cpus = max_t(u32, cpus, ws_outcome_cpus(variant->runs[0]));
	}
	if (curves > MAX_CURVES)
		return ws_complain(WS_EXIT_USAGE, "%zu curves: choose at most %d with --where",
				   curves, MAX_CURVES);

	begin(canvas, "Speed-up", 1, 1, 800, 460 + 20 * curves);
	ws_for_each_variant(variant, set)
		if (starts_curve(variant))
			print_curve(script, set, variant);
	fputs("set xlabel 'workers'\nset ylabel 'speed-up: median and 95% interval'\n", script);
	fputs("set key below vertical maxcols 1 Left reverse height 1\n"
	      "set grid ytics lt 1 lc '#e4e4e4'\n",
	      script);
	fprintf(script, "set xrange [%g:%g]\nset yrange [0:*]\nset xtics %u\n",
		1 - (most - 1) / 16.0, most + (most - 1) / 16.0, DIV_ROUND_UP(most, MAX_TICKS));
	/* Side by side, the intervals do not cover each other. */
	fprintf(script, "shift(curve) = (curve - %g) * %g\n", (curves - 1) / 2.0,
		(most - 1) / 150.0);
	fputs("plot ", script);
	if (cpus < most)
		fprintf(script, "(x < %u ? x : %u) title 'ideal on %u CPU%s'", cpus, cpus, cpus,
			cpus == 1 ? "" : "s");
	else
		fputs("x title 'ideal'", script);
	fputs(" with lines dt 2 lc '#999999'", script);
	curves = 0;
	ws_for_each_variant(variant, set)
		if (starts_curve(variant))
			draw_curve(script, set, variant, curves++);
	fputc('\n', script);
	return end(canvas);
}

/* A picture with a panel for the median run of each variant that @shows accepts. */
struct panels {
	const char *title;
	const char *needs;
	bool (*shows)(const struct ws_record *record);
	void (*draw)(FILE *script, const struct ws_record *record);
};

/* A stopped run has no median, and its picture may be just what explains it. */
static const struct ws_outcome *pictured(const struct ws_variant *variant)
{
	return variant->typical ?: variant->runs[0];
}

static void title_panel(FILE *script, const struct ws_variants *set,
			const struct ws_variant *variant)
{
	const struct ws_record *record = pictured(variant)->record;
	char *label = ws_variant_label(variant, set->axes), *rest = label, *word;
	size_t length = 0;

	ws_append(&label, " ", "(%s%s%s)", ws_format_time(ws_real(record->elapsed_ns)).text,
		  variant->typical ? "" : ", ",
		  variant->typical ? "" : ws_verdict_name(record->verdict));
	fputs("set title \"", script);
	for (rest = label; (word = strsep(&rest, " "));) {
		bool fold = length && length + strlen(word) > 44 && strpbrk(word, "=(");

		fputs(fold ? "\\n" : length ? " " : "", script);
		length = (fold ? 0 : length) + strlen(word) + 1;
		quote(script, word);
	}
	fputs("\"\n", script);
	free(label);
}

static int draw_panels(const struct ws_canvas *canvas, const struct panels *panels)
{
	const struct ws_variants *set = canvas->set;
	size_t count = 0, columns;

	ws_for_each_variant(variant, set)
		count += panels->shows(pictured(variant)->record);
	if (!count)
		return ws_complain(WS_EXIT_USAGE, "nothing to draw: it needs %s", panels->needs);
	if (count > MAX_PANELS)
		return ws_complain(WS_EXIT_USAGE, "%zu variants: choose at most %d with --where",
				   count, MAX_PANELS);

	columns = count == 1 ? 1 : count == 2 || count == 4 ? 2 : 3;
	begin(canvas, panels->title, columns, DIV_ROUND_UP(count, columns), 520,
	      count == 1 ? 520 : 420);
	ws_for_each_variant(variant, set) {
		const struct ws_record *record = pictured(variant)->record;

		if (!panels->shows(record))
			continue;
		title_panel(canvas->out, set, variant);
		fprintf(canvas->out, "last = %u\nset xrange [-0.5:last + 0.5]\nset xtics %u\n",
			record->nr_workers - 1, DIV_ROUND_UP(record->nr_workers, MAX_TICKS));
		panels->draw(canvas->out, record);
	}
	return end(canvas);
}

static bool has_times(const struct ws_record *record)
{
	return ws_real(record->total.exec_ns) > 0;
}

/* Each column of the data is the top of a band, and each band is drawn over the one above. */
static void draw_times(FILE *script, const struct ws_record *record)
{
	static const char *const bands[][2] = {
		{ "running tasks", "#0072b2" },	  { "idle, work hidden", "#d55e00" },
		{ "searching", "#e69f00" },	  { "idle", "#cccccc" },
		{ "gave up the CPU", "#cc79a7" },
	};

	fputs("$time << END\n", script);
	for (u32 i = 0; i < record->nr_workers; i++) {
		const struct ws_counters *row = &record->rows[i].counters;
		double search = ws_real(row->search_ns), idle = ws_real(row->idle_ns);
		double hidden = fmin(fmax(ws_real(row->hidden_idle_ns), 0), search + idle);
		double rest = hidden ? 1 - hidden / (search + idle) : 1;
		double parts[] = { ws_real(row->exec_ns), hidden, search * rest, idle * rest,
				   ws_real(row->block_ns) };
		double all = parts[0] + search + idle + parts[4], top = 0;

		fprintf(script, "%u", i);
		for (size_t band = 0; band < ARRAY_SIZE(parts); band++) {
			top += all > 0 ? 100 * parts[band] / all : 0;
			fprintf(script, " %.3f", top);
		}
		fputc('\n', script);
	}
	fputs("END\nset xlabel 'worker'\nset ylabel 'share of the run'\nset format y '%g%%'\n"
	      "set yrange [0:100]\nset style fill solid noborder\nset boxwidth 0.85 absolute\n"
	      "set key below horizontal Left reverse samplen 1 height 1\nplot",
	      script);
	for (size_t band = ARRAY_SIZE(bands); band--;)
		fprintf(script, " $time using 1:%zu with boxes lc '%s' title '%s'%s", band + 2,
			bands[band][1], bands[band][0], band ? ", \\\n " : "\n");
}

int ws_plot_time(const struct ws_canvas *canvas)
{
	static const struct panels panels = { "Where each worker's time went",
					      "a run with counters=on", has_times, draw_times };

	return draw_panels(canvas, &panels);
}

static bool has_matrix(const struct ws_record *record)
{
	return record->matrix_side > 1;
}

static void draw_matrix(FILE *script, const struct ws_record *record)
{
	const u64 *cell = ws_record_matrix(record);
	u32 side = record->matrix_side;

	fputs("$steals << END\n", script);
	for (size_t i = 0; i < (size_t)side * side; i++)
		fprintf(script, "%.0f%c", ws_real(cell[i]), (i + 1) % side ? ' ' : '\n');
	fprintf(script, "END\nset ytics %u\n", DIV_ROUND_UP(side, MAX_TICKS));
	fputs("set xlabel 'victim'\nset ylabel 'thief'\nset yrange [last + 0.5:-0.5]\n"
	      "set size square\nset border 15\nset cbrange [0:most]\nset format cb '%.4g'\n"
	      "set palette defined (0 '#ffffff', 1 '#56b4e9', 2 '#004a75')\n"
	      "count(n) = n < 1000 ? sprintf('%d', n) : gprintf('%.1s%c', n)\n"
	      "ink(n) = n > 0.6 * most ? 0xffffff : 0\n"
	      "plot $steals matrix with image pixels notitle",
	      script);
	if (side <= MAX_LABELLED)
		fputs(", \\\n  $steals matrix using 1:2:(count($3)):(ink($3)) \\\n"
		      "  with labels tc rgb variable notitle",
		      script);
	fputc('\n', script);
}

int ws_plot_steals(const struct ws_canvas *canvas)
{
	static const struct panels panels = { "Tasks stolen",
					      "a run on two or more workers, with counters=on",
					      has_matrix, draw_matrix };
	double most = 1;

	/* One scale, so that a colour means the same in every panel. */
	ws_for_each_variant(variant, canvas->set) {
		const struct ws_record *record = pictured(variant)->record;

		for (size_t i = 0; i < (size_t)record->matrix_side * record->matrix_side; i++)
			most = fmax(most, ws_real(ws_record_matrix(record)[i]));
	}
	fprintf(canvas->out, "most = %.0f\n", most);
	return draw_panels(canvas, &panels);
}
