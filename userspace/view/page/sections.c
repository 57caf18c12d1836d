// SPDX-License-Identifier: GPL-2.0
/* Dividing results into sections, each with a question, its answer and the command behind it. */
#include "machine/model.h"
#include "util/process.h"
#include "view/page/page.h"

/* The most of a step's runs that may be disturbed before its answer says so. */
#define FEW_DISTURBED 0.1

static const char *list_doubts(const struct ws_section *section)
{
	char *doubts = ws_caveat_names(ws_result_caveats(&section->runs), ", ");
	bool crowded = false;
	size_t disturbed = 0;

	ws_for_each_variant(variant, &section->set) {
		disturbed += variant->nr_disturbed;
		crowded |= ws_outcome_shares_cpus(variant->runs[0]);
	}
	if ((double)disturbed > FEW_DISTURBED * (double)section->runs.nr_runs)
		ws_append(&doubts, ", ", "%zu of %zu runs disturbed", disturbed,
			  section->runs.nr_runs);
	if (crowded)
		ws_append(&doubts, ", ", "shared CPUs");
	if (ws_grid_is_brief(&section->grid))
		ws_append(&doubts, ", ", "rounds too short for their workers");
	if (!strcmp(ws_json_string(section->set.common, "workers") ?: "", "1"))
		ws_append(&doubts, ", ", "nothing is stolen on one worker");
	if (section->runs.nr_runs && ws_json_string(section->step, "doubt"))
		ws_append(&doubts, ", ", "%s", ws_json_string(section->step, "doubt"));
	if (ws_result_status(&section->runs))
		ws_append(&doubts, ", ", "some runs failed or aborted");
	return ws_keep(doubts);
}

static void answer(struct ws_section *section)
{
	const char *conclusion = ws_json_string(section->step, "conclusion");
	const char *note = ws_json_string(section->step, "note");

	ws_variants_init(&section->set, &section->runs);
	ws_grid_init(&section->grid, &section->set,
		     section->kind == WS_ANSWER_ERROR ? "backend" : NULL);
	if (!section->step && section->grid.nr_choices < 2 && ws_has_speed_ups(&section->grid))
		section->kind = WS_ANSWER_SCALING;
	section->doubts = list_doubts(section);
	section->measured = conclusion || section->runs.nr_runs;
	if (!section->measured)
		section->answer = ws_phrase("Not measured: %s.",
					    note ?: "none of these runs belongs to it");
	else
		section->answer = conclusion ?: ws_answer(&section->grid, section->kind);
}

/* Of the sections that share a question, the first answers it, unless it cannot tell. */
static void mark_repeats(const struct ws_sections *sections, struct ws_section *section)
{
	for (size_t i = 0; section->step && i < sections->count; i++) {
		struct ws_section *earlier = sections->at[i];

		if (earlier->source != section->source || earlier->repeats ||
		    strcmp(earlier->question, section->question) != 0)
			continue;
		earlier->repeats = section->measured &&
				   (!earlier->measured || strstr(earlier->answer, "cannot tell"));
		section->repeats = !earlier->repeats;
	}
}

static void add_section(struct ws_sections *sections, const struct ws_page_source *source,
			const json_t *step)
{
	struct ws_section *section = ws_need(calloc(1, sizeof(*section)));
	const size_t kind = ws_word_index(ws_answer_kinds, WS_NR_ANSWER_KINDS,
					  ws_json_string(step, "answer"));

	section->source = source;
	section->step = step;
	section->question = ws_json_string(step, "question") ?:
				    source->path ?
				    ws_phrase("What does %s show?", basename(source->path)) :
				    "What do these runs show?";
	section->kind = kind < WS_NR_ANSWER_KINDS ? kind : WS_ANSWER_BEST;
	section->runs = step ? ws_step_runs(source->result, step) : *source->result;
	answer(section);
	mark_repeats(sections, section);
	sections->at = ws_grow_array(sections->at, sections->count, sizeof(section));
	sections->at[sections->count++] = section;
}

void ws_sections_add(struct ws_sections *sections, const struct ws_page_source *source)
{
	const json_t *steps = ws_result_steps(source->result), *step;
	size_t i;

	if (!json_array_size(steps))
		add_section(sections, source, NULL);
	json_array_foreach(steps, i, step)
		add_section(sections, source, step);
}

void ws_sections_free(struct ws_sections *sections)
{
	for (size_t i = 0; i < sections->count; i++) {
		struct ws_section *section = sections->at[i];

		ws_grid_free(&section->grid);
		ws_variants_free(&section->set);
		if (section->step)
			ws_step_runs_free(&section->runs);
		free(section);
	}
	free(sections->at);
}

/* The values that @axis has in the runs, which --where or a replay may have changed. */
static void add_axis(struct ws_words *line, const struct ws_variants *set, const char *axis)
{
	json_auto_t *seen = ws_need(json_object());
	char *list __free(free) = NULL;

	ws_for_each_variant(variant, set) {
		const char *value = ws_variant_get(variant, axis);
		const char *key = ws_phrase("%s %s", value ?: "",
					    ws_variant_get(variant, "copy") ?: "1");

		if (!value || json_object_get(seen, key))
			continue;
		ws_json_set(seen, key, json_true());
		ws_append(&list, "", list ? "," : "");
		for (; *value; value++)
			ws_append(&list, "", *value == ',' ? "\\%c" : "%c", *value);
	}
	ws_words_add(line, "-L");
	ws_words_add(line, "%s=%s", axis, list);
}

static void add_origin(struct ws_words *line, const struct ws_variants *set)
{
	static const char *const files[] = { "graph", "tasks", "columns" };
	const json_t *experiment = json_object_get(set->result->json, "experiment");
	const char *model = ws_json_string(set->common, "model"), *flags = "";
	const char *backend = ws_json_string(set->common, "backend");
	json_auto_t *queues = ws_need(json_object());

	if (model) {
		ws_words_add(line, "--machine");
		ws_words_add(line, "%s%s", model, ws_model_is_built_in(model) ? "" : ".json");
		ws_words_add(line, "--barrier");
		ws_words_add(line, "%s", ws_outcome_barrier(set->result->runs[0]) ?: "membarrier");
	} else if (backend) {
		ws_words_add(line, "--backend");
		ws_words_add(line, "%s", backend);
	}
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		if (!ws_json_string(experiment, files[i]))
			continue;
		ws_words_add(line, "--%s", files[i]);
		ws_words_add(line, "%s", ws_json_string(experiment, files[i]));
	}
	ws_for_each_variant(variant, set) {
		const char *name = ws_variant_get(variant, "deque");

		if (!ws_json_string(variant->runs[0]->json, "queue_sha256") || !name ||
		    json_object_get(queues, name))
			continue;
		ws_json_set(queues, name, json_true());
		ws_words_add(line, "--queue");
		ws_words_add(line, "%s.h", name);
		flags = ws_json_string(variant->runs[0]->json, "queue_flags") ?: "";
	}
	if (*flags) {
		ws_words_add(line, "--queue-flags");
		ws_words_add(line, "%s", flags);
	}
}

static const char *make_command(const struct ws_variants *set)
{
	const json_t *experiment = json_object_get(set->result->json, "experiment");
	const char *first = ws_json_string(json_array_get(json_object_get(experiment, "sweep"), 0),
					   "name");
	struct ws_words line = {};
	u64 defaults = U64_MAX;
	const char *command;
	size_t runs = 1;

	ws_for_each_variant(variant, set) {
		defaults &= ws_default_params(set->result, variant->runs[0]);
		runs = max_t(size_t, runs, variant->nr_runs);
	}
	ws_words_add(&line, "run");
	add_origin(&line, set);

	/* A value that is listed twice, and alone, is common to all variants. */
	if (json_object_size(set->axes) != 1 || !json_object_get(set->axes, "copy") ||
	    !ws_json_string(set->common, first ?: ""))
		first = NULL;
	if (first)
		add_axis(&line, set, first);
	for (const struct ws_param *param = ws_params; param < ws_params + WS_NR_PARAMS; param++)
		if (ws_json_string(set->common, param->name) && !(defaults & ws_param_bit(param)) &&
		    strcmp(param->name, first ?: "") != 0)
			ws_words_add(&line, "%s=%s", param->name,
				     ws_json_string(set->common, param->name));
	ws_for_each_key(axis, set->axes)
		if (ws_param_find(axis) || !strcmp(axis, "backend"))
			add_axis(&line, set, axis);
	ws_words_split(&line, ws_phrase("-r %zu", runs));
	command = ws_public_command(line.words);
	ws_words_free(&line);
	return command;
}

const char *ws_section_command(const struct ws_section *section)
{
	return section->step ? ws_json_string(section->step, "command") :
			       make_command(&section->set);
}

static void print_answers(FILE *out, enum ws_style style, const struct ws_sections *sections)
{
	for (size_t i = 0; i < sections->count; i++) {
		const struct ws_section *section = sections->at[i];
		const char *text =
			ws_phrase("%s %s%s", section->question, section->answer,
				  *section->doubts ? ws_phrase(" (%s)", section->doubts) : "");

		if (section->repeats)
			continue;
		if (style == WS_PLAIN)
			ws_print_folded(out, 2, "%s", text);
		else
			fprintf(out, "- %s\n", ws_harmless(style, text));
	}
}

void ws_print_answers(FILE *out, enum ws_style style, const struct ws_result *survey)
{
	const struct ws_page_source source = { survey };
	struct ws_sections sections = {};

	ws_sections_add(&sections, &source);
	print_answers(out, style, &sections);
	ws_sections_free(&sections);
}

int ws_print_steps(const struct ws_view *view, enum ws_style style)
{
	const struct ws_page_source source = { view->result };
	struct ws_sections sections = {};
	int status = WS_EXIT_OK;

	ws_sections_add(&sections, &source);
	print_answers(view->out, style, &sections);
	for (size_t i = 0; i < sections.count && !status; i++) {
		const struct ws_section *section = sections.at[i];

		if (!section->runs.nr_runs)
			continue;
		ws_print_paragraph(view->out, style, section->question);
		fputc('\n', view->out);
		status = ws_print_variants(&(struct ws_view){ &section->runs,
							      ws_section_baseline(section),
							      view->out },
					   style);
	}
	ws_sections_free(&sections);
	return status;
}
