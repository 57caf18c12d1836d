// SPDX-License-Identifier: GPL-2.0
/*
 * Prints a fault with the interleaving that led to it, or else what the check did and did not
 * reach.
 */
#include "view/check.h"

#include "custom/queue.h"
#include "observe/image.h"
#include "view/table.h"

#define FEW_EXECUTIONS 20000

static void print_fault(const struct ws_trace *trace, const char *name, FILE *out)
{
	static const char *const faults[WS_NR_FAULTS] = {
		[WS_FAULT_LOST] = "a task was lost",
		[WS_FAULT_DOUBLED] = "a task ran twice",
		[WS_FAULT_CORRUPT] = "a corrupt task came out, torn or never pushed",
		[WS_FAULT_UNPUBLISHED] = "a thief may not see what was written before the push",
		[WS_FAULT_OVERTAKEN] = "a slot may be overwritten before its task has been read",
		[WS_FAULT_STRANDED] = "a pop returned false and left a task behind",
		[WS_FAULT_MISCOUNTED] = "a batch steal returned the wrong number of tasks",
		[WS_FAULT_REFUSES] = "an empty queue never accepts a task",
		[WS_FAULT_UNREACHABLE] = "it hides its tasks from thieves: no steal succeeds",
		[WS_FAULT_SIZE] = "the size of an empty queue at rest is not 0",
		[WS_FAULT_NO_SIZE] =
			"it hides its tasks from thieves: its size is 0 when it has many",
		[WS_FAULT_OUT_OF_BOUNDS] = "an access is out of bounds",
		[WS_FAULT_FREED] = "memory is used after it was freed",
		[WS_FAULT_BAD_FREE] = "memory is freed twice, or was never allocated",
		[WS_FAULT_HANG] = "a call hangs",
		[WS_FAULT_CRASH] = "a call crashed",
	};
	const char *culprit = NULL;

	if (trace->fault == WS_FAULT_CRASH)
		culprit = strsignal((int)trace->culprit);
	else if (trace->fault == WS_FAULT_HANG)
		culprit = ws_name_check_thread(trace->culprit);
	else if (trace->fault != WS_FAULT_CORRUPT && trace->culprit)
		culprit = ws_name_task(trace, trace->culprit);
	ws_print_folded(out, 0, "%s: FAULT: %s%s.", name, faults[trace->fault],
			culprit ? ws_phrase(" (%s)", culprit) : "");
}

static void print_command(const struct ws_check_request *request, FILE *out)
{
	const struct ws_custom_queue *queue = ws_custom_queue(request->design);

	fputs("\nTo repeat it: wsbench check", out);
	if (queue)
		fprintf(out, " --queue %s", ws_keep(ws_shell_word(queue->source.path)));
	else
		fprintf(out, " deque=%s", ws_designs[request->design]->name);
	if (queue && *queue->source.flags)
		fprintf(out, " --queue-flags %s", ws_keep(ws_shell_word(queue->source.flags)));
	if (request->slots)
		fprintf(out, " size=%u", request->slots);
	if (request->timeout_ms != WS_CHECK_TIMEOUT_MS)
		fprintf(out, " timeout_ms=%llu", request->timeout_ms);
	fprintf(out, " seed=%llu\n", request->seed);
}

static void print_finding(const struct ws_check_request *request,
			  const struct ws_check_report *report, FILE *out)
{
	const struct ws_finding *finding = &report->finding;

	print_fault(&finding->trace, ws_designs[request->design]->name, out);
	fprintf(out, "\nThe shortest interleaving found, with size=%u", finding->slots);
	if (finding->pending)
		fprintf(out, " and %u task%s in the queue", finding->pending,
			ws_plural(finding->pending));
	if (finding->position)
		fprintf(out,
			report->subject->built_in ? ", with indices from %llu" :
						    ", after %llu tasks",
			finding->position);
	fputs(":\n\n", out);
	if (ws_print_interleaving(report, out))
		fputs("\nA stale read missed the latest store, which may have had the same value.\n"
		      "C11 allows that, unless a fence, or a release and an acquire, forbids it.\n",
		      out);
	if (finding->trace.fault == WS_FAULT_OVERTAKEN)
		fputs("\nNo release follows the read of that task, so a CPU may delay the read\n"
		      "until the slot has been written again.\n",
		      out);
	if (report->cplusplus_20)
		fputs("\nIn C++20, a relaxed store passes on no earlier release of its thread.\n",
		      out);
	print_command(request, out);
	fputs("\nNot covered: any other fault, for the check stops at its first.\n", out);
}

/* Add to the @covered and the @missed clauses what is known of how far the queue was filled. */
static void describe_sizes(const struct ws_coverage *coverage, char **covered, char **missed)
{
	u32 most = 0;
	bool open = false;

	for (u32 i = 0; i < coverage->nr_sizes; i++) {
		const struct ws_filling *filling = &coverage->sizes[i].filling;

		if (!filling->tasks)
			continue;
		ws_append(covered, "; ", "size=%u, ", coverage->sizes[i].slots);
		if (filling->grew_at)
			ws_append(covered, "", "growing at task %u and ", filling->grew_at);
		ws_append(covered, "", filling->full ? "full with %u tasks" : "taking %u tasks",
			  filling->tasks);
		most = max_t(u32, most, filling->tasks);
		open |= !filling->full && !filling->grew_at;
	}
	if (open)
		ws_append(missed, "; ", "a queue that is full or grows, for this one did neither");
	ws_append(missed, "; ", "other sizes, and more than %u tasks at once", most);
}

static void describe_threads(const struct ws_check_report *report, char **covered, char **missed)
{
	const struct ws_coverage *coverage = &report->coverage;
	const struct ws_subject *subject = report->subject;

	ws_append(covered, "; ", "%d threads with a queue each, %s pushing%s", WS_CHECK_THREADS,
		  subject->built_in ? "one" : "two", subject->has_batch ? "; batch steals" : "");
	ws_append(covered, "; ", "threads stalled in mid-call");
	if (coverage->stale_loads)
		ws_append(covered, "; ", "stale loads, under %s's rules",
			  report->cplusplus_20 ? "C++20" : "C11");
	if (coverage->sleep > 1)
		ws_append(covered, "; ", "a thief asleep for 2^%d operations",
			  fls64(coverage->sleep) - 1);
	ws_append(missed, "; ", "a thief asleep for %s", coverage->sleep > 1 ? "longer" : "long");
	ws_append(missed, "; ", "tasks of other than %s",
		  subject->words > 1 ? "two words" : "one word");
}

/* Which words of a user's queue are its indices is not known, only which ones count up. */
static void describe_counters(const struct ws_check_report *report, char **covered, char **missed)
{
	const struct ws_coverage *coverage = &report->coverage;

	if (coverage->wrap_bits)
		ws_append(covered, "; ", "%s that pass 2^%u",
			  report->subject->built_in ? "indices" : "counters", coverage->wrap_bits);
	else if (coverage->passed)
		ws_append(covered, "; ", "%llu tasks through one queue", coverage->passed);
	if (coverage->wrap_bits < 64)
		ws_append(missed, "; ",
			  coverage->wrap_bits ? "higher counts" :
						"a counter that wraps later than that");
}

static void print_notes(const struct ws_coverage *coverage, FILE *out)
{
	const u64 address = ws_image_address(coverage->dependent_write);
	struct ws_source_line line;

	if (coverage->cut_short)
		ws_print_field(
			out, "Warning", "%s %s",
			"the check was cut short. Unless one script wrote too much to be undone,",
			"a larger timeout_ms lets it finish.");
	if (coverage->executions < FEW_EXECUTIONS)
		ws_print_field(
			out, "Warning", "%s",
			"its calls are so slow that the sample is small; shorten any back-off.");
	if (coverage->hidden_tasks)
		ws_print_field(
			out, "Note", "%s",
			"thieves alone cannot always empty it, so a stalled owner strands tasks.");
	if (!address)
		return;
	ws_find_lines(ws_image->path, &address, 1, &line);
	ws_print_field(out, "Note", "%s:%ld %s %s", basename(line.path ?: "?"), line.number,
		       "reuses a slot after a load that does not acquire. CPUs keep a store behind",
		       "the branch that it depends on, but C11 does not promise that.");
	free(line.path);
}

static void print_coverage(const struct ws_check_request *request,
			   const struct ws_check_report *report, FILE *out)
{
	const struct ws_coverage *coverage = &report->coverage;
	char *covered = NULL;
	char *missed = ws_sprintf("every interleaving, for these are a sample and no proof");

	describe_sizes(coverage, &covered, &missed);
	if (coverage->walked)
		ws_append(&covered, "; ", "a long life with up to %u tasks", coverage->walked);
	describe_threads(report, &covered, &missed);
	describe_counters(report, &covered, &missed);
	fprintf(out, "%s: no fault found in %llu executions.\n\n",
		ws_designs[request->design]->name, coverage->executions);
	ws_print_field(out, "Covered", "%s.", ws_keep(covered));
	print_notes(coverage, out);
	fputc('\n', out);
	ws_print_folded(out, 2, "Not covered: %s; %s; %s.", ws_keep(missed),
			"a load that reads from a later store, unless it is of a task",
			"and two stores that reach one word in the reverse of their order in time");
}

void ws_print_check(const struct ws_check_request *request, const struct ws_check_report *report,
		    FILE *out)
{
	if (report->finding.trace.fault)
		print_finding(request, report, out);
	else
		print_coverage(request, report, out);
}
