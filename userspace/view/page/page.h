/* SPDX-License-Identifier: GPL-2.0 */
/* Results as one HTML page that needs no network and no script, and its answers. */
#ifndef WS_PAGE_H
#define WS_PAGE_H

#include "stats/ranking.h"
#include "view/view.h"

/* page.c: the page. */

struct ws_page_source {
	const struct ws_result *result; /* a survey's may have no run */
	const char *path;		/* or NULL */
};

/* @baseline is as in struct ws_view. Nothing is printed unless this succeeds. */
int ws_print_page(FILE *out, const struct ws_page_source *sources, size_t count,
		  const char *baseline);

/* sections.c: the parts of a page: a step of a survey, or the whole of another result. */

struct ws_section {
	const struct ws_page_source *source;
	const json_t *step; /* or NULL */
	const char *question;
	enum ws_answer_kind kind;
	struct ws_result runs;
	struct ws_variants set;
	struct ws_grid grid;
	const char *answer;
	const char *doubts; /* the names of its caveats, or "" */
	bool measured;
	bool repeats; /* an earlier section has answered its question */
};

struct ws_sections {
	struct ws_section **at;
	size_t count;
};

void ws_sections_add(struct ws_sections *sections, const struct ws_page_source *source);
void ws_sections_free(struct ws_sections *sections);

/* The command that makes the section's runs again, or NULL if it never started. */
const char *ws_section_command(const struct ws_section *section);

/* What the section's table compares with, as in struct ws_view. */
static inline const char *ws_section_baseline(const struct ws_section *section)
{
	return section->kind == WS_ANSWER_ERROR && section->grid.nr_choices > 1 ? "backend=user" :
										  NULL;
}

/* A survey's questions and answers, as text. */
void ws_print_answers(FILE *out, enum ws_style style, const struct ws_result *survey);

/* The same, and then the summary of each step. */
int ws_print_steps(const struct ws_view *view, enum ws_style style);

/* answers.c: what a sweep shows, in a sentence. */
const char *ws_answer(const struct ws_grid *grid, enum ws_answer_kind kind);

/* "1.07x", "14.2x" or "310x" */
const char *ws_format_ratio(double ratio);

/* charts.c: pictures, in inline SVG whose width follows the window's. */

/* A bar for each choice, in a panel for each case. */
void ws_draw_bars(FILE *out, const struct ws_grid *grid);

/* Whether some variant on several workers has a twin on one, and both have a time. */
bool ws_has_speed_ups(const struct ws_grid *grid);

/* The speed-up of each choice against the workers, in a panel for each further case. */
void ws_draw_curves(FILE *out, const struct ws_grid *grid);

static inline const char *ws_html(const char *text)
{
	return ws_harmless(WS_HTML, text);
}

#endif
