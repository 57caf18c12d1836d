// SPDX-License-Identifier: GPL-2.0
/* Says what a graph holds, what bounds its marking, and how to test that. */
#include "view/reports.h"

#include "util/json.h"
#include "workloads/mark_bits.h"

/* The shape is no obstacle while the bound is this share of the workers. */
#define SCALES 0.75

/* More workers are of little use once the bound has reached this share of its limit. */
#define ENOUGH 0.9

/* An array matters if it holds this share of all references that marking follows. */
#define LARGE_ARRAY 0.05

/* With more references than this for each object, scanning them outweighs visiting the objects. */
#define MANY_REFERENCES 8

/* Weakly held objects are worth a sentence if there is one for this many that are marked. */
#define MANY_WEAKLY_HELD 10

/* The CPUs of the simulated machine "large". */
#define MOST_SIMULATED 256

/* The counts that the table and the JSON both give. One that is unknown does not apply. */
struct counts {
	struct count {
		const char *key;
		const char *name; /* indented if it is a part of an earlier count */
		u64 value;
	} at[13];
};

static struct counts list_counts(const struct ws_analysis *analysis)
{
	const struct ws_unmarked *unmarked = analysis->unmarked;
	const struct ws_depths *depths = &analysis->depths;
	const struct ws_heap *heap = analysis->heap;
	const u64 objects = analysis->graph->nr_nodes, none = WS_UNKNOWN;

	return (struct counts){ {
		{ "objects", "objects", objects },
		{ "classes", "  classes", heap ? heap->objects[WS_OBJECT_CLASS] : none },
		{ "instances", "  instances", heap ? heap->objects[WS_OBJECT_INSTANCE] : none },
		{ "object_arrays", "  object arrays",
		  heap ? heap->objects[WS_OBJECT_ARRAY] : none },
		{ "primitive_arrays", "  primitive arrays",
		  heap ? heap->objects[WS_OBJECT_PRIMITIVE_ARRAY] : none },
		{ "references", "references", analysis->graph->nr_edges },
		{ "missing_references", "references to missing objects",
		  heap ? heap->missing : none },
		{ "roots", "roots", depths->nr_roots },
		{ "reachable", "reachable", depths->reachable },
		{ "unreachable", "unreachable", objects - depths->reachable },
		{ "weakly_held", "  weakly held", unmarked ? unmarked->weakly_held : none },
		{ "unaccounted", "  unaccounted", unmarked ? unmarked->unaccounted : none },
		{ "depth", "depth", depths->depth },
	} };
}

static const char *describe(const struct ws_obstacle *obstacle)
{
	const char *size = ws_format_count(obstacle->size);

	if (obstacle->is_array)
		return ws_phrase("%s with %s references, from %s", obstacle->what, size,
				 obstacle->from);
	return ws_phrase("%s deep %s, from %s", size, obstacle->what, obstacle->from);
}

/* The fewest workers whose bound is nearly that of any number. */
static u64 enough_workers(const struct ws_depths *depths, double limit)
{
	u64 low = 1, high = depths->reachable;

	while (low < high) {
		const u64 middle = low + (high - low) / 8;

		if (ws_speed_up_bound(depths, middle) >= ENOUGH * limit)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Add the clause that blames the longest chain, or several if they are about as long. */
static void blame_chain(char **text, const struct ws_analysis *analysis)
{
	const struct ws_obstacle *chains = analysis->chains;
	const bool several = analysis->nr_chains > 1 && chains[1].size >= ENOUGH * chains->size;

	if (analysis->nr_chains)
		ws_append(text, ", ", "because of %s %s",
			  several ? "chains such as one" : "a chain", describe(chains));
}

static char *conclude_limited(const struct ws_analysis *analysis, const char *subject, double limit)
{
	const u64 enough = enough_workers(&analysis->depths, limit);
	char *text = ws_sprintf("No collector can mark this %s more than %.1fx faster than %s",
				subject, limit, "one thread, however many it has");

	blame_chain(&text, analysis);
	ws_append(&text, ". ", "More than %llu worker%s can add little to that.", enough,
		  ws_plural(enough));
	return text;
}

static char *conclude_open(const struct ws_analysis *analysis, const char *subject, double limit,
			   u32 workers)
{
	char *text = ws_sprintf("The shape of this %s does not rule out %u worker%s", subject,
				workers, ws_plural(workers));

	if (analysis->nr_arrays &&
	    analysis->arrays->size >= LARGE_ARRAY * (double)analysis->reachable_edges)
		ws_append(&text, ", ", "provided that the collector splits its largest array");
	ws_append(&text, ". ", "It allows at most %.1fx on any number", limit);
	if (limit < MOST_SIMULATED)
		blame_chain(&text, analysis);
	ws_append(&text, "", ".");
	return text;
}

static bool is_open(const struct ws_depths *depths, u32 workers)
{
	return ws_speed_up_bound(depths, workers) >= SCALES * workers;
}

/* Give the bound with and without the unaccounted objects, and conclude only what both allow. */
static char *conclude_in_doubt(const struct ws_analysis *analysis, u32 workers)
{
	const double if_garbage = ws_speed_up_bound(&analysis->depths, WS_UNKNOWN);
	const double if_live = ws_speed_up_bound(&analysis->if_live, WS_UNKNOWN);
	const bool open = is_open(&analysis->depths, workers);
	const u32 count = analysis->unmarked->unaccounted;
	char *text = ws_sprintf("No root leads to %s objects, %s of the heap",
				ws_format_count(count),
				ws_format_share((double)count / analysis->graph->nr_nodes));

	if (ws_heap_lacks_stacks(analysis->heap))
		ws_append(&text, ", ", "and this dump omits local variables, as jhsdb's do");
	ws_append(&text, ". ", "If those objects are garbage, the heap allows at most %.1fx",
		  if_garbage);
	ws_append(&text, ". ", "If they are live, it allows about %.1fx", if_live);
	if (analysis->chain_if_live.size) {
		/* The chain may be live and the rest garbage, or the reverse. */
		ws_append(&text, ", ", "because of a chain %s", describe(&analysis->chain_if_live));
		ws_append(&text, ". ",
			  "If only some are live, the bound may lie outside that range");
	}
	if (analysis->chain_if_live.size || open != is_open(&analysis->if_live, workers)) {
		ws_append(&text, ". ", "A dump from jcmd PID GC.heap_dump settles that, %s",
			  "since all that it holds is live");
	} else if (open) {
		ws_append(&text, ". ", "Either way, its shape does not rule out %u worker%s",
			  workers, ws_plural(workers));
	} else {
		ws_append(&text, ". ", "Either way, no collector can mark it more than %.1fx %s",
			  fmax(if_garbage, if_live), "faster than one thread");
		blame_chain(&text, analysis);
	}
	ws_append(&text, "", ".");
	return text;
}

static char *conclude_from_shape(const struct ws_analysis *analysis, u32 most)
{
	const char *subject = analysis->heap ? "heap" : "graph";
	const double limit = ws_speed_up_bound(&analysis->depths, WS_UNKNOWN);
	const bool open = is_open(&analysis->depths, most);
	const double references = (double)analysis->reachable_edges / analysis->depths.reachable;
	char *text = open ? conclude_open(analysis, subject, limit, most) :
			    conclude_limited(analysis, subject, limit);

	if (!open && references > MANY_REFERENCES)
		ws_append(&text, " ", "But that counts only objects, and there are %.0f %s",
			  references,
			  "references for each: more workers can share the scanning of those.");
	return text;
}

static const char *conclude(const struct ws_analysis_view *view)
{
	const struct ws_analysis *analysis = view->analysis;
	const struct ws_unmarked *unmarked = analysis->unmarked;
	const u32 most = view->workers.at[view->workers.count - 1];
	char *text = ws_analysis_in_doubt(analysis) ? conclude_in_doubt(analysis, most) :
						      conclude_from_shape(analysis, most);

	if (unmarked)
		ws_append(
			&text, " ", "This covers marking the whole heap. %s",
			"It says nothing of young collections, or of a collector's other phases.");
	else if (analysis->heap)
		ws_append(&text, " ", "This covers only what the object %#llx leads to.",
			  view->root);
	else if (ws_looks_like_tasks(analysis->graph))
		ws_append(&text, " ", "If these are tasks, that does not hold, as %s.",
			  WS_IGNORES_COSTS);
	if (unmarked && unmarked->weakly_held > analysis->depths.reachable / MANY_WEAKLY_HELD)
		ws_append(&text, " ", "A collector does not mark the %s objects that %s.",
			  ws_format_count(unmarked->weakly_held),
			  "only weak or phantom references hold");
	return ws_keep(text);
}

const char *ws_test_command(const struct ws_analysis_view *view, u64 bytes, const char *words,
			    const char *output)
{
	/* The queues and their reserve of a quarter come on top. */
	const u64 gibibytes = DIV_ROUND_UP(bytes * 3 / 2 + (64 << 20), 1 << 30);
	const char *path = strcmp(view->request->path, "-") != 0 ? view->request->path : "FILE";
	char *text = ws_sprintf("wsbench run --machine large --%s %s",
				view->tasks ? "tasks" : "graph", ws_keep(ws_shell_word(path)));

	if (words)
		ws_append(&text, " ", "%s", words);
	if (gibibytes > 1)
		ws_append(&text, " ", "memory=%lluG", gibibytes);
	ws_append(&text, " ", "-L workers=1");
	for (u32 i = 0; i < view->workers.count; i++) {
		if (view->workers.at[i] > 1)
			ws_append(&text, ",", "%u",
				  min_t(u32, view->workers.at[i], MOST_SIMULATED));
		if (view->workers.at[i] >= MOST_SIMULATED)
			break;
	}
	ws_append(&text, " ", "-r 1 -o %s", output);
	return ws_keep(text);
}

/* A run needs the graph, its marks and a stack. */
static const char *test_command(const struct ws_analysis_view *view)
{
	const struct ws_graph *graph = view->analysis->graph;
	const u64 marks = graph->nr_roots ? ws_mark_count_bits(graph) / 8 : 0;
	const char *columns = view->request->columns;
	char *words __free(free) = NULL;

	if (columns)
		ws_append(&words, " ", "--columns %s", ws_keep(ws_shell_word(columns)));
	if (view->root != WS_UNKNOWN)
		ws_append(&words, " ", "--root %llu", view->root);
	if (!view->analysis->heap)
		ws_append(&words, " ", "chunking=fanout");
	return ws_test_command(view, graph->bytes + 16ULL * graph->nr_nodes + marks, words,
			       "marking.json");
}

static void print_counts(const struct ws_analysis *analysis, enum ws_style style, FILE *out)
{
	const struct counts counts = list_counts(analysis);
	struct ws_table *table = ws_table_with(style, analysis->heap ? "heap" : "graph", ">count");

	for (const struct count *at = counts.at; at < counts.at + ARRAY_SIZE(counts.at); at++) {
		if (at->value == WS_UNKNOWN)
			continue;
		/* Markdown would drop an indent. */
		ws_table_cells(table, at->name + (style == WS_MARKDOWN ? strspn(at->name, " ") : 0),
			       ws_format_count(at->value));
	}
	ws_table_finish(table, out);
}

static void print_bounds(const struct ws_analysis_view *view, enum ws_style style, FILE *out)
{
	const bool doubt = ws_analysis_in_doubt(view->analysis);
	struct ws_table *table = ws_table_with(style, ">workers", ">most speed-up");

	if (doubt)
		ws_table_column(table, "if the unaccounted are live", WS_RIGHT);
	for (u32 i = 0; i < view->workers.count; i++) {
		ws_table_cell(table, "%u", view->workers.at[i]);
		ws_table_cell(table, "%.2fx",
			      ws_speed_up_bound(&view->analysis->depths, view->workers.at[i]));
		if (doubt)
			ws_table_cell(table, "%.2fx",
				      ws_speed_up_bound(&view->analysis->if_live,
							view->workers.at[i]));
	}
	fputc('\n', out);
	ws_table_finish(table, out);
	ws_print_paragraph(
		out, style,
		ws_phrase("If each object takes one step, marking on P workers takes at least %s",
			  "k + (objects at distance k or more) / P steps, for every k."));
}

static void print_findings(FILE *out, enum ws_style style, const char *title,
			   const struct ws_obstacle *findings, u32 count)
{
	if (count)
		fprintf(out, "\n%s:\n%s", title, style == WS_MARKDOWN ? "\n" : "");
	for (u32 i = 0; i < count; i++)
		fprintf(out, "%s%s\n", style == WS_MARKDOWN ? "- " : "  ",
			ws_harmless(style, describe(&findings[i])));
}

void ws_print_analysis(const struct ws_analysis_view *view, enum ws_style style, FILE *out)
{
	const struct ws_analysis *analysis = view->analysis;

	print_counts(analysis, style, out);
	print_bounds(view, style, out);
	print_findings(out, style, "The longest chains", analysis->chains, analysis->nr_chains);
	print_findings(out, style, analysis->heap ? "The largest arrays" : "The widest nodes",
		       analysis->arrays, analysis->nr_arrays);
	fprintf(out, "\nTo %s on a simulated machine:\n\n    %s\n",
		ws_analysis_in_doubt(analysis) ? "mark only what is reachable" : "mark it",
		test_command(view));
	ws_print_paragraph(out, style, conclude(view));
}

static json_t *encode_findings(const struct ws_obstacle *findings, u32 count)
{
	json_t *list = ws_need(json_array());

	for (u32 i = 0; i < count; i++) {
		json_t *item = ws_need(json_object());

		ws_json_set(item, findings[i].is_array ? "references" : "depth",
			    ws_json_count(findings[i].size));
		ws_json_set(item, "description", ws_json_text(describe(&findings[i])));
		ws_json_append(list, item);
	}
	return list;
}

static json_t *encode_bounds(const struct ws_analysis_view *view, const struct ws_depths *depths)
{
	json_t *bounds = ws_need(json_object());

	for (u32 i = 0; i < view->workers.count; i++)
		ws_json_set(bounds, ws_phrase("%u", view->workers.at[i]),
			    json_real(ws_speed_up_bound(depths, view->workers.at[i])));
	return bounds;
}

json_t *ws_encode_analysis(const struct ws_analysis_view *view)
{
	const struct ws_analysis *analysis = view->analysis;
	json_t *all = ws_need(json_object());
	const struct counts counts = list_counts(analysis);

	for (const struct count *at = counts.at; at < counts.at + ARRAY_SIZE(counts.at); at++)
		if (at->value != WS_UNKNOWN)
			ws_json_set(all, at->key, ws_json_count(at->value));
	ws_json_set(all, "speedup_bound", encode_bounds(view, &analysis->depths));
	if (ws_analysis_in_doubt(analysis))
		ws_json_set(all, "speedup_bound_if_live", encode_bounds(view, &analysis->if_live));
	ws_json_set(all, "chains", encode_findings(analysis->chains, analysis->nr_chains));
	ws_json_set(all, "arrays", encode_findings(analysis->arrays, analysis->nr_arrays));
	ws_json_set(all, "conclusion", ws_json_text(conclude(view)));
	ws_json_set(all, "command", ws_json_text(test_command(view)));
	return all;
}
