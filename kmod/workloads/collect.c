// SPDX-License-Identifier: GPL-2.0
/*
 * A garbage collection: either mark, sweep and compact, or copy forward. This file traces the
 * heap and makes the tasks of every phase.
 *
 * The two orders are HotSpot's, and both use the same queue. Depth-first order queues
 * references, and claims an object when it pops a reference to it. Breadth-first order claims
 * all of an object's children at once, and queues those that it won.
 *
 * The tracing code is written once. Given a NULL task context, it is the sequential version,
 * which uses a plain stack for the queue and a plain store for each CAS.
 */
#include "workloads/collect.h"

#include "workloads/table.h"
#include "workloads/scan.h"

/* Copying prefetches to-space this many bytes ahead. */
#define WS_COPY_AHEAD 512

/* Only the sequential version uses @stack. A worker pushes to its queue instead. */
struct ws_tracer {
	const struct ws_heap *heap;
	struct ws_mark_stack stack;
	struct ws_lab *lab;
	u32 claimed;
};

static __always_inline void ws_trace_later(struct ws_task_context *context,
					   struct ws_tracer *tracer, u32 item)
{
	if (context)
		ws_push(context, &(struct ws_task){ { item } });
	else
		ws_mark_stack_push(&tracer->stack, item);
}

/* Return true if this call marked @cell. */
static __always_inline bool ws_claim_mark(struct ws_task_context *context, struct ws_tracer *tracer,
					  u32 cell)
{
	if (!ws_claim(tracer->heap->marks, cell, context))
		return false;
	tracer->claimed++;
	return true;
}

/*
 * Return the fields of the object in @cell to scan now. Any others are queued as an array task,
 * which numbers the fields of all objects in a row.
 */
static __always_inline struct ws_range ws_open_object(struct ws_task_context *context,
						      const struct ws_heap *heap, u32 cell)
{
	struct ws_range fields = { 0, heap->degree };

	if (context && unlikely(heap->degree >= heap->chunking.shortest)) {
		const struct ws_range all = { cell * heap->degree, (cell + 1) * heap->degree };

		fields.to = ws_scan_start(context, all, &heap->chunking).to - all.from;
	}
	return fields;
}

static __always_inline void ws_mark_children(struct ws_task_context *context,
					     struct ws_tracer *tracer, u32 cell,
					     struct ws_range fields, bool breadth)
{
	const struct ws_heap *heap = tracer->heap;
	const u32 *refs = ws_object_in(heap, heap->cells, cell)->refs;

	for (const u32 *ref = refs + fields.from; ref < refs + fields.to; ref++) {
		u32 child = *ref;

		if (breadth ? !ws_claim_mark(context, tracer, child) :
			      ws_is_marked(heap->marks, child))
			continue;
		ws_prefetch(ws_object_in(heap, heap->cells, child));
		ws_trace_later(context, tracer, child);
	}
}

static noinline void ws_lab_refill(const struct ws_heap *heap, struct ws_lab *lab)
{
	u32 *top = ws_to_space_top(heap);

	do {
		lab->next = READ_ONCE(*top);
		lab->end = lab->next + WS_LAB_CELLS;
	} while (cmpxchg(top, lab->next, lab->end) != lab->next);
}

/*
 * Point @ref at the copy of its object, and return true if this call made that copy. The
 * forwarding link is set before the copy is made, so the loser of a race has nothing to undo.
 * That is safe because only the winner reads or queues the copy.
 */
static __always_inline bool ws_forward(struct ws_task_context *context, struct ws_tracer *tracer,
				       u32 *ref)
{
	const struct ws_heap *heap = tracer->heap;
	struct ws_object *from = ws_object_in(heap, heap->cells, *ref), *to;
	struct ws_lab *lab = tracer->lab;
	u32 link = READ_ONCE(from->link);

	if (link == WS_NOT_COPIED) {
		/* Start the children's cache misses before the CAS can hold them up. */
		for (u32 field = 0; field < heap->degree; field++)
			ws_prefetch(ws_object_in(heap, heap->cells, from->refs[field]));
		if (context && unlikely(lab->next == lab->end))
			ws_lab_refill(heap, lab);
		if (context)
			link = cmpxchg(&from->link, WS_NOT_COPIED, lab->next);
		else
			from->link = lab->next;
	}
	if (link != WS_NOT_COPIED) {
		*ref = link;
		return false;
	}
	*ref = lab->next++;
	to = ws_object_in(heap, heap->to_space, *ref);
	/* The next CAS waits for these stores, so have the lines ready before they are needed. */
	ws_prefetch_to_write((u8 *)to + WS_COPY_AHEAD);
	to->id = from->id;
	memcpy(to->refs, from->refs, heap->size - sizeof(*from));
	tracer->claimed++;
	return true;
}

/* Queue each of these @fields of the copy in @cell that holds a reference. */
static __always_inline void ws_copy_queue_fields(struct ws_task_context *context,
						 struct ws_tracer *tracer, u32 cell,
						 struct ws_range fields)
{
	const struct ws_heap *heap = tracer->heap;
	u32 *refs = ws_object_in(heap, heap->to_space, cell)->refs;

	for (u32 field = fields.from; field < fields.to; field++) {
		if (refs[field])
			ws_trace_later(context, tracer, cell * WS_DEGREE_MAX + field);
	}
}

static __always_inline void ws_copy_children(struct ws_task_context *context,
					     struct ws_tracer *tracer, u32 cell)
{
	const struct ws_heap *heap = tracer->heap;
	u32 *refs = ws_object_in(heap, heap->to_space, cell)->refs, *end = refs + heap->degree;

	for (u32 *ref = refs; ref < end; ref++) {
		if (*ref && ws_forward(context, tracer, ref))
			ws_trace_later(context, tracer, *ref);
	}
}

/* An item is a cell. In depth-first copying it is a field: cell * WS_DEGREE_MAX + field. */
static __always_inline void ws_trace_item(struct ws_task_context *context, struct ws_tracer *tracer,
					  u32 item, enum ws_collect_step step)
{
	const struct ws_heap *heap = tracer->heap;
	u32 *ref;

	switch (step) {
	case WS_MARK_DEPTH_FIRST:
		if (ws_claim_mark(context, tracer, item))
			ws_mark_children(context, tracer, item, ws_open_object(context, heap, item),
					 false);
		break;
	case WS_MARK_BREADTH_FIRST:
		ws_mark_children(context, tracer, item, ws_open_object(NULL, heap, item), true);
		break;
	case WS_COPY_DEPTH_FIRST:
		ref = ws_object_in(heap, heap->to_space, item / WS_DEGREE_MAX)->refs +
		      item % WS_DEGREE_MAX;
		if (ws_forward(context, tracer, ref))
			ws_copy_queue_fields(context, tracer, *ref,
					     ws_open_object(context, heap, *ref));
		break;
	default:
		ws_copy_children(context, tracer, item);
		break;
	}
}

/* Put the first items of a trace, which come from the roots, in @items. Return how many. */
static u32 ws_trace_roots(const struct ws_heap *heap, u32 items[WS_DEGREE_MAX])
{
	struct ws_tracer tracer = { .heap = heap, .stack = ws_mark_stack_in(items) };

	if (heap->step == WS_MARK_DEPTH_FIRST)
		ws_mark_children(NULL, &tracer, 0, ws_open_object(NULL, heap, 0), false);
	else if (heap->step == WS_COPY_DEPTH_FIRST)
		ws_copy_queue_fields(NULL, &tracer, 0, ws_open_object(NULL, heap, 0));
	else
		ws_trace_later(NULL, &tracer, 0);
	return tracer.stack.top - items;
}

/*
 * Sweep or compact a range of cells. The task pushes halves of its range until one region is
 * left. It does a short piece of that and pushes the rest, so the pieces of a region run in
 * order.
 */
static __always_inline void ws_collect_cells(struct ws_task_context *context, u32 first, u32 end)
{
	const struct ws_heap *heap = context->state;
	u32 stop, count;

	while (end - first > WS_REGION_CELLS) {
		u32 middle = ALIGN(first + (end - first) / 2, WS_REGION_CELLS);

		ws_push(context, &(struct ws_task){ { ws_range_word(middle, end) } });
		end = middle;
	}
	if (heap->step == WS_SWEEP) {
		stop = min_t(u32, first + WS_SWEEP_CELLS, end);
		count = ws_collect_sweep(heap, first, stop);
		ws_tick(context, objects_freed, count);
	} else {
		stop = min_t(u32, first + heap->slide, end);
		count = ws_collect_compact(heap, first, stop);
		ws_tick(context, objects_moved, count);
	}
	if (stop < end)
		ws_push(context, &(struct ws_task){ { ws_range_word(stop, end) } });
	ws_weigh(context, stop - first);
}

/* Scan one chunk of an object's fields. Only depth-first order has such tasks. */
static __always_inline void ws_trace_chunk(struct ws_task_context *context,
					   struct ws_tracer *tracer, const struct ws_task *task,
					   enum ws_collect_step step)
{
	const struct ws_heap *heap = tracer->heap;
	const struct ws_range range = ws_scan_resume(context, task, &heap->chunking);
	const u32 cell = range.from / heap->degree, first = cell * heap->degree;
	const struct ws_range fields = { range.from - first, range.to - first };

	if (step == WS_MARK_DEPTH_FIRST)
		ws_mark_children(context, tracer, cell, fields, false);
	else
		ws_copy_queue_fields(context, tracer, cell, fields);
}

/*
 * The CPU cannot run ahead past the CAS that claims an object. So pop the next item before
 * tracing this one, which gives the prefetches of this one's children time to finish.
 */
static __always_inline void ws_trace_items(struct ws_task_context *context,
					   struct ws_tracer *tracer, struct ws_task task,
					   enum ws_collect_step step)
{
	bool ahead;

	do {
		u32 item = task.word[0];

		if (unlikely(ws_is_scan(&task))) {
			ws_trace_chunk(context, tracer, &task, step);
			return;
		}
		ahead = ws_pop_ahead(context, &task, 0);
		ws_trace_item(context, tracer, item, step);
	} while (ahead);
}

static __always_inline void ws_collect_task(struct ws_task_context *context,
					    const struct ws_task *task)
{
	const struct ws_heap *heap = context->state;
	struct ws_tracer tracer = { .heap = heap };
	enum ws_collect_step step = heap->step;

	if (step <= WS_MARK_BREADTH_FIRST) {
		ws_trace_items(context, &tracer, *task, step);
		ws_tick(context, objects_marked, tracer.claimed);
	} else if (step <= WS_COPY_BREADTH_FIRST) {
		tracer.lab = &heap->labs[context->worker->index];
		ws_trace_items(context, &tracer, *task, step);
		ws_tick(context, objects_copied, tracer.claimed);
	} else {
		ws_collect_cells(context, task->word[0], task->word[0] >> 32);
	}
	context->tally[0] += tracer.claimed;
}

WS_DEFINE_LOOPS(collect, 1, ws_collect_task, ANY_LEVEL);

static void ws_collect_seed(struct ws_worker *worker, u32 phase)
{
	const struct ws_heap *heap = worker->state;
	u32 items[WS_DEGREE_MAX], count;

	if (worker->index)
		return;
	if (phase) {
		ws_seed(worker, &(struct ws_task){ { ws_range_word(0, heap->nr_cells) } });
		return;
	}
	count = ws_trace_roots(heap, items);
	for (u32 i = 0; i < count; i++)
		ws_seed(worker, &(struct ws_task){ { items[i] } });
}

static void ws_collect_next_phase(struct ws_job *job, u32 phase)
{
	struct ws_heap *heap = job->state;

	heap->step = phase == 1 ? WS_SWEEP : WS_COMPACT;
}

static __always_inline int ws_trace_alone(struct ws_job *job, u64 *live, enum ws_collect_step step)
{
	const struct ws_heap heap = *(const struct ws_heap *)job->state;
	struct ws_lab lab = { .next = 1 };
	struct ws_tracer tracer = { .heap = &heap, .lab = &lab };
	u32 item;

	tracer.stack = ws_mark_stack_in(heap.stack);
	tracer.stack.top += ws_trace_roots(job->state, heap.stack);
	for (u64 steps = 0; ws_mark_stack_pop(&tracer.stack, &item); steps++) {
		if (ws_job_poll_at(job, steps))
			return -EINTR;
		ws_trace_item(NULL, &tracer, item, step);
	}
	if (heap.to_space)
		*ws_to_space_top(&heap) = lab.next;
	*live = tracer.claimed;
	return 0;
}

static int ws_collect_pass(struct ws_job *job, u32 (*pass)(const struct ws_heap *, u32, u32),
			   u32 stride)
{
	const struct ws_heap *heap = job->state;

	for (u32 first = 0, steps = 0; first < heap->nr_cells; first += stride) {
		if (ws_job_poll_at(job, steps++))
			return -EINTR;
		pass(heap, first, min_t(u32, first + stride, heap->nr_cells));
	}
	return 0;
}

static int ws_collect_sequential(struct ws_job *job, u64 answers[WS_MAX_ANSWERS])
{
	const struct ws_heap *heap = job->state;
	int err;

	if (heap->step == WS_COPY_DEPTH_FIRST)
		return ws_trace_alone(job, answers, WS_COPY_DEPTH_FIRST);
	if (heap->step == WS_COPY_BREADTH_FIRST)
		return ws_trace_alone(job, answers, WS_COPY_BREADTH_FIRST);

	if (heap->step == WS_MARK_DEPTH_FIRST)
		err = ws_trace_alone(job, answers, WS_MARK_DEPTH_FIRST);
	else
		err = ws_trace_alone(job, answers, WS_MARK_BREADTH_FIRST);
	if (!err)
		err = ws_collect_pass(job, ws_collect_sweep, WS_SWEEP_CELLS);
	return err ? err : ws_collect_pass(job, ws_collect_compact, heap->slide);
}

const struct ws_workload ws_collect_workload = {
	.name = "collect",
	.forms = &ws_collect_form,
	.nr_forms = 1,
	.traits = WS_USES_CHUNK | WS_USES_ORDER,
	.words = 1,
	.groups = BIT(WS_GROUP_CHUNK) | BIT(WS_GROUP_COLLECT) | BIT(WS_GROUP_STALL),
	.chunk_bit = WS_SCAN_CHUNK,
	.answers = { { .name = "live" } },
	.loops = &ws_collect_loops,
	.plan = ws_collect_plan,
	.setup = ws_collect_setup,
	.reset = ws_collect_reset,
	.sequential = ws_collect_sequential,
	.next_phase = ws_collect_next_phase,
	.seed = ws_collect_seed,
	.verify = ws_collect_verify,
};
