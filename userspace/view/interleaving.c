// SPDX-License-Identifier: GPL-2.0
/* Puts each step of a trace into words, with the name of its memory and its line of source. */
#include "view/check.h"

#include "custom/compile.h"
#include "observe/image.h"
#include "util/file.h"
#include "view/table.h"

#define TEXT_SIZE 256
#define CODE_WIDTH 60

/* Of a thread that spins, only this many equal steps are shown. */
#define MOST_REPEATS 2

const char *ws_name_task(const struct ws_trace *trace, u64 task)
{
	const u64 number = (ws_is_task(task) ? task : ~task) - WS_TASK_TAG;

	if (number < trace->first_task)
		return "an earlier task";
	return ws_phrase("task %llu", number - trace->first_task + 1);
}

const char *ws_name_check_thread(u32 thread)
{
	if (thread == WS_SET_UP_THREAD)
		return "set-up";
	return thread ? ws_phrase("thief %u", thread) : "owner";
}

static const char *owned(u32 thread, const char *name)
{
	return thread ? ws_phrase("%s's %s", ws_name_check_thread(thread), name) : name;
}

static const char *name_item(const char *name, s64 offset, s64 stride)
{
	const s64 index = stride ? (offset - (offset < 0 ? stride - 1 : 0)) / stride : 0;

	if (stride)
		name = ws_phrase("%s[%lld]", name, index);
	return offset == index * stride ? name :
					  ws_phrase("%s%+lld", name, offset - index * stride);
}

/* The name in the source, or NULL if it is not known. */
static const char *name_variable(enum ws_scope scope, const struct ws_place *place, u32 size)
{
	struct ws_text text = WS_LOCAL_TEXT(TEXT_SIZE);

	return ws_types_name(ws_image->types, scope, place->offset, size, &text) ?
		       ws_phrase("%s", text.buffer) :
		       NULL;
}

static const char *name_place(const struct ws_subject *subject, const struct ws_place *place,
			      const void *at, u32 size)
{
	const struct ws_part *part = ws_part_at(subject, at);
	const char *name;

	if (part)
		return owned(part->queue, name_item(part->name, at - part->at, (s64)part->stride));
	if (place->holder == WS_BLOCK) {
		name = place->number ? ws_phrase("block%u", place->number) : "constructors' blocks";
		return name_item(name, place->offset, 0);
	}
	if (place->holder == WS_SLOTS)
		name = name_item("slots", place->offset, subject->words * sizeof(u64));
	else if (place->holder == WS_QUEUE)
		name = name_variable(WS_IN_QUEUE, place, size) ?:
								 name_item("wsq", place->offset, 0);
	else if (place->holder == WS_THREAD_LOCALS)
		name = name_variable(WS_IN_THREAD, place, size) ?: "thread-local memory";
	else if (place->holder == WS_VARIABLE)
		name = name_variable(WS_IN_FILE, place, size) ?: "file-scope memory";
	else if ((uintptr_t)at >> 12)
		name = "memory outside the queue";
	else
		name = ws_phrase("address %zu", (size_t)at);
	return owned(place->number, name);
}

/* @target is what @value points to, if that is known. */
static const char *name_value(const struct ws_check_report *report, u64 value,
			      const struct ws_place *target)
{
	if (ws_is_task(value) || ws_is_task(~value))
		return ws_name_task(&report->finding.trace, value);
	if (target && target->holder)
		return ws_phrase("&%s",
				 name_place(report->subject, target, (void *)(uintptr_t)value, 1));
	return ws_phrase((value + BIT(20)) >> 21 ? "%#llx" : "%lld", value);
}

static const char *describe_call(const struct ws_check_report *report, const struct ws_step *step)
{
	static const char *const calls[] = {
		[WS_OP_PUSH] = "push",
		[WS_OP_POP] = "pop",
		[WS_OP_STEAL] = "steal",
		[WS_OP_STEAL_BATCH] = "steal_batch",
		[WS_OP_SIZE] = "size",
		[WS_OP_INIT] = "init",
		[WS_OP_DESTROY] = "destroy",
		[WS_OP_FILL] = "pushes a task",
		[WS_OP_DRAIN] = "pops a task",
		[WS_OP_CYCLE_STEALS] = "pushes a task, and another thief steals one",
		[WS_OP_CYCLE_POPS] = "pops every task and pushes as many",
	};
	const char *call = calls[step->operation], *value = name_value(report, step->value, NULL);
	const bool push = step->operation == WS_OP_PUSH;

	if (step->operation >= WS_OP_FILL)
		return ws_phrase("%llu times, %s", step->value, call);
	if (step->kind == WS_STEP_CALL && push)
		return ws_phrase("calls push with %s", value);
	if (step->kind == WS_STEP_CALL)
		return ws_phrase("calls %s%s", call,
				 step->value ? ws_phrase(" on thief %llu's queue", step->value) :
					       "");
	if (push || step->failed)
		return ws_phrase("%s returns %s", call, step->failed ? "false" : "true");
	if (step->operation == WS_OP_STEAL_BATCH)
		return ws_phrase("%s returns %s, of %llu", call, value, step->old);
	return ws_phrase("%s returns %s", call, value);
}

static const char *why_invalid(const struct ws_trace *trace, const struct ws_place *place, u32 size)
{
	if (trace->fault == WS_FAULT_FREED)
		return ", which is freed";
	if (place->holder == WS_QUEUE && (u64)place->offset <= place->size - size)
		return ", which is padding";
	return place->size ? ws_phrase(", outside its %llu bytes", place->size) : "";
}

static const char *describe_access(const struct ws_check_report *report, const struct ws_step *step,
				   const struct ws_step_places *places)
{
	const char *place = name_place(report->subject, &places->at, step->at, step->size);
	const char *value = name_value(report, step->value, &places->value);
	const char *old = name_value(report, step->old, &places->old);
	const char *verb = step->kind == WS_STEP_READ ? "reads" : "writes";
	const char *stale = step->stale ? " (stale)" : "";
	const bool update = step->kind == WS_STEP_UPDATE;

	if (step->invalid)
		return ws_phrase("  %s %s%s", update ? "changes" : verb, place,
				 why_invalid(&report->finding.trace, &places->at, step->size));
	if (!update)
		return ws_phrase("  %s %s = %s%s", verb, place, value, stale);
	if (step->failed)
		return ws_phrase("  fails to change %s from %s%s", place, old, stale);
	return ws_phrase("  changes %s from %s to %s%s", place, old, value, stale);
}

static const char *describe_step(const struct ws_check_report *report, const struct ws_step *step,
				 const struct ws_step_places *places)
{
	static const char *const orders[] = { "relaxed", "consume", "acquire",
					      "release", "acq_rel", "seq_cst" };

	switch (step->kind) {
	case WS_STEP_CALL:
	case WS_STEP_RETURN:
		return describe_call(report, step);
	case WS_STEP_FENCE:
		return ws_phrase("  %s fence", orders[step->value % ARRAY_SIZE(orders)]);
	case WS_STEP_INTERRUPT:
		return "  heavy barrier";
	case WS_STEP_ALLOCATE:
		return ws_phrase("  allocates block%u, of %llu bytes", places->at.number,
				 step->value);
	case WS_STEP_FREE:
		return ws_phrase("  frees %s",
				 name_place(report->subject, &places->at, step->at, 1));
	case WS_STEP_INDEX:
		return ws_phrase("  uses index %lld, which the array lacks", step->value);
	case WS_STEP_ABORT:
		return "  aborts";
	case WS_STEP_GAP:
		return "  ...";
	default:
		return describe_access(report, step, places);
	}
}

static bool is_second_word(const struct ws_step *step, const struct ws_step *first)
{
	return first->thread == step->thread && first->kind == step->kind &&
	       first->stale == step->stale && first->at + sizeof(u64) == step->at &&
	       ws_is_task(first->value) && first->value == ~step->value;
}

/* Leave out the second word of a task that moves whole, and most turns of a thread that spins. */
static bool is_redundant(const struct ws_trace *trace, const struct ws_step *step)
{
	const struct ws_step *steps = trace->steps, *last = step - 1;
	u32 repeats = 0;

	if (step == steps || step->invalid || step->kind == WS_STEP_CALL)
		return false;
	if (is_second_word(step, last) ||
	    (step + 1 < steps + trace->count && is_second_word(step, step + 1)))
		return true;
	for (; last >= steps && (last->thread != step->thread || last->kind != WS_STEP_CALL);
	     last--)
		repeats += last->thread == step->thread && last->kind == step->kind &&
			   last->site == step->site && last->at == step->at &&
			   last->value == step->value && last->stale == step->stale;
	return repeats >= MOST_REPEATS;
}

/* The text is left out if the file is not at hand, as after a pipe. */
static void add_source(struct ws_table *table, const struct ws_source_line *line)
{
	const char *carried = line->path ? ws_carried_text(line->path) : "";
	char *text = carried || !strncmp(line->path, "/dev/", strlen("/dev/")) ?
			     NULL :
			     ws_read_file(line->path, NULL);
	const char *at = text ?: carried ?: "";
	int length;

	for (long number = 1; number < line->number && *at; at++)
		number += *at == '\n';
	at += strspn(at, " \t");
	length = (int)strcspn(at, "\r\n");
	ws_table_cell(table, line->path ? "%s:%ld" : "%s", basename(line->path ?: ""),
		      line->number);
	ws_table_cell(table, "%.*s%s", min_t(int, length, CODE_WIDTH), at,
		      length > CODE_WIDTH ? "..." : "");
	free(text);
}

static struct ws_source_line *find_lines(const struct ws_trace *trace)
{
	struct ws_source_line *lines = ws_need(calloc(trace->count + 1, sizeof(*lines)));
	u64 *addresses = ws_need(calloc(trace->count + 1, sizeof(*addresses)));

	for (u32 i = 0; i < trace->count; i++)
		addresses[i] = ws_image_address(trace->steps[i].site);
	ws_find_lines(ws_image->path, addresses, trace->count, lines);
	free(addresses);
	return lines;
}

bool ws_print_interleaving(const struct ws_check_report *report, FILE *out)
{
	const struct ws_trace *trace = &report->finding.trace;
	struct ws_source_line *lines = find_lines(trace);
	struct ws_table *table = ws_table_with(WS_PLAIN, "thread", "step", "line", "source");
	bool stale = false;

	for (u32 i = 0; i < trace->count; i++) {
		const struct ws_step *step = &trace->steps[i];

		stale |= step->stale;
		if (!is_redundant(trace, step)) {
			ws_table_cells(table, ws_name_check_thread(step->thread),
				       describe_step(report, step, &report->finding.places[i]));
			add_source(table, &lines[i]);
		}
		free(lines[i].path);
	}
	ws_table_finish(table, out);
	free(lines);
	return stale;
}
