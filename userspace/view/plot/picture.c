// SPDX-License-Identifier: GPL-2.0
/* The frame that every kind of picture shares: its heading, its caveats and its legend. */
#include "view/plot/picture.h"
#include "util/json.h"
#include "view/summary/report.h"
#include "view/view.h"

#define PLAIN "left"
#define QUIET "left tc rgb '#555555'"
#define WARNING "left tc rgb '#b00020'"

/* The width of a legend's point, and the gap between two entries on a line, in pixels. */
#define POINT_WIDTH 20
#define ENTRY_GAP 16

/* Cairo draws no side longer than 32,767 pixels, and takes four bytes of memory for each pixel. */
#define MAX_SIDE 32000
#define MAX_PIXELS 200e6

const char *ws_series_colour(size_t index)
{
	/* Okabe and Ito's palette, then seven colours of Paul Tol's. */
	static const char *const colours[] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7",
					       "#e69f00", "#56b4e9", "#555555", "#882255",
					       "#999933", "#332288", "#aa4499", "#117733",
					       "#44aa99", "#661100" };

	return colours[index % ARRAY_SIZE(colours)];
}

const char *ws_keep_tagged(char *label, const struct ws_variants *set, u32 caveats)
{
	u32 everywhere = caveats;

	for (size_t i = 0; i < set->result->nr_runs; i++)
		everywhere &= ws_run_caveats(set->result->runs[i]);
	everywhere |= ws_experiment_caveats(set->result);
	if (caveats & ~everywhere)
		ws_append(&label, " ", "[%s]",
			  ws_keep(ws_caveat_names(caveats & ~everywhere, ", ")));
	return ws_keep(label);
}

const char *ws_run_title(const struct ws_variants *set, const struct ws_variant *variant,
			 const char *remark)
{
	const struct ws_outcome *run = ws_variant_run(variant);
	char *label = ws_sprintf("%s", variant->label);

	ws_append(&label, " ", "(%s", ws_format_ns(run->record->elapsed_ns));
	if (!variant->typical)
		ws_append(&label, ", ", "%s", ws_verdict_name(run->record->verdict));
	ws_append(&label, "", "%s)", remark);
	return ws_keep_tagged(label, set, ws_run_caveats(run));
}

size_t ws_number_of(json_t *numbers, const char *key)
{
	if (!json_object_get(numbers, key))
		json_object_set_new_nocheck(numbers, key, json_integer(json_object_size(numbers)));
	return json_integer_value(json_object_get(numbers, key));
}

size_t ws_grid_columns(size_t count, struct ws_box cell)
{
	const double columns = fmax(1, round(sqrt((double)count * cell.height / cell.width)));

	return min_t(size_t, count, (size_t)columns);
}

const char *ws_legend_style(const struct ws_legend_entry *entry)
{
	return ws_phrase("left point pt %d ps 1.1 lc '%s' offset 1,-0.1", entry->point,
			 entry->colour);
}

/* The script's variables turn pixels into gnuplot's fractions, which rise from the bottom. */
static void print_label(FILE *script, const struct ws_caption *caption, int x, int y,
			const char *style)
{
	fputs("set label ", script);
	ws_caption_quote(script, caption);
	fprintf(script, " at screen across(%d), screen down(%d) front %s\n", x,
		y + WS_LINE_HEIGHT / 2, style);
}

/* Add a paragraph to the heading, which grows downwards. */
static void say(struct ws_picture *picture, FILE *script, const char *style, const char *text)
{
	const struct ws_caption caption = ws_caption_fold(picture->canvas, text,
							  picture->width - 2 * WS_PICTURE_MARGIN);

	print_label(script, &caption, WS_PICTURE_MARGIN, picture->body_top, style);
	picture->body_top += caption.height + 2;
}

/* A picture travels without its file, so its heading says what was run and where. */
static void say_subject(struct ws_picture *picture, FILE *script)
{
	static const char *const named[] = { "workload", "deque" };
	const struct ws_variants *set = picture->canvas->set;
	char *title = ws_need(strdup(picture->title));

	for (size_t i = 0; i < ARRAY_SIZE(named); i++) {
		const char *value = ws_json_string(set->common, named[i]);

		if (value)
			ws_append(&title, ", ", "%s=%s", named[i], value);
	}
	say(picture, script, PLAIN, ws_keep(title));
	say(picture, script, QUIET,
	    ws_phrase("%s%s, %s backend%s",
		      ws_json_string(set->result->machine, "cpu") ?: "unknown CPU",
		      ws_barrier_tag(set->result),
		      ws_json_string(set->common, "backend") ?: "mixed",
		      ws_result_caveats(set->result) & BIT(WS_CAVEAT_EMULATED) ? ", EMULATED CPU" :
										 ""));
}

static void say_caveats(struct ws_picture *picture, FILE *script)
{
	const struct ws_result *result = picture->canvas->set->result;

	ws_for_each_caveat(caveat, ws_result_caveats(result)) {
		const size_t count = ws_runs_with_caveat(result, caveat);
		const char *some = count && count < result->nr_runs ?
					   ws_phrase(" (%zu of %zu runs)", count, result->nr_runs) :
					   "";

		/* This one often starts part of the way along a curve, which no tag can show. */
		if (caveat == WS_CAVEAT_UNCHECKED)
			say(picture, script, WARNING,
			    ws_describe_caveat(picture->canvas->set, caveat));
		else
			say(picture, script, WARNING,
			    ws_phrase("%s%s: %s.", ws_caveats[caveat].name, some,
				      ws_caveats[caveat].meaning));
	}
}

static void say_bad_runs(struct ws_picture *picture, FILE *script)
{
	const struct ws_variants *set = picture->canvas->set;
	size_t disturbed = 0, bad = 0;

	ws_for_each_variant(variant, set) {
		disturbed += variant->nr_disturbed;
		for (size_t i = 0; i < variant->nr_runs; i++)
			bad += variant->runs[i]->record->verdict != WS_VERDICT_OK;
	}
	if (disturbed)
		say(picture, script, WARNING,
		    ws_phrase("The host disturbed %zu of %zu runs, %s.", disturbed,
			      set->result->nr_runs, "by keeping a worker off its CPU"));
	if (bad)
		say(picture, script, WARNING,
		    ws_phrase("%zu of %zu runs failed or were aborted.", bad,
			      set->result->nr_runs));
}

/* The entries share a line if they all fit on it. Otherwise each has its own. */
static void print_legend(struct ws_picture *picture, FILE *script)
{
	const int available = picture->width - 2 * WS_PICTURE_MARGIN;
	int x = WS_PICTURE_MARGIN + POINT_WIDTH / 4, length = 0;

	for (size_t i = 0; i < picture->nr_legend; i++)
		length += POINT_WIDTH + strlen(picture->legend[i].text) * WS_CHAR_WIDTH + ENTRY_GAP;
	for (size_t i = 0; i < picture->nr_legend; i++) {
		const struct ws_legend_entry *entry = &picture->legend[i];
		struct ws_caption caption = ws_caption_fold(picture->canvas, entry->text,
							    available - POINT_WIDTH);

		print_label(script, &caption, x, picture->body_top + WS_LINE_HEIGHT / 2,
			    ws_legend_style(entry));
		if (length <= available && i + 1 < picture->nr_legend)
			x += POINT_WIDTH + caption.width + ENTRY_GAP;
		else
			picture->body_top += caption.height;
	}
	if (picture->nr_legend)
		picture->body_top += WS_LINE_HEIGHT / 2;
}

void ws_picture_begin(struct ws_picture *picture)
{
	FILE *script = picture->canvas->out, *heading;
	size_t size;
	char *labels;
	int height;

	/* The script must open with the picture's size, which depends on the heading. */
	heading = ws_need(open_memstream(&labels, &size));
	picture->body_top = WS_PICTURE_MARGIN;
	if (picture->canvas->set)
		say_subject(picture, heading);
	else
		say(picture, heading, PLAIN, picture->title);
	if (picture->note)
		say(picture, heading, QUIET, picture->note);
	if (picture->canvas->set) {
		say_caveats(picture, heading);
		say_bad_runs(picture, heading);
	}
	print_legend(picture, heading);
	fclose(heading);
	picture->body_top += WS_PICTURE_MARGIN;
	height = picture->body_top + picture->body_height;

	fprintf(script, "set encoding utf8\nset terminal %s noenhanced size %d,%d\n",
		picture->canvas->terminal, picture->width, height);
	fprintf(script, "across(pixels) = pixels / %d.0\ndown(pixels) = 1 - pixels / %d.0\n",
		picture->width, height);
	fputs("set border 3 lc '#666666'\nset tics nomirror out\nunset key\nset multiplot\n",
	      script);
	fputs(labels, script);
	free(labels);
}

void ws_picture_place(const struct ws_picture *picture, struct ws_box box)
{
	const int top = picture->body_top + box.top;

	fprintf(picture->canvas->out,
		"set lmargin at screen across(%d)\nset rmargin at screen across(%d)\n"
		"set tmargin at screen down(%d)\nset bmargin at screen down(%d)\n",
		box.left, box.left + box.width, top, top + box.height);
}

void ws_picture_label(const struct ws_picture *picture, const struct ws_caption *caption, int x,
		      int y, const char *style)
{
	print_label(picture->canvas->out, caption, x, picture->body_top + y, style);
}

void ws_picture_next(const struct ws_picture *picture)
{
	fputs("unset label\n", picture->canvas->out);
}

int ws_picture_end(const struct ws_picture *picture)
{
	const int height = picture->body_top + picture->body_height;

	if (max_t(int, picture->width, height) > MAX_SIDE ||
	    (double)picture->width * height > MAX_PIXELS)
		return ws_complain(WS_EXIT_USAGE, "the picture would be %d by %d pixels: %s",
				   picture->width, height, "choose fewer variants with --where");
	fputs("unset multiplot\n", picture->canvas->out);
	return WS_EXIT_OK;
}
