// SPDX-License-Identifier: GPL-2.0
/*
 * The data of the collect workload: its shape, how it is generated, and how it is checked.
 *
 * An object depends only on the seed and its id, so it can be generated again to check a
 * survivor. The live ids form a tree below the roots, with further references among them. Dead
 * objects may refer to anything. Objects are assigned to cells at random.
 */
#include "workloads/collect.h"

/* A compaction task moves no more than this many bytes. */
#define WS_SLIDE_BYTES 4096

enum ws_collect_key {
	WS_COLLECT_SIZE,
	WS_COLLECT_DEGREE,
	WS_COLLECT_LIVE,
	WS_COLLECT_SHARED,
	WS_COLLECT_COPY
};

static const struct ws_key ws_collect_keys[] = {
	[WS_COLLECT_SIZE] = WS_COUNT_KEY("size", 16, WS_OBJECT_MAX, 64, "bytes in an object"),
	[WS_COLLECT_DEGREE] = WS_COUNT_KEY("degree", 1, WS_DEGREE_MAX, 4, "its reference fields"),
	[WS_COLLECT_LIVE] = WS_SHARE_KEY("live", 50, "share of objects that are reachable"),
	[WS_COLLECT_SHARED] = WS_SHARE_KEY("shared", 10, "share of spare fields that are not null"),
	[WS_COLLECT_COPY] = WS_COUNT_KEY("copy", 0, 1, 0, "1 copies forward instead"),
};

/* N is limited because cell * WS_DEGREE_MAX + field must fit 32 bits, in either space. */
const struct ws_form ws_collect_form = {
	.meaning = "mark, sweep and compact a heap of N objects",
	.arg = WS_COUNT_KEY("N", 1, BIT(26), 0, "objects"),
	WS_KEYS(ws_collect_keys),
};

/* Bytes of each part of the heap. */
struct ws_heap_plan {
	u64 cells;
	u64 marks;
	u64 ranks;
	u64 to_space;
	u64 labs;
	u64 stack;
	u64 origins;
	u64 homes;
};

static u32 ws_collect_live(const struct ws_shape *shape)
{
	return shape->arg * shape->key[WS_COLLECT_LIVE] / WS_FRACTION_ONE;
}

/* The reference fields in the larger of the two spaces. */
static u64 ws_collect_fields(const struct ws_job_params *params)
{
	return (params->shape.arg + 1 + params->workers * WS_LAB_CELLS) *
	       params->shape.key[WS_COLLECT_DEGREE];
}

static struct ws_heap_plan ws_heap_plan(const struct ws_job_params *params)
{
	const struct ws_shape *shape = &params->shape;
	u64 cells = shape->arg + 1, live = ws_collect_live(shape) + 1;
	u64 size = shape->key[WS_COLLECT_SIZE];
	struct ws_heap_plan plan = {
		.cells = cells * size,
		.stack = live * shape->key[WS_COLLECT_DEGREE] * sizeof(u32),
		.origins = cells * sizeof(u32),
		.homes = live * sizeof(u32),
	};

	if (shape->key[WS_COLLECT_COPY]) {
		plan.to_space = (live + params->workers * WS_LAB_CELLS) * size;
		plan.labs = (params->workers + 1) * sizeof(struct ws_lab);
	} else {
		plan.marks = DIV_ROUND_UP(cells, 64) * sizeof(u64);
		plan.ranks = DIV_ROUND_UP(cells, 64) * sizeof(u16);
	}
	return plan;
}

int ws_collect_plan(const struct ws_job_params *params, const struct ws_graph *graph, u64 *bytes,
		    struct ws_error *error)
{
	u64 degree = params->shape.key[WS_COLLECT_DEGREE];
	u64 least = ALIGN(sizeof(struct ws_object) + degree * sizeof(u32), sizeof(u64));
	u64 size = params->shape.key[WS_COLLECT_SIZE];
	struct ws_heap_plan plan = ws_heap_plan(params);

	if (size % sizeof(u64) || size < least)
		return ws_fail(
			error, -EINVAL,
			"collect size=%llu: must be a multiple of 8, at least %llu for degree=%llu",
			size, least, degree);
	if (ws_chunking_splits(params, degree) && ws_collect_fields(params) >= BIT(WS_SCAN_BITS))
		return ws_fail(
			error, -EINVAL,
			"chunk=%llu: collect can chunk only if N times degree is below 2047M",
			params->chunk);
	*bytes = sizeof(struct ws_heap) + plan.cells + plan.marks + plan.ranks + plan.to_space +
		 plan.labs + plan.stack + plan.origins + plan.homes +
		 ws_chunking_bytes(params, ws_collect_fields(params), degree);
	return 0;
}

static void *ws_heap_part(struct ws_job *job, u64 bytes, const char *name)
{
	return bytes ? ws_job_alloc(job, bytes, name) : NULL;
}

int ws_collect_setup(struct ws_job *job)
{
	struct ws_heap *heap = ws_job_alloc(job, sizeof(*heap), "workload: heap");
	struct ws_heap_plan plan = ws_heap_plan(&job->params);
	const struct ws_shape *shape = job->shape;

	if (!heap)
		return -ENOMEM;
	heap->size = shape->key[WS_COLLECT_SIZE];
	heap->degree = shape->key[WS_COLLECT_DEGREE];
	heap->nr_cells = shape->arg + 1;
	heap->nr_live = ws_collect_live(shape);
	heap->nr_workers = job->params.workers;
	heap->slide = 64;
	while (heap->slide > 1 && heap->slide * heap->size > WS_SLIDE_BYTES)
		heap->slide /= 2;
	heap->cells = ws_heap_part(job, plan.cells, "workload: objects");
	heap->marks = ws_heap_part(job, plan.marks, "workload: mark bits");
	heap->ranks = ws_heap_part(job, plan.ranks, "workload: ranks");
	heap->to_space = ws_heap_part(job, plan.to_space, "workload: to-space");
	heap->labs = ws_heap_part(job, plan.labs, "workload: allocation buffers");
	heap->stack = ws_heap_part(job, plan.stack, "workload: stack");
	heap->origins = ws_heap_part(job, plan.origins, "workload: origins");
	heap->homes = ws_heap_part(job, plan.homes, "workload: homes");
	/* If any of those allocations failed, it has stopped the run. */
	if (ws_limits_stopped(job->limits) ||
	    ws_chunking_setup(&heap->chunking, job, ws_collect_fields(&job->params), heap->degree))
		return -ENOMEM;

	job->state = heap;
	job->phases[0] = heap->to_space ? "copy" : "mark";
	job->phases[1] = "sweep";
	job->phases[2] = "compact";
	job->nr_phases = heap->to_space ? 1 : 3;
	/* The roots stay in cell 0. */
	ws_job_shuffle(job, heap->origins, 1, heap->nr_cells);
	return ws_job_expect_sequential(job);
}

/* Return the id that a field of object @id refers to. Call it for the fields in order. */
static u32 ws_heap_target(const struct ws_job *job, u32 id, u32 field, u64 *random)
{
	const struct ws_heap *heap = job->state;
	u64 child = (u64)id * heap->degree + field + 1;

	if (id > heap->nr_live)
		return ws_random_below(random, heap->nr_cells);
	if (child <= heap->nr_live)
		return child;
	if (!ws_chance(random, job->shape->key[WS_COLLECT_SHARED]))
		return 0;
	return ws_random_below(random, heap->nr_live + 1);
}

/* Count an object's fields. The first @heap->degree are references, and the rest are contents. */
static u32 ws_heap_fields(const struct ws_heap *heap)
{
	return (heap->size - sizeof(struct ws_object)) / sizeof(u32);
}

/* Return what a field of object @id should hold, where @cells maps each id to its cell. */
static __always_inline u32 ws_heap_field(const struct ws_job *job, const u32 *cells, u32 id,
					 u32 field, u64 *random)
{
	const struct ws_heap *heap = job->state;

	if (field < heap->degree)
		return cells[ws_heap_target(job, id, field, random)];
	return *random * (2 * field + 1) >> 32;
}

int ws_collect_reset(struct ws_job *job)
{
	struct ws_heap_plan plan = ws_heap_plan(&job->params);
	bool breadth = job->params.order == WS_ORDER_BREADTH;
	struct ws_heap *heap = job->state;

	for (u32 id = 0; id < heap->nr_cells && !ws_job_poll_at(job, id); id++) {
		struct ws_object *object = ws_object_in(heap, heap->cells, heap->origins[id]);
		u64 random = ws_random_of(job->params.seed, id);

		object->id = id;
		object->link = id ? WS_NOT_COPIED : 0;
		for (u32 field = 0; field < ws_heap_fields(heap); field++)
			object->refs[field] = ws_heap_field(job, heap->origins, id, field, &random);
	}
	ws_job_clear(job, heap->marks, plan.marks);
	ws_job_clear(job, heap->to_space, plan.to_space);
	ws_job_clear(job, heap->labs, plan.labs);

	if (heap->to_space) {
		memcpy(heap->to_space, heap->cells, heap->size);
		*ws_to_space_top(heap) = 1;
		heap->step = breadth ? WS_COPY_BREADTH_FIRST : WS_COPY_DEPTH_FIRST;
	} else {
		heap->marks[0] = BIT(0);
		heap->step = breadth ? WS_MARK_BREADTH_FIRST : WS_MARK_DEPTH_FIRST;
	}
	return ws_job_status(job);
}

/* Walk @space, without the collector's bitmap, and note where each survivor lies. */
static int ws_heap_walk(struct ws_job *job, u8 *space, struct ws_error *error)
{
	const struct ws_heap *heap = job->state;
	u32 end = heap->to_space ? *ws_to_space_top(heap) : heap->nr_cells;

	for (u32 cell = 1, steps = 0; cell < end && !ws_job_poll_at(job, steps++); cell++) {
		const struct ws_object *object = ws_object_in(heap, space, cell);
		u32 id = object->id;

		if (heap->to_space && !id)
			continue; /* the unused end of a worker's buffer */
		if (id == WS_FREE_ID) {
			if (object->link !=
			    min_t(u32, ALIGN(cell + 1, WS_REGION_CELLS), end) - cell)
				return ws_fail(error, -EILSEQ, "compaction left a hole at cell %u",
					       cell);
			cell += object->link - 1;
			continue;
		}
		if (id > heap->nr_live)
			return ws_fail(error, -EILSEQ, "dead object %u survived", id);
		if (!id || heap->homes[id])
			return ws_fail(error, -EILSEQ, "object %u survived twice", id);
		heap->homes[id] = cell;
	}
	for (u32 id = 1; id <= heap->nr_live && !ws_job_poll_at(job, id - 1); id++) {
		if (!heap->homes[id])
			return ws_fail(error, -EILSEQ, "live object %u was lost", id);
	}
	return 0;
}

int ws_collect_verify(struct ws_job *job, u64 answers[WS_MAX_ANSWERS], struct ws_error *error)
{
	const struct ws_heap *heap = job->state;
	u8 *space = heap->to_space ? heap->to_space : heap->cells;

	ws_job_clear(job, heap->homes, ws_heap_plan(&job->params).homes);
	if (ws_heap_walk(job, space, error))
		return -EILSEQ;
	for (u32 id = 0; id <= heap->nr_live && !ws_job_poll_at(job, id); id++) {
		const struct ws_object *object = ws_object_in(heap, space, heap->homes[id]);
		u64 random = ws_random_of(job->params.seed, id);

		for (u32 field = 0; field < ws_heap_fields(heap); field++) {
			if (object->refs[field] !=
			    ws_heap_field(job, heap->homes, id, field, &random))
				return ws_fail(error, -EILSEQ, "object %u has %s", id,
					       field < heap->degree ? "a wrong reference" :
								      "damaged contents");
		}
	}
	return ws_job_status(job);
}
