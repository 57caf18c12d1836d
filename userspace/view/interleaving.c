// SPDX-License-Identifier: GPL-2.0
/* Puts each step of a trace into words, with the name of its memory and its line of source. */
#include "view/interleaving.h"

#include <stdlib.h>

#include "custom/folder.h"
#include "observe/image.h"
#include "observe/lines.h"
#include "observe/types.h"
#include "util/file.h"
#include "view/table.h"

#define TEXT_SIZE 256
#define CODE_WIDTH 60

/* Of a thread that spins, only this many equal steps are shown. */
#define MOST_REPEATS 2

struct printer {
	const struct ws_subject *subject;
	const struct ws_trace *trace;
	const struct ws_types *types;
	struct ws_text text;
};

#define print(printer, ...) ws_text_printf(&(printer)->text, __VA_ARGS__)

void ws_name_task(struct ws_text *text, const struct ws_trace *trace, u64 task)
{
	const u64 number = (ws_is_task(task) ? task : ~task) - WS_TASK_TAG;

	if (number < trace->first_task)
		ws_text_printf(text, "an earlier task");
	else
		ws_text_printf(text, "task %llu", number - trace->first_task + 1);
}

void ws_name_check_thread(struct ws_text *text, u32 thread)
{
	if (thread && thread != WS_SET_UP_THREAD)
		ws_text_printf(text, "thief %u", thread);
	else
		ws_text_printf(text, thread ? "set-up" : "owner");
}

static void print_owner(struct printer *printer, u32 thread)
{
	if (!thread)
		return;
	ws_name_check_thread(&printer->text, thread);
	print(printer, "'s ");
}

static void print_item(struct printer *printer, const char *name, s64 offset, s64 stride)
{
	const s64 index = stride ? (offset - (offset < 0 ? stride - 1 : 0)) / stride : 0;

	print(printer, stride ? "%s[%lld]" : "%s", name, index);
	if (offset != index * stride)
		print(printer, "%+lld", offset - index * stride);
}

static bool print_name(struct printer *printer, enum ws_scope scope, const struct ws_place *place,
		       u32 size)
{
	return ws_types_name(printer->types, scope, place->offset, size, &printer->text);
}

static void print_place(struct printer *printer, const struct ws_place *place, const void *at,
			u32 size)
{
	const struct ws_part *part = ws_part_at(printer->subject, at);
	char name[32];

	if (part) {
		print_owner(printer, part->queue);
		print_item(printer, part->name, at - part->at, (s64)part->stride);
		return;
	}
	print_owner(printer, place->holder == WS_BLOCK ? 0 : place->number);
	snprintf(name, sizeof(name), place->number ? "block%u" : "constructors' blocks",
		 place->number);
	if (place->holder == WS_BLOCK)
		print_item(printer, name, place->offset, 0);
	else if (place->holder == WS_SLOTS)
		print_item(printer, "slots", place->offset, printer->subject->words * sizeof(u64));
	else if (place->holder == WS_QUEUE && !print_name(printer, WS_IN_QUEUE, place, size))
		print_item(printer, "wsq", place->offset, 0);
	else if (place->holder == WS_THREAD_LOCALS &&
		 !print_name(printer, WS_IN_THREAD, place, size))
		print(printer, "thread-local memory");
	else if (place->holder == WS_VARIABLE && !print_name(printer, WS_IN_FILE, place, size))
		print(printer, "file-scope memory");
	else if (!place->holder)
		print(printer, (uintptr_t)at >> 12 ? "memory outside the queue" : "address %zu",
		      (size_t)at);
}

static void print_value(struct printer *printer, u64 value, const struct ws_place *target)
{
	if (ws_is_task(value) || ws_is_task(~value)) {
		ws_name_task(&printer->text, printer->trace, value);
	} else if (target->holder) {
		print(printer, "&");
		print_place(printer, target, (void *)(uintptr_t)value, 1);
	} else {
		print(printer, (value + BIT(20)) >> 21 ? "%#llx" : "%lld", value);
	}
}

static void print_call(struct printer *printer, const struct ws_step *step)
{
	static const char *const calls[] = {
		[WS_OP_PUSH] = "push",	     [WS_OP_POP] = "pop",
		[WS_OP_STEAL] = "steal",     [WS_OP_STEAL_BATCH] = "steal_batch",
		[WS_OP_SIZE] = "size",	     [WS_OP_INIT] = "init",
		[WS_OP_DESTROY] = "destroy",
	};
	static const char *const rows[] = {
		[WS_OP_FILL] = "pushes a task",
		[WS_OP_DRAIN] = "pops a task",
		[WS_OP_CYCLE_STEALS] = "pushes a task, and another thief steals one",
		[WS_OP_CYCLE_POPS] = "pops every task and pushes as many",
	};
	const enum ws_operation operation = step->operation;
	const bool push = operation == WS_OP_PUSH;

	if (operation >= WS_OP_FILL) {
		print(printer, "%llu times, %s", step->value, rows[operation]);
	} else if (step->kind == WS_STEP_CALL) {
		print(printer, "calls %s%s", calls[operation], push ? " with " : "");
		if (push)
			print_value(printer, step->value, &(struct ws_place){});
		else if (step->value)
			print(printer, " on thief %llu's queue", step->value);
	} else if (push || step->failed) {
		print(printer, "%s returns %s", calls[operation], step->failed ? "false" : "true");
	} else {
		print(printer, "%s returns ", calls[operation]);
		print_value(printer, step->value, &(struct ws_place){});
		if (operation == WS_OP_STEAL_BATCH)
			print(printer, ", of %llu", step->old);
	}
}

static void print_access(struct printer *printer, const struct ws_step *step,
			 const struct ws_step_places *places)
{
	const bool update = step->kind == WS_STEP_UPDATE;
	const struct ws_place *place = &places->at;

	print(printer, "  %s ",
	      update ? step->failed && !step->invalid ? "fails to change" : "changes" :
	      step->kind == WS_STEP_READ ? "reads" :
					   "writes");
	print_place(printer, place, step->at, step->size);
	if (step->invalid) {
		if (printer->trace->fault == WS_FAULT_FREED)
			print(printer, ", which is freed");
		else if (place->holder == WS_QUEUE &&
			 (u64)place->offset <= place->size - step->size)
			print(printer, ", which is padding");
		else if (place->size)
			print(printer, ", outside its %llu bytes", place->size);
		return;
	}
	print(printer, update ? " from " : " = ");
	print_value(printer, update ? step->old : step->value,
		    update ? &places->old : &places->value);
	if (update && !step->failed) {
		print(printer, " to ");
		print_value(printer, step->value, &places->value);
	}
	print(printer, "%s", step->stale ? " (stale)" : "");
}

static void print_step(struct printer *printer, const struct ws_step *step,
		       const struct ws_step_places *places)
{
	static const char *const orders[] = { "relaxed", "consume", "acquire",
					      "release", "acq_rel", "seq_cst" };

	switch (step->kind) {
	case WS_STEP_CALL:
	case WS_STEP_RETURN:
		print_call(printer, step);
		break;
	case WS_STEP_FENCE:
		print(printer, "  %s fence", orders[step->value % ARRAY_SIZE(orders)]);
		break;
	case WS_STEP_INTERRUPT:
		print(printer, "  heavy barrier");
		break;
	case WS_STEP_ALLOCATE:
		print(printer, "  allocates block%u, of %llu bytes", places->at.number,
		      step->value);
		break;
	case WS_STEP_FREE:
		print(printer, "  frees ");
		print_place(printer, &places->at, step->at, 1);
		break;
	case WS_STEP_INDEX:
		print(printer, "  uses index %lld, which the array lacks", step->value);
		break;
	case WS_STEP_ABORT:
		print(printer, "  aborts");
		break;
	case WS_STEP_GAP:
		print(printer, "  ...");
		break;
	default:
		print_access(printer, step, places);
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
	static const char *const columns[] = { "thread", "step", "line", "source" };
	const struct ws_trace *trace = &report->finding.trace;
	struct printer printer = { report->subject, trace, ws_image->types };
	struct ws_source_line *lines = find_lines(trace);
	struct ws_table *table = ws_table_new(WS_PLAIN);
	char buffer[TEXT_SIZE];
	bool stale = false;

	for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
		ws_table_column(table, columns[i], WS_LEFT);
	for (u32 i = 0; i < trace->count; i++) {
		const struct ws_step *step = &trace->steps[i];

		stale |= step->stale;
		if (!is_redundant(trace, step)) {
			ws_table_row(table);
			ws_text_init(&printer.text, buffer, sizeof(buffer));
			ws_name_check_thread(&printer.text, step->thread);
			ws_table_cell(table, "%s", buffer);
			ws_text_init(&printer.text, buffer, sizeof(buffer));
			print_step(&printer, step, &report->finding.places[i]);
			ws_table_cell(table, "%s", buffer);
			add_source(table, &lines[i]);
		}
		free(lines[i].path);
	}
	ws_table_finish(table, out);
	free(lines);
	return stale;
}
