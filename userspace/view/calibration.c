// SPDX-License-Identifier: GPL-2.0
/* What wsbench calibrate prints. */
#include "view/reports.h"

#include "machine/model.h"
#include "queues/designs.h"
#include "util/json.h"

void ws_print_model(FILE *out, const json_t *file)
{
	struct ws_table *table = ws_table_with(WS_PLAIN, "constant", ">value", "source");

	ws_print_field(out, "machine", "%s: %s", ws_json_string(file, "name"),
		       ws_json_string(file, "description") ?: "no description");
	fputc('\n', out);
	for (size_t i = 0; i < ws_nr_model_constants; i++) {
		const char *key = ws_model_constants[i].key;
		const json_t *entry = json_object_get(json_object_get(file, "constants"), key);

		ws_table_cells(table, key);
		ws_table_cell(table, "%.7g",
			      json_number_value(json_object_get(entry, "value") ?: entry));
		ws_table_cells(table, ws_json_string(entry, "source") ?: "");
	}
	ws_table_finish(table, out);
}

/* The cases come in rows, each with one case for each design. */
static void print_cases(FILE *out, const struct ws_validation *validation)
{
	struct ws_table *table = ws_table_with(WS_PLAIN, "workload", ">workers");

	for (u32 design = 0; design < WS_NR_DESIGNS; design++)
		ws_table_column(table, ws_designs[design]->name, WS_RIGHT);
	for (size_t i = 0; i < validation->count; i++) {
		const struct ws_validation_case *at = &validation->cases[i];

		if (!(i % WS_NR_DESIGNS))
			ws_table_cells(table, at->workload, ws_phrase("%u", at->workers));
		ws_table_cell(table, "%.2f %+4.0f%%", at->real_ns / NSEC_PER_MSEC,
			      100 * (at->simulated_ns / at->real_ns - 1));
	}
	ws_table_finish(table, out);
}

static void print_disagreements(FILE *out, const struct ws_validation *validation)
{
	const struct ws_validation_case *end = validation->cases + validation->count;

	for (const struct ws_validation_case *a = validation->cases; a < end; a++) {
		for (const struct ws_validation_case *b = validation->cases; b < end; b++) {
			if (ws_clearly_beats(a, b) && a->simulated_ns >= b->simulated_ns)
				fprintf(out,
					"  %s on %u: %s takes %.2fx the time of %s, but %.2fx %s\n",
					a->workload, a->workers, b->design, b->real_ns / a->real_ns,
					a->design, b->simulated_ns / a->simulated_ns, "simulated");
		}
	}
}

void ws_print_validation(FILE *out, const struct ws_validation *validation)
{
	const struct ws_validation_summary summary = ws_summarize_validation(validation);

	fputs("\nReal times in ms, and the error of the simulated ones:\n\n", out);
	print_cases(out, validation);
	fputc('\n', out);
	ws_print_folded(out, 2,
			"Over %zu cases the median error is %.0f%%. %s %.2fx: %s, %s on %u.",
			validation->count, 100 * summary.median_error, "The worst is",
			summary.worst_factor, summary.worst->design, summary.worst->workload,
			summary.worst->workers);
	ws_print_folded(out, 2,
			"Of %zu pairs of designs that really differ by over %.0f%%, %s %zu.",
			summary.pairs, 100 * (WS_CLEAR_LEAD - 1),
			"the simulator picks the same winner in", summary.same_winner);
	print_disagreements(out, validation);
	if (validation->left_out)
		ws_print_folded(out, 2,
				"%zu more cases were left out; raise --seconds to run them.",
				validation->left_out);
}
