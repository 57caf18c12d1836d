// SPDX-License-Identifier: GPL-2.0
/* Says how many workers a task graph can use, whose fault that is, and what would help. */
#include "view/reports.h"

#include "util/json.h"
#include "workloads/task_graph.h"

/* A remedy is worth naming if it gains this much. */
#define WORTHWHILE 1.1

#define METHOD                                                                                   \
	"The bound is the lesser of the workers and work over span. Expected speed-ups and "     \
	"gains are simulated, with %d ns to queue a task, and a steal of %d us for each "        \
	"doubling of the workers. They leave out the program's own cache traffic, and what its " \
	"runtime may pay beyond that for small tasks."

static u32 most_workers(const struct ws_task_analysis *analysis)
{
	return analysis->workers->at[analysis->workers->count - 1];
}

static const char *name_of(const struct ws_task_analysis *analysis,
			   const struct ws_named_tasks *named)
{
	return analysis->names.text[named->name];
}

static const char *share(u64 part, u64 whole)
{
	return ws_format_share((double)part / (double)whole);
}

static const char *describe_method(void)
{
	return ws_phrase(METHOD, WS_QUEUEING_NS, WS_STEALING_NS / 1000);
}

/* Add the clause that names the code to change. */
static void blame(char **text, const struct ws_task_analysis *analysis, double expected)
{
	const struct ws_named_tasks *best = analysis->named, *longest = best;

	for (u32 i = 0; i < analysis->nr_with_gains; i++) {
		const struct ws_named_tasks *named = &analysis->named[i];

		if (named->gains[WS_MADE_PARALLEL] > best->gains[WS_MADE_PARALLEL])
			best = named;
		if (named->critical.ns > longest->critical.ns)
			longest = named;
	}
	if (best->gains[WS_MADE_PARALLEL] >= WORTHWHILE)
		ws_append(text, ", ", "or %.1fx if \"%s\", which is %s of the critical path, %s",
			  expected * best->gains[WS_MADE_PARALLEL], name_of(analysis, best),
			  share(best->critical.ns, analysis->free.span_ns), "were parallel");
	else
		ws_append(text, ", ", "and %s of the critical path is %s task%s of \"%s\"",
			  share(longest->critical.ns, analysis->free.span_ns),
			  ws_format_count(longest->critical.tasks),
			  ws_plural(longest->critical.tasks), name_of(analysis, longest));
}

/* Of the span and stealing's cost, blame the one that loses the greater factor. */
static const char *conclude(const struct ws_task_analysis *analysis)
{
	const u32 workers = most_workers(analysis);
	const double expected = ws_expected_speed_up(analysis, analysis->workers->count - 1);
	const double if_free = (double)analysis->free.work_ns /
			       ws_schedule_ns(&analysis->free, workers);
	const double bound = ws_schedule_bound(&analysis->free, workers);
	const char *expect =
		ws_phrase("expect %.1fx on %u worker%s (%s%s)", expected, workers,
			  ws_plural(workers), "simulated, without the program's own cache traffic",
			  analysis->names.nr_notes ? ", and subject to the notes" : "");
	char *text;

	if (expected >= WS_SCALES * workers)
		return ws_phrase(
			"Neither their dependences nor their size holds these tasks back: %s.",
			expect);
	if (if_free / expected > workers / if_free)
		return ws_phrase("At %s each on average, %s: %s, of the %.1fx that %s.",
				 ws_format_time((double)analysis->free.work_ns /
						analysis->graph->nr_nodes),
				 "these tasks are too small for what queueing and stealing cost",
				 expect, if_free, "their dependences leave room for");
	if (bound < workers)
		text = ws_sprintf("No scheduler can run these tasks more than %.1fx %s: %s", bound,
				  "faster than one thread", expect);
	else
		text = ws_sprintf("Too few of these tasks are ready at a time: %s", expect);
	blame(&text, analysis, expected);
	ws_append(&text, "", ".");
	return ws_keep(text);
}

static const char *test_command(const struct ws_analysis_view *view)
{
	const struct ws_task_analysis *analysis = view->tasks;
	const struct ws_graph *graph = analysis->graph;
	const u64 timeout_ms = 2 *
			       (analysis->free.work_ns + (u64)WS_QUEUEING_NS * graph->nr_nodes) /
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
	const struct ws_schedule *free = &analysis->free;

	ws_table_cells(table, ws_format_count(analysis->graph->nr_nodes),
		       ws_format_count(analysis->graph->nr_edges), ws_format_ns(free->work_ns),
		       ws_format_ns(free->span_ns));
	ws_table_cell(table, "%.2f", ws_schedule_bound(free, U32_MAX));
	ws_table_cell(table, "%s, id %llu", ws_format_ns(names->longest_ns), names->longest_id);
	ws_table_finish(table, out);
}

static void print_sizes(const struct ws_task_analysis *analysis, enum ws_style style, FILE *out)
{
	struct ws_table *table = ws_table_with(style, ">tasks under", ">count", ">of the work");

	for (u32 class = 0; class < WS_SIZE_CLASSES; class ++) {
		const struct ws_task_sum *sum = &analysis->sizes[class];

		if (sum->tasks)
			ws_table_cells(table, ws_format_time(pow(10, class + 1)),
				       ws_format_count(sum->tasks),
				       share(sum->ns, analysis->free.work_ns));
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
		ws_table_cell(table, "%.2fx", ws_schedule_bound(&analysis->free, workers));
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
	const u32 others = analysis->names.count - analysis->nr_with_gains;
	struct ws_named_tasks rest = {};

	for (u32 i = analysis->nr_with_gains; i < analysis->names.count; i++) {
		rest.all.tasks += analysis->named[i].all.tasks;
		rest.all.ns += analysis->named[i].all.ns;
		rest.critical.ns += analysis->named[i].critical.ns;
	}
	for (u32 i = 0; i < analysis->nr_with_gains + !!others; i++) {
		const struct ws_named_tasks *named = i < analysis->nr_with_gains ?
							     &analysis->named[i] :
							     &rest;

		ws_table_cells(table,
			       named != &rest ? name_of(analysis, named) :
						ws_phrase("(%s more)", ws_format_count(others)),
			       ws_format_count(named->all.tasks),
			       share(named->all.ns, analysis->free.work_ns),
			       share(named->critical.ns, analysis->free.span_ns));
		for (enum ws_remedy remedy = 0; remedy < WS_NR_REMEDIES; remedy++)
			ws_table_cell(table, named != &rest ? "%.2fx" : "n/a",
				      named->gains[remedy]);
	}
	fprintf(out,
		"\nEach name's share, and the gain from changing its code, on %u worker%s:\n\n",
		most_workers(analysis), ws_plural(most_workers(analysis)));
	ws_table_finish(table, out);
}

void ws_print_task_analysis(const struct ws_analysis_view *view, enum ws_style style, FILE *out)
{
	const struct ws_task_analysis *analysis = view->tasks;

	print_totals(analysis, style, out);
	print_sizes(analysis, style, out);
	print_speed_ups(analysis, style, out);
	print_names(analysis, style, out);
	ws_print_paragraph(out, style, describe_method());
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
			    json_real(ws_schedule_bound(&analysis->free, workers)));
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
		if (i >= analysis->nr_with_gains)
			continue;
		item = encode_sum("name", ws_json_text(name), &named->all);
		ws_json_set(item, "gain_if_twice_as_fast",
			    json_real(named->gains[WS_TWICE_AS_FAST]));
		ws_json_set(item, "gain_if_parallel", json_real(named->gains[WS_MADE_PARALLEL]));
		ws_json_append(names, item);
	}
	ws_json_set(all, "critical_path", path);
	ws_json_set(all, "names", names);
}

json_t *ws_encode_task_analysis(const struct ws_analysis_view *view)
{
	const struct ws_task_analysis *analysis = view->tasks;
	json_t *all = ws_need(json_object()), *sizes = json_array(), *notes = json_array();

	for (u64 class = 0, under = 10; class < WS_SIZE_CLASSES; class ++, under *= 10)
		if (analysis->sizes[class].tasks)
			ws_json_append(sizes, encode_sum("under_ns", ws_json_count(under),
							 &analysis->sizes[class]));
	for (u32 i = 0; i < analysis->names.nr_notes; i++)
		ws_json_append(notes, ws_json_text(analysis->names.notes[i]));

	ws_json_set(all, "tasks", ws_json_count(analysis->graph->nr_nodes));
	ws_json_set(all, "dependences", ws_json_count(analysis->graph->nr_edges));
	ws_json_set(all, "work_ns", ws_json_count(analysis->free.work_ns));
	ws_json_set(all, "span_ns", ws_json_count(analysis->free.span_ns));
	encode_speed_ups(all, analysis);
	ws_json_set(all, "sizes", sizes);
	encode_names(all, analysis);
	ws_json_set(all, "method", ws_json_text(describe_method()));
	ws_json_set(all, "notes", notes);
	ws_json_set(all, "conclusion", ws_json_text(conclude(analysis)));
	ws_json_set(all, "command", ws_json_text(test_command(view)));
	return all;
}
