// SPDX-License-Identifier: GPL-2.0
/* Prints a fault with the interleaving that led to it, and what the check did not cover. */
#include "view/check.h"

#include <stdlib.h>

#include "custom/lines.h"
#include "util/words.h"
#include "view/table.h"

#define TEXT_SIZE 160
#define CODE_WIDTH 60
#define FEW_EXECUTIONS 20000

/* Of a thread that spins, only this many equal steps are shown. */
#define MOST_REPEATS 2

static void print_value(struct ws_text *text, const struct ws_trace *trace, u64 value)
{
	const u64 task = ws_is_task(value) ? value : ~value;

	if (!ws_is_task(task))
		ws_text_printf(text, (value + BIT(20)) >> 21 ? "%#llx" : "%lld", value);
	else if (task - WS_TASK_TAG < trace->first_task)
		ws_text_printf(text, "an earlier task");
	else
		ws_text_printf(text, "task %llu", task - WS_TASK_TAG - trace->first_task + 1);
}

static void print_place(struct ws_text *text, const struct ws_subject *subject, const void *at)
{
	const struct ws_part *part = ws_part_at(subject, at);
	const size_t offset = part ? at - part->at : 0;

	if (part && part->queue)
		ws_text_printf(text, "thief %u's ", part->queue);
	ws_text_printf(text, "%s", part ? part->name : "memory outside the queue");
	if (part && part->stride)
		ws_text_printf(text, "[%zu]", offset / part->stride);
	if (part && (part->stride ? offset % part->stride : offset))
		ws_text_printf(text, "+%zu", part->stride ? offset % part->stride : offset);
}

static void print_call(struct ws_text *text, const struct ws_trace *trace,
		       const struct ws_step *step)
{
	static const char *const names[] = { "push", "pop", "steal", "size", "init" };
	const bool called = step->kind == WS_STEP_CALL;

	if (step->operation == WS_OP_CYCLE_STEALS) {
		ws_text_printf(text, "%llu times, pushes a task, and thief %d steals one",
			       step->value, WS_CHECK_THREADS - 1);
	} else if (step->operation == WS_OP_CYCLE_POPS) {
		ws_text_printf(text, "%llu times, pops every task and pushes as many", step->value);
	} else if (called != (step->operation == WS_OP_PUSH) || step->failed) {
		ws_text_printf(text, called ? "calls %s" : "%s returns %s", names[step->operation],
			       step->failed ? "false" : "true");
	} else {
		ws_text_printf(text, called ? "calls %s with " : "%s returns ",
			       names[step->operation]);
		print_value(text, trace, step->value);
	}
}

static void print_step(struct ws_text *text, const struct ws_check_report *report,
		       const struct ws_step *step)
{
	static const char *const orders[] = { "relaxed", "consume", "acquire",
					      "release", "acq_rel", "seq_cst" };

	if (step->kind == WS_STEP_CALL || step->kind == WS_STEP_RETURN) {
		print_call(text, &report->trace, step);
	} else if (step->kind == WS_STEP_FENCE) {
		ws_text_printf(text, "  %s fence", orders[step->value % ARRAY_SIZE(orders)]);
	} else if (step->kind == WS_STEP_INTERRUPT) {
		ws_text_printf(text, "  heavy barrier");
	} else {
		const bool update = step->kind == WS_STEP_UPDATE;

		ws_text_printf(text, "  %s ",
			       step->failed		  ? "fails to change" :
			       update			  ? "changes" :
			       step->kind == WS_STEP_READ ? "reads" :
							    "writes");
		print_place(text, report->subject, step->at);
		ws_text_printf(text, update ? " from " : " = ");
		print_value(text, &report->trace, update ? step->old : step->value);
		if (update && !step->failed) {
			ws_text_printf(text, " to ");
			print_value(text, &report->trace, step->value);
		}
		ws_text_printf(text, "%s", step->stale ? " (stale)" : "");
	}
}

/* Leave out the second word of a task that moves whole, and most turns of a thread that spins. */
static bool is_redundant(const struct ws_step *steps, const struct ws_step *step)
{
	const struct ws_step *last = step - 1;
	u32 repeats = 0;

	if (step == steps || !step->at)
		return false;
	if (last->thread == step->thread && last->kind == step->kind &&
	    last->at + sizeof(u64) == step->at && ws_is_task(last->value) &&
	    last->value == ~step->value)
		return true;
	for (; last >= steps && (last->thread != step->thread || last->kind != WS_STEP_CALL);
	     last--)
		repeats += last->thread == step->thread && last->site == step->site &&
			   last->at == step->at && last->value == step->value;
	return repeats >= MOST_REPEATS;
}

/* Return whether any read was stale. */
static bool print_steps(const struct ws_check_request *request,
			const struct ws_check_report *report, FILE *out)
{
	const struct ws_trace *trace = &report->trace;
	struct ws_source_line *lines = ws_need(calloc(trace->count + 1, sizeof(*lines)));
	const void **sites = ws_need(calloc(trace->count + 1, sizeof(*sites)));
	struct ws_table *table = ws_table_new(WS_PLAIN);
	bool stale = false;

	for (u32 i = 0; i < trace->count; i++)
		sites[i] = trace->steps[i].site;
	ws_find_lines(ws_custom_queue(request->design), sites, trace->count, lines);

	ws_table_column(table, "thread", WS_LEFT);
	ws_table_column(table, "step", WS_LEFT);
	ws_table_column(table, "line", WS_LEFT);
	ws_table_column(table, "source", WS_LEFT);
	for (u32 i = 0; i < trace->count; i++) {
		const struct ws_step *step = &trace->steps[i];
		char buffer[TEXT_SIZE];
		struct ws_text text;

		ws_text_init(&text, buffer, sizeof(buffer));
		print_step(&text, report, step);
		stale |= step->stale;
		if (!is_redundant(trace->steps, step)) {
			ws_table_row(table);
			ws_table_cell(table, step->thread ? "thief %u" : "owner", step->thread);
			ws_table_cell(table, "%s", buffer);
			ws_table_cell(table, "%s", lines[i].place);
			ws_table_cell(table, "%.*s%s", CODE_WIDTH, lines[i].code,
				      strlen(lines[i].code) > CODE_WIDTH ? "..." : "");
		}
		free(lines[i].place);
		free(lines[i].code);
	}
	ws_table_finish(table, out);
	free(sites);
	free(lines);
	return stale;
}

static void print_fault(const struct ws_trace *trace, const char *name, FILE *out)
{
	static const char *const faults[WS_NR_FAULTS] = {
		[WS_FAULT_LOST] = "a task was lost",
		[WS_FAULT_DOUBLED] = "a task ran twice",
		[WS_FAULT_CORRUPT] = "a corrupt task came out, torn or never pushed",
		[WS_FAULT_UNPUBLISHED] = "a thief may not see what was written before the push",
		[WS_FAULT_STRANDED] = "a pop returned false and left a task behind",
		[WS_FAULT_SIZE] = "the size of an empty queue at rest is not 0",
		[WS_FAULT_HANG] = "a call hangs",
		[WS_FAULT_CRASH] = "a call crashed",
	};
	char buffer[TEXT_SIZE];
	struct ws_text text;

	ws_text_init(&text, buffer, sizeof(buffer));
	if (trace->fault == WS_FAULT_CRASH)
		ws_text_printf(&text, "%s", strsignal((int)trace->culprit));
	else if (trace->fault == WS_FAULT_HANG)
		ws_text_printf(&text, trace->culprit ? "thief %llu" : "owner", trace->culprit);
	else if (trace->fault != WS_FAULT_CORRUPT && trace->fault != WS_FAULT_SIZE)
		print_value(&text, trace, trace->culprit);
	ws_print_folded(out, 0, text.length ? "%s: FAULT: %s (%s)." : "%s: FAULT: %s.%s", name,
			faults[trace->fault], buffer);
}

static void print_finding(const struct ws_check_request *request,
			  const struct ws_check_report *report, FILE *out)
{
	const struct ws_custom_queue *queue = ws_custom_queue(request->design);
	char *word = ws_shell_word(queue ? queue->path : ws_designs[request->design]->name);

	print_fault(&report->trace, ws_designs[request->design]->name, out);
	fprintf(out, "\nThe shortest interleaving found, on a ring of %u slots", report->slots);
	if (report->position)
		fprintf(out, queue ? ", after %llu tasks" : ", with indices from %llu",
			report->position);
	fputs(":\n\n", out);
	if (print_steps(request, report, out))
		fputs("\nA stale read got an older value than the latest. C11 allows that,\n"
		      "unless a fence, or a release and an acquire, forbids it.\n",
		      out);

	if (queue && strstr(queue->text, "asm"))
		fputs("\nThe check cannot see inline assembly. If a fence is written so,\n"
		      "this fault may be false: use atomic_thread_fence() for the check.\n",
		      out);

	fputs("\nTo repeat it: wsbench check ", out);
	fprintf(out, queue ? "--queue %s" : "deque=%s", word);
	free(word);
	if (request->slots)
		fprintf(out, " size=%u", request->slots);
	fprintf(out, " seed=%llu\n", request->seed);
}

static void print_coverage(const struct ws_check_request *request,
			   const struct ws_check_report *report, FILE *out)
{
	char *sizes = NULL;

	for (u32 i = 0; i < WS_CHECK_SIZES && report->sizes[i]; i++)
		ws_append(&sizes, ", ", "%u", report->sizes[i]);
	fprintf(out, "%s: no fault found in %llu executions.\n\n",
		ws_designs[request->design]->name, report->executions);
	ws_print_field(out, "Covered",
		       "rings of %s slots; an owner and up to %d thieves; %s; %s; %s%u.", sizes,
		       WS_CHECK_THREADS - 1, "threads stalled at any access",
		       "store buffering and other reordering under C11's rules",
		       "a thief asleep for 2^8 and 2^16 operations; indices that pass 2^",
		       report->index_bits);
	if (report->executions < FEW_EXECUTIONS)
		ws_print_field(
			out, "Warning", "%s",
			"its calls are so slow that the sample is small; shorten any back-off.");
	if (report->hidden_tasks)
		ws_print_field(
			out, "Note", "%s",
			"thieves alone cannot always empty it, so a stalled owner strands tasks.");
	free(sizes);
}

void ws_print_check(const struct ws_check_request *request, const struct ws_check_report *report,
		    FILE *out)
{
	if (report->trace.fault)
		print_finding(request, report, out);
	else
		print_coverage(request, report, out);
	fputc('\n', out);
	ws_print_folded(out, 2, "Not covered: %s; %s; %s; and %s.",
			"every interleaving, for these are a sample and no proof; larger rings",
			"tasks of other than two words; higher indices; a thief asleep for longer",
			"a load that reads from a later store; inline assembly",
			"a CPU on which a seq_cst read-modify-write is no full fence");
}
