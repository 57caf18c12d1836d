// SPDX-License-Identifier: GPL-2.0
/*
 * Counts the solutions of the N-queens problem, with a task for every legal partial board.
 *
 * A board is one word that holds three masks of the next row: the squares whose columns are
 * free, and the squares that are attacked along each of the two diagonals. A task's second
 * word lists the moves so far. That makes it unique, since different boards can have the same
 * masks.
 */
#include "task/loop.h"
#include "workloads/common.h"
#include "workloads/table.h"

#define WS_QUEENS_MAX 16

/* Solutions are OEIS A000170. Boards are the nodes of the search, the empty board included. */
static const struct {
	u32 solutions;
	u32 boards;
} ws_queens_known[WS_QUEENS_MAX] = {
	{ 1, 2 },
	{ 0, 3 },
	{ 0, 6 },
	{ 2, 17 },
	{ 10, 54 },
	{ 4, 153 },
	{ 40, 552 },
	{ 92, 2057 },
	{ 352, 8394 },
	{ 724, 35539 },
	{ 2680, 166926 },
	{ 14200, 856189 },
	{ 73712, 4674890 },
	{ 365596, 27358553 },
	{ 2279184, 171129072 },
	{ 14772512, 1141190303 },
};

static __always_inline u64 ws_queens_board(u16 columns, u16 left, u16 right)
{
	return columns | (u64)left << 16 | (u64)right << 32;
}

static inline u64 ws_queens_empty(const struct ws_shape *shape)
{
	return ws_queens_board(BIT(shape->arg) - 1, 0, 0);
}

static __always_inline bool ws_queens_solved(u64 board)
{
	return !(u16)board;
}

static __always_inline u32 ws_queens_safe(u64 board)
{
	return (u16)(board & ~(board >> 16 | board >> 32));
}

/* Put a queen on the lowest of the @safe squares. */
static __always_inline u64 ws_queens_add(u64 board, u32 safe)
{
	u32 square = safe & -safe;

	return ws_queens_board(board ^ square, (board >> 16 | square) << 1,
			       (board >> 32 | square) >> 1);
}

static __always_inline void ws_queens_task(struct ws_task_context *context,
					   const struct ws_task *task)
{
	u64 board = task->word[0], moves = task->word[1] << 4;

	context->tally[0] += ws_queens_solved(board);
	for (u32 safe = ws_queens_safe(board); safe; safe &= safe - 1) {
		struct ws_task next = { { ws_queens_add(board, safe), moves | __ffs(safe) } };

		ws_push(context, &next);
	}
}

WS_DEFINE_LOOPS(queens, 2, ws_queens_task, ANY_LEVEL);
WS_DEFINE_ITEM(queens, 2, ws_queens_task);

static int ws_queens_setup(struct ws_job *job)
{
	job->first = ws_queens_empty(job->shape);
	job->expected[0] = ws_queens_known[job->shape->arg - 1].solutions;
	job->expected_tasks = ws_queens_known[job->shape->arg - 1].boards;
	return 0;
}

/* The stack holds the boards that still have squares to try, and those squares. */
static int ws_queens_sequential(struct ws_job *job, u64 answers[WS_MAX_ANSWERS])
{
	u64 board = ws_queens_empty(job->shape), solutions = 0, steps = 0;
	u32 safe = ws_queens_safe(board), row = 0;
	u64 boards[WS_QUEENS_MAX];
	u32 untried[WS_QUEENS_MAX];

	while (safe || row) {
		if (!safe) {
			board = boards[--row];
			safe = untried[row];
		}
		boards[row] = board;
		untried[row] = safe & (safe - 1);
		row += !!untried[row];
		board = ws_queens_add(board, safe);
		safe = ws_queens_safe(board);
		solutions += ws_queens_solved(board);
		if (ws_job_stopped(job, steps++))
			return -EINTR;
	}
	answers[0] = solutions;
	return 0;
}

const struct ws_workload ws_queens_workload = {
	.name = "queens",
	WS_FORM("the ways to place N queens, with a task for each partial board",
		WS_ARG("N", NUMBER, 1, WS_QUEENS_MAX)),
	.words = 2,
	.answers = { { .name = "solutions" } },
	.loops = &ws_queens_loops,
	.item = ws_queens_item,
	.setup = ws_queens_setup,
	.sequential = ws_queens_sequential,
	.seed = ws_seed_first,
};
