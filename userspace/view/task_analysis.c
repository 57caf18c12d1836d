// SPDX-License-Identifier: GPL-2.0
/* Says how many workers a task graph can use, whose fault that is, and what would help. */
#include "view/reports.h"

#include "util/json.h"
#include "workloads/task_graph.h"

/* Tasks scale if they reach this share of the workers. A remedy is named if it gains this much. */
#define SCALES 0.9
#define WORTHWHILE 1.1

#define METHOD                                                                                   \
	"The bound is the lesser of the workers and work over span. Expected speed-ups and "     \
	"gains are from simulated work stealing, with %d ns to queue a task and %s for a steal " \
	"on the most workers. They leave out the program's own cache traffic, and what its "     \
	"runtime may pay beyond that for small tasks. A gain under %.1fx may be luck."

static const char *name_of(const struct ws_task_analysis *analysis,
			   const struct ws_named_tasks *named)
{
	return analysis->names.text[named->name];
}

static const char *share(u64 part, u64 whole)
{
	return ws_format_share((double)part / (double)whole);
}

static const char *describe_method(const struct ws_task_analysis *analysis)
{
	return ws_phrase(METHOD, WS_QUEUEING_NS,
			 ws_format_ns((u64)WS_STEALING_NS * fls64(ws_most_workers(analysis) - 1)),
			 WORTHWHILE);
}

/* The clause that names the code to change. */
static const char *advise(const struct ws_task_analysis *analysis, double expected)
{
	static const char *const remedies[WS_NR_REMEDIES] = { "twice as fast", "parallel" };
	const struct ws_named_tasks *best = NULL;
	enum ws_remedy remedy = WS_MADE_PARALLEL;
	double gain = WORTHWHILE;

	for (u32 i = 0; i < analysis->nr_remedied * WS_NR_REMEDIES; i++) {
		const struct ws_named_tasks *named = &analysis->named[i / WS_NR_REMEDIES];

		if (ws_remedy_gain(analysis, named, i % WS_NR_REMEDIES) > gain) {
			best = named;
			remedy = i % WS_NR_REMEDIES;
			gain = ws_remedy_gain(analysis, best, remedy);
		}
	}
	if (!best)
		return "and changing the code of no one name gains 10%";
	return ws_phrase("or %s if \"%s\", which is %s of the critical path, were %s",
			 remedy == WS_MADE_PARALLEL ? ws_phrase("%.1fx", expected * gain) :
						      ws_phrase("%.1f times that speed", gain),
			 name_of(analysis, best), share(best->critical.ns, analysis->shape.span_ns),
			 remedies[remedy]);
}

/* Of the span, the order of the tasks and stealing's cost, blame the one that loses most. */
static const char *conclude(const struct ws_task_analysis *analysis)
{
	const u32 workers = ws_most_workers(analysis);
	const double work_ns = (double)analysis->shape.work_ns;
	const double expected = work_ns / analysis->last_ns[WS_PAID_STEALING];
	const double if_free = work_ns / analysis->last_ns[WS_FREE_STEALING];
	const double best = fmax(work_ns / analysis->last_ns[WS_BEST_ORDER],
				 fmax(if_free, expected));
	const double bound = ws_task_bound(&analysis->shape, U32_MAX);
	const char *expect =
		ws_phrase("expect %.1fx on %u worker%s (%s%s)", expected, workers,
			  ws_plural(workers), "simulated, without the program's own cache traffic",
			  analysis->names.nr_notes ? ", and subject to the notes" : "");

	if (expected >= SCALES * workers)
		return ws_phrase("These tasks allow up to %.1fx on any number of workers: %s.",
				 bound, expect);
	if (if_free / expected > fmax(workers / best, best / if_free))
		return ws_phrase("With tasks of %s on average, %s: %s, of the %.1fx that %s.",
				 ws_format_time(work_ns / analysis->graph->nr_nodes),
				 "queueing, stealing and waking workers lose the most time", expect,
				 if_free, "their dependences leave room for");
	if (best / if_free > workers / best)
		return ws_phrase(
			"Work stealing starts the critical path too late: %s, of the %.1fx %s.",
			expect, best, "that putting the longest paths first would give");
	if (bound < workers)
		return ws_phrase("No scheduler can run these tasks more than %.1fx %s: %s, %s.",
				 bound, "faster than one thread", expect,
				 advise(analysis, expected));
	return ws_phrase("These tasks are too few or too uneven to keep the workers busy: %s, %s.",
			 expect, advise(analysis, expected));
}

static const char *test_command(const struct ws_analysis_view *view)
{
	const struct ws_task_analysis *analysis = view->tasks;
	const struct ws_graph *graph = analysis->graph;
	const u64 timeout_ms = 2 *
			       (analysis->shape.work_ns + (u64)WS_QUEUEING_NS * graph->nr_nodes) /
			       NSEC_PER_MSEC;
	const u64 bytes = graph->bytes + 16ULL * graph->nr_nodes +
			  ws_merging_bytes(graph->nr_nodes, graph->nr_edges);
	const struct ws_param *timeout = &ws_params[WS_PARAM_timeout_ms];
	char *words __free(free) = NULL;

	if (timeout_ms > timeout->fallback)
		words = ws_sprintf("timeout_ms=%llu", min_t(u64, timeout_ms, timeout->max));
	return ws_test_command(view, bytes, words, "tasks.json");
}

static void print_totals(const struct ws_task_analysis *analysis, enum ws_style style, FILE *out)
{
	struct ws_table *table = ws_table_with(style, ">tasks", ">dependences", ">work", ">span",
					       ">work over span", "the longest task");
	const struct ws_task_names *names = &analysis->names;
	const struct ws_task_shape *shape = &analysis->shape;

	ws_table_cells(table, ws_format_count(analysis->graph->nr_nodes),
		       ws_format_count(analysis->graph->nr_edges), ws_format_ns(shape->work_ns),
		       ws_format_ns(shape->span_ns));
	ws_table_cell(table, "%.2f", ws_task_bound(shape, U32_MAX));
	ws_table_cell(table, "%s, id %llu", ws_format_ns(names->longest_ns), names->longest_id);
	ws_table_finish(table, out);
}

static void print_sizes(const struct ws_task_analysis *analysis, enum ws_style style, FILE *out)
{
	struct ws_table *table = ws_table_with(style, ">tasks under", ">count", ">of the work");

	for (u32 decade = 0; decade < WS_DECADES; decade++) {
		const struct ws_task_sum *sum = &analysis->sizes[decade];

		if (sum->tasks)
			ws_table_cells(table, ws_format_time(pow(10, decade + 1)),
				       ws_format_count(sum->tasks),
				       share(sum->ns, analysis->shape.work_ns));
	}
	fputc('\n', out);
	ws_table_finish(table, out);
}

static void print_speed_ups(const struct ws_task_analysis *analysis, enum ws_style style, FILE *out)
{
	struct ws_table *table = ws_table_with(style, ">workers", ">bound", ">expected speed-up",
					       ">expected time");

	for (u32 i = 0; i < analysis->workers->count; i++) {
		const u32 workers = analysis->workers->at[i];

		ws_table_cell(table, "%u", workers);
		ws_table_cell(table, "%.2fx", ws_task_bound(&analysis->shape, workers));
		ws_table_cell(table, "%.2fx", ws_expected_speed_up(analysis, i));
		ws_table_cells(table, ws_format_time(analysis->expected_ns[i]));
	}
	fputc('\n', out);
	ws_table_finish(table, out);
}

static void print_names(const struct ws_task_analysis *analysis, enum ws_style style, FILE *out)
{
	struct ws_table *table = ws_table_with(style, "name", ">tasks", ">work", ">critical path",
					       ">if twice as fast", ">if parallel");
	const u32 others = analysis->names.count - analysis->nr_remedied;
	struct ws_named_tasks rest = {};

	for (u32 i = analysis->nr_remedied; i < analysis->names.count; i++) {
		rest.all.tasks += analysis->named[i].all.tasks;
		rest.all.ns += analysis->named[i].all.ns;
		rest.critical.ns += analysis->named[i].critical.ns;
	}
	for (u32 i = 0; i < analysis->nr_remedied + !!others; i++) {
		const struct ws_named_tasks *named = i < analysis->nr_remedied ?
							     &analysis->named[i] :
							     &rest;

		ws_table_cells(table,
			       named != &rest ? name_of(analysis, named) :
						ws_phrase("(%s more)", ws_format_count(others)),
			       ws_format_count(named->all.tasks),
			       share(named->all.ns, analysis->shape.work_ns),
			       share(named->critical.ns, analysis->shape.span_ns));
		for (enum ws_remedy remedy = 0; remedy < WS_NR_REMEDIES; remedy++)
			ws_table_cell(table, named != &rest ? "%.2fx" : "n/a",
				      ws_remedy_gain(analysis, named, remedy));
	}
	fprintf(out,
		"\nEach name's share, and the gain from changing its code, on %u worker%s:\n\n",
		ws_most_workers(analysis), ws_plural(ws_most_workers(analysis)));
	ws_table_finish(table, out);
}

void ws_print_task_analysis(const struct ws_analysis_view *view, enum ws_style style, FILE *out)
{
	const struct ws_task_analysis *analysis = view->tasks;

	print_totals(analysis, style, out);
	print_sizes(analysis, style, out);
	print_speed_ups(analysis, style, out);
	print_names(analysis, style, out);
	ws_print_paragraph(out, style, describe_method(analysis));
	for (u32 i = 0; i < analysis->names.nr_notes; i++)
		ws_print_paragraph(out, style, ws_phrase("Note: %s", analysis->names.notes[i]));
	fprintf(out, "\nTo run the tasks on a simulated machine:\n\n    %s\n", test_command(view));
	ws_print_paragraph(out, style, conclude(analysis));
}

static void encode_speed_ups(json_t *all, const struct ws_task_analysis *analysis)
{
	for (u32 i = 0; i < analysis->workers->count; i++) {
		const u32 workers = analysis->workers->at[i];

		ws_json_set(ws_json_object_at(all, "speedup_bound"), ws_phrase("%u", workers),
			    json_real(ws_task_bound(&analysis->shape, workers)));
		ws_json_set(ws_json_object_at(all, "speedup_expected"), ws_phrase("%u", workers),
			    json_real(ws_expected_speed_up(analysis, i)));
	}
}

static json_t *encode_sum(const char *key, json_t *value, const struct ws_task_sum *sum)
{
	return ws_need(json_pack("{sososo}", key, value, "tasks", ws_json_count(sum->tasks), "ns",
				 ws_json_count(sum->ns)));
}

static void encode_names(json_t *all, const struct ws_task_analysis *analysis)
{
	json_t *path = ws_need(json_array()), *names = ws_need(json_array());

	for (u32 i = 0; i < analysis->names.count; i++) {
		const struct ws_named_tasks *named = &analysis->named[i];
		const char *name = name_of(analysis, named);
		json_t *item;

		if (named->critical.tasks)
			ws_json_append(path,
				       encode_sum("name", ws_json_text(name), &named->critical));
		if (i >= analysis->nr_remedied)
			continue;
		item = encode_sum("name", ws_json_text(name), &named->all);
		ws_json_set(item, "gain_if_twice_as_fast",
			    json_real(ws_remedy_gain(analysis, named, WS_TWICE_AS_FAST)));
		ws_json_set(item, "gain_if_parallel",
			    json_real(ws_remedy_gain(analysis, named, WS_MADE_PARALLEL)));
		ws_json_append(names, item);
	}
	ws_json_set(all, "critical_path", path);
	ws_json_set(all, "names", names);
}

json_t *ws_encode_task_analysis(const struct ws_analysis_view *view)
{
	const struct ws_task_analysis *analysis = view->tasks;
	json_t *all = ws_need(json_object()), *sizes = json_array(), *notes = json_array();

	for (u64 decade = 0, under = 10; decade < WS_DECADES; decade++, under *= 10)
		if (analysis->sizes[decade].tasks)
			ws_json_append(sizes, encode_sum("under_ns", ws_json_count(under),
							 &analysis->sizes[decade]));
	for (u32 i = 0; i < analysis->names.nr_notes; i++)
		ws_json_append(notes, ws_json_text(analysis->names.notes[i]));

	ws_json_set(all, "tasks", ws_json_count(analysis->graph->nr_nodes));
	ws_json_set(all, "dependences", ws_json_count(analysis->graph->nr_edges));
	ws_json_set(all, "work_ns", ws_json_count(analysis->shape.work_ns));
	ws_json_set(all, "span_ns", ws_json_count(analysis->shape.span_ns));
	encode_speed_ups(all, analysis);
	ws_json_set(all, "sizes", sizes);
	encode_names(all, analysis);
	ws_json_set(all, "method", ws_json_text(describe_method(analysis)));
	ws_json_set(all, "notes", notes);
	ws_json_set(all, "conclusion", ws_json_text(conclude(analysis)));
	ws_json_set(all, "command", ws_json_text(test_command(view)));
	return all;
}
