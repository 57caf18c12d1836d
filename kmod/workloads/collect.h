/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The heap of the collect workload: cells of one size, each holding an object.
 *
 *   | id | link | references ... | contents ... |
 *
 * A reference is the number of a cell. Cell 0 holds the roots. It never moves, and it counts
 * as marked and copied from the start. So 0 can serve as null without any test for it.
 */
#ifndef WS_COLLECT_H
#define WS_COLLECT_H

#include "workloads/common.h"

#define WS_DEGREE_MAX 32
#define WS_OBJECT_MAX 1024

/* Compaction slides objects to the start of their region, so regions are independent. */
#define WS_REGION_CELLS 4096

/* A worker takes this many cells of to-space at a time. */
#define WS_LAB_CELLS 256

#define WS_FREE_ID U32_MAX
#define WS_NOT_COPIED U32_MAX

/* @link is the cell of the object's copy. If @id is WS_FREE_ID, it is the length of a free run. */
struct ws_object {
	u32 id;
	u32 link;
	u32 refs[];
};

/* What the tasks of a phase do. Tracing has one kind for each order. */
enum ws_collect_step {
	WS_MARK_DEPTH_FIRST,
	WS_MARK_BREADTH_FIRST,
	WS_COPY_DEPTH_FIRST,
	WS_COPY_BREADTH_FIRST,
	WS_SWEEP,
	WS_COMPACT
};

/* A local allocation buffer: the cells of to-space from @next up to @end. */
struct ws_lab {
	u32 next;
	u32 end;
} __aligned(WS_ALIGN);

struct ws_heap {
	u8 *cells;
	u64 *marks;	     /* a bit for each cell */
	u16 *ranks;	     /* for each word of @marks, the marks before it in its region */
	u8 *to_space;	     /* NULL unless copy=1, which has no marks or ranks */
	struct ws_lab *labs; /* each worker's, then one whose @next is the top of to-space */
	u32 *stack;	     /* for the sequential run */
	u32 *origins;	     /* the cell in which each id is generated */
	u32 *homes;	     /* the cell in which verification found each live id */
	u32 size;
	u32 degree;
	u32 nr_cells;
	u32 nr_live; /* ids from 1 to this are reachable */
	u32 nr_workers;
	u32 slide; /* cells in a task of compaction; it divides 64 */
	enum ws_collect_step step;
	struct ws_chunking chunking; /* an object's references are its array */
};

static inline struct ws_object *ws_object_in(const struct ws_heap *heap, u8 *space, u32 cell)
{
	return (struct ws_object *)(space + (size_t)cell * heap->size);
}

static inline u32 *ws_to_space_top(const struct ws_heap *heap)
{
	return &heap->labs[heap->nr_workers].next;
}

extern const struct ws_form ws_collect_form;

int ws_collect_plan(const struct ws_job_params *params, const struct ws_graph *graph, u64 *bytes,
		    struct ws_error *error);
int ws_collect_setup(struct ws_job *job);
int ws_collect_reset(struct ws_job *job);
int ws_collect_verify(struct ws_job *job, u64 answers[WS_MAX_ANSWERS], struct ws_error *error);

/* A task of sweeping takes this many cells. */
#define WS_SWEEP_CELLS 512

/*
 * Sweep or compact the cells from @first up to @end, and return how many objects were freed or
 * moved. The earlier cells of their region must have been done already.
 */
u32 ws_collect_sweep(const struct ws_heap *heap, u32 first, u32 end);
u32 ws_collect_compact(const struct ws_heap *shared, u32 first, u32 end);

#endif
