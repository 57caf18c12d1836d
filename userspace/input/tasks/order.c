// SPDX-License-Identifier: GPL-2.0
/*
 * Numbering the rows of a task table. They are taken by rising id, and each comes after all that it
 * waits for. So ids that are in such an order already keep it.
 */
#include "input/tasks/tasks.h"
#include "util/huge_pages.h"
#include "util/message.h"

/* A row's task is its number plus 1, or 0 before it is reached, or this while it is waiting. */
#define OPEN U32_MAX

/*
 * With rows in any order, nearly every step misses the cache. So a loop that has reached @at of
 * @count prefetches for the item that is this many @strides further on.
 */
static u32 ahead(u32 at, u32 strides, u32 count)
{
	return min_t(u32, at + 12 * strides, count - 1);
}

/* The rows by rising id. An id's bucket is its distance from the least, shifted. */
struct index {
	const struct ws_task_rows *rows;
	u32 *sorted;
	u32 *buckets; /* where each starts in @sorted */
	u64 least;
	u64 range;
	u32 shift;
};

static u32 *bucket_of(const struct index *index, u64 id)
{
	return &index->buckets[min_t(u64, id - index->least, index->range) >> index->shift];
}

static void prefetch_ids(const struct index *index, u64 near, u64 far)
{
	__builtin_prefetch(&index->sorted[*bucket_of(index, near)]);
	__builtin_prefetch(bucket_of(index, far));
}

static int compare_rows(const void *left, const void *right, void *rows)
{
	const struct ws_task_row *a = (struct ws_task_row *)rows + *(const u32 *)left;
	const struct ws_task_row *b = (struct ws_task_row *)rows + *(const u32 *)right;

	return a->id != b->id ? (a->id > b->id ? 1 : -1) : (a > b) - (a < b);
}

static int sort_bucket(const struct index *index, const u32 *bucket, const struct ws_lines *lines)
{
	struct ws_task_row *rows = index->rows->at;

	qsort_r(&index->sorted[*bucket], bucket[1] - *bucket, sizeof(u32), compare_rows, rows);
	for (u32 i = *bucket + 1; i < bucket[1]; i++) {
		const struct ws_task_row *row = &rows[index->sorted[i]];
		const struct ws_task_row *before = &rows[index->sorted[i - 1]];

		if (row->id == before->id)
			return ws_lines_fail(lines, row->line,
					     "the id %llu is repeated; line %u has it already",
					     row->id, before->line);
	}
	return 0;
}

/* A counting sort. Ids without gaps, as most are, each get a bucket of their own. */
static int build_index(struct index *index, const struct ws_lines *lines)
{
	const struct ws_task_rows *rows = index->rows;
	u64 greatest = 0, count;
	int err = 0;

	index->least = U64_MAX;
	for (u32 i = 0; i < rows->count; i++) {
		index->least = min_t(u64, index->least, rows->at[i].id);
		greatest = max_t(u64, greatest, rows->at[i].id);
	}
	index->range = greatest - index->least;
	while (index->range >> index->shift > rows->count)
		index->shift++;
	count = (index->range >> index->shift) + 1;
	index->buckets = ws_huge_table(count + 1, sizeof(u32));
	index->sorted = ws_huge_table(rows->count, sizeof(u32));

	for (u32 i = 0; i < rows->count; i++) {
		__builtin_prefetch(bucket_of(index, rows->at[ahead(i, 2, rows->count)].id));
		++*bucket_of(index, rows->at[i].id);
	}
	for (u64 i = 1; i <= count; i++)
		index->buckets[i] += index->buckets[i - 1];
	for (u32 i = 0; i < rows->count; i++) {
		prefetch_ids(index, rows->at[ahead(i, 1, rows->count)].id,
			     rows->at[ahead(i, 2, rows->count)].id);
		index->sorted[--*bucket_of(index, rows->at[i].id)] = i;
	}
	for (const u32 *bucket = index->buckets; !err && bucket < index->buckets + count; bucket++)
		err = bucket[1] - *bucket > 1 ? sort_bucket(index, bucket, lines) : 0;
	return err;
}

static bool find_row(const struct index *index, u64 id, u32 *row)
{
	u32 low, high;

	if (id - index->least > index->range)
		return false;
	for (low = bucket_of(index, id)[0], high = bucket_of(index, id)[1]; low < high;) {
		const u32 middle = low + (high - low) / 2;

		*row = index->sorted[middle];
		if (!index->shift || index->rows->at[*row].id == id)
			return true;
		if (index->rows->at[*row].id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return false;
}

/* Replace each id that is waited for by its row, which takes half the room. */
static int resolve(struct ws_task_rows *rows, const struct index *index,
		   const struct ws_lines *lines)
{
	u32 *waits = (u32 *)rows->after;

	for (const struct ws_task_row *row = rows->at; row < rows->at + rows->count; row++) {
		for (u32 i = row->first; i < row[1].first; i++) {
			const u64 id = rows->after[i];

			prefetch_ids(index, rows->after[ahead(i, 1, rows->nr_after)],
				     rows->after[ahead(i, 2, rows->nr_after)]);
			if (!find_row(index, id, &waits[i]))
				return ws_lines_fail(lines, row->line,
						     "task %llu waits for the unknown id %llu",
						     row->id, id);
		}
	}
	rows->after = ws_need(reallocarray(rows->after, rows->nr_after + 1, sizeof(*waits)));
	return 0;
}

static int refuse_cycle(const struct ws_lines *lines, const struct ws_task_row *row,
			const struct ws_task_row *awaited)
{
	if (row == awaited)
		return ws_lines_fail(lines, row->line, "a cycle: task %llu waits for itself",
				     row->id);
	return ws_lines_fail(lines, row->line, "a cycle: task %llu waits for %llu (line %u), %s",
			     row->id, awaited->id, awaited->line,
			     "which waits for it, directly or through others");
}

/* The order in which a cell lists its ids must not matter, if the search has yet to number any. */
static void open_row(const struct ws_task_rows *rows, struct ws_task_row *row)
{
	u32 *waits = (u32 *)rows->after + row->first, count = row[1].first - row->first, i = 0;

	row->task = OPEN;
	while (count > 1 && i < count && rows->at[waits[i]].task)
		i++;
	if (count > 1 && i < count)
		qsort_r(waits, count, sizeof(*waits), compare_rows, rows->at);
}

/* A depth-first search. It fills @order with the row of each task. */
static int number_rows(const struct ws_task_rows *rows, const u32 *sorted, u32 *order,
		       const struct ws_lines *lines)
{
	u32 *path __free(free) = ws_huge_table(rows->count, 2 * sizeof(u32));
	const u32 *waits = (const u32 *)rows->after;
	u32 numbered = 0;

	for (u32 i = 0; i < rows->count; i++) {
		struct ws_task_row *row = &rows->at[sorted[i]];
		u32 edge = row->first, *top = path;
		const u32 soon = rows->at[sorted[ahead(i, 1, rows->count)]].first;

		__builtin_prefetch(&rows->at[sorted[ahead(i, 3, rows->count)]]);
		__builtin_prefetch(&waits[rows->at[sorted[ahead(i, 2, rows->count)]].first]);
		for (u32 j = soon; j < soon + 2 && j < rows->nr_after; j++)
			__builtin_prefetch(&rows->at[waits[j]]);
		while (!row->task || row->task == OPEN) {
			struct ws_task_row *awaited;

			if (!row->task)
				open_row(rows, row);
			if (edge == row[1].first) {
				order[numbered] = row - rows->at;
				row->task = ++numbered;
				if (top > path) {
					edge = *--top;
					row = &rows->at[*--top];
				}
				continue;
			}
			awaited = &rows->at[waits[edge++]];
			if (awaited->task == OPEN)
				return refuse_cycle(lines, row, awaited);
			if (awaited->task)
				continue;
			*top++ = row - rows->at;
			*top++ = edge;
			row = awaited;
			edge = row->first;
		}
	}
	return 0;
}

/*
 * Replace each row that is waited for by its task plus 1, or by 0 if that is a repeat, and count
 * the edges of each task in @starts. @latest is zeroed, and has room for a word for each task.
 */
static void count_edges(const struct ws_task_rows *rows, u32 *starts, u32 *latest)
{
	u32 *waits = (u32 *)rows->after;

	for (u32 i = 0; i < rows->nr_after; i++) {
		__builtin_prefetch(&rows->at[waits[ahead(i, 2, rows->nr_after)]]);
		waits[i] = rows->at[waits[i]].task;
	}
	for (const struct ws_task_row *row = rows->at; row < rows->at + rows->count; row++) {
		for (u32 i = row->first; i < row[1].first; i++) {
			const u32 awaited = waits[i] - 1;

			__builtin_prefetch(&latest[waits[ahead(i, 2, rows->nr_after)]]);
			__builtin_prefetch(&starts[waits[ahead(i, 2, rows->nr_after)]]);
			if (latest[awaited] == row->task)
				waits[i] = 0;
			starts[awaited] += !!waits[i];
			latest[awaited] = row->task;
		}
	}
	for (u32 task = 1; task <= rows->count; task++)
		starts[task] += starts[task - 1];
}

static struct ws_graph *make_graph(const struct ws_task_rows *rows, const u32 *order)
{
	struct ws_graph *graph = ws_huge_table(ws_graph_bytes(rows->count, rows->nr_after), 1);
	const u32 *waits = (const u32 *)rows->after;
	u32 *starts, *targets;

	graph->has_costs = true;
	graph->nr_nodes = rows->count;
	starts = ws_graph_starts(graph);
	targets = ws_graph_targets(graph);
	count_edges(rows, starts, (u32 *)ws_graph_costs(graph));
	graph->nr_edges = starts[rows->count];
	for (u32 done = 0, last = rows->count - 1; done <= last; done++) {
		const u32 task = last - done;
		const struct ws_task_row *row = &rows->at[order[task]];
		const u32 soon = rows->at[order[last - ahead(done, 1, rows->count)]].first;

		__builtin_prefetch(&rows->at[order[last - ahead(done, 3, rows->count)]]);
		__builtin_prefetch(&waits[rows->at[order[last - ahead(done, 2, rows->count)]]
						  .first]);
		for (u32 i = soon; i < soon + 2 && i < rows->nr_after; i++)
			__builtin_prefetch(&starts[waits[i]]);
		ws_graph_costs(graph)[task] = row->ns;
		for (u32 i = row->first; i < row[1].first; i++)
			if (waits[i])
				targets[--starts[waits[i] - 1]] = task;
	}
	return graph;
}

static void name_tasks(struct ws_task_names *names, const struct ws_task_rows *rows)
{
	names->name = ws_huge_table(rows->count, sizeof(*names->name));
	for (const struct ws_task_row *row = rows->at; row < rows->at + rows->count; row++) {
		if (row->ns > names->longest_ns ||
		    (row->ns == names->longest_ns && row->id < names->longest_id)) {
			names->longest_id = row->id;
			names->longest_ns = row->ns;
		}
		names->name[row->task - 1] = row->name;
	}
}

int ws_task_rows_build(struct ws_task_rows *rows, const struct ws_lines *lines,
		       struct ws_graph **graph, struct ws_task_names *names)
{
	u32 *order = ws_huge_table(rows->count, sizeof(*order));
	struct index index = { rows };
	int err = build_index(&index, lines) ?: resolve(rows, &index, lines);

	free(index.buckets);
	err = err ?: number_rows(rows, index.sorted, order, lines);
	free(index.sorted);
	if (!err)
		*graph = make_graph(rows, order);
	free(order);
	free(rows->after);
	rows->after = NULL;
	if (!err && names)
		name_tasks(names, rows);
	else if (!err)
		ws_graph_seal(*graph);
	return err;
}
