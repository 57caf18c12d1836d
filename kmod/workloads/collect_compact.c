// SPDX-License-Identifier: GPL-2.0
/*
 * Sweeping and compaction. Sweeping turns dead objects into free runs. It also counts the
 * marks, so that the cell to which any object will move follows from the bitmap. Compaction
 * can then move an object and correct its references in one pass, as in Kermany and Petrank's
 * Compressor.
 */
#include "workloads/collect.h"

static void ws_free_run(const struct ws_heap *heap, u32 cell, u32 length)
{
	struct ws_object *run = ws_object_in(heap, heap->cells, cell);

	run->id = WS_FREE_ID;
	run->link = length;
}

/* Count the marked cells before @cell in its region. The sweep must have passed @cell's word. */
static __always_inline u32 ws_rank(const struct ws_heap *heap, u32 cell)
{
	return heap->ranks[cell / 64] +
	       hweight64(heap->marks[cell / 64] & (BIT_ULL(cell % 64) - 1));
}

/* Like ws_rank(), but count @cell too. */
static u32 ws_rank_after(const struct ws_heap *heap, u32 cell)
{
	return ws_rank(heap, cell) + (heap->marks[cell / 64] >> cell % 64 & 1);
}

static __always_inline u32 ws_region_start(u32 cell)
{
	return cell - cell % WS_REGION_CELLS;
}

/* Return a mask of the lowest @count bits, where @count is from 1 to 64. */
static u64 ws_low_bits(u32 count)
{
	return U64_MAX >> (64 - count);
}

u32 ws_collect_sweep(const struct ws_heap *heap, u32 first, u32 end)
{
	u32 before = first % WS_REGION_CELLS ? ws_rank_after(heap, first - 1) : 0;
	u32 rank = before;

	for (u32 cell = first; cell < end; cell += 64) {
		u64 marks = heap->marks[cell / 64];
		u64 dead = ~marks & ws_low_bits(min_t(u32, end - cell, 64));
		u64 starts = dead & ~(dead << 1), ends = dead & ~(dead >> 1);

		heap->ranks[cell / 64] = rank;
		rank += hweight64(marks);
		for (; starts; starts &= starts - 1, ends &= ends - 1)
			ws_free_run(heap, cell + __ffs(starts), __ffs(ends) - __ffs(starts) + 1);
	}
	return end - first - (rank - before);
}

u32 ws_collect_compact(const struct ws_heap *shared, u32 first, u32 end)
{
	const struct ws_heap copy = *shared, *heap = &copy;
	u64 marks = heap->marks[first / 64] >> first % 64 & ws_low_bits(end - first);
	u32 top = ws_region_start(first) + ws_rank(heap, first), moved = 0;

	for (; marks; marks &= marks - 1) {
		struct ws_object *from = ws_object_in(heap, heap->cells, first + __ffs(marks));
		struct ws_object *to = ws_object_in(heap, heap->cells, top++);

		if (to != from) {
			memcpy(to, from, heap->size);
			moved++;
		}
		for (u32 i = 0; i < heap->degree; i++)
			to->refs[i] = ws_region_start(to->refs[i]) + ws_rank(heap, to->refs[i]);
	}
	if (top < end && (end == heap->nr_cells || !(end % WS_REGION_CELLS)))
		ws_free_run(heap, top, end - top);
	return moved;
}
