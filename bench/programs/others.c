// SPDX-License-Identifier: GPL-2.0
/* The other OpenMP programs whose times are predicted. The argument names one. */
#include <stdlib.h>

#include "workloads/sha1.h"

#define QUEENS 13
#define QUEENS_SPAWNING 4

#define BLOCK 48
#define BLOCKS 20

typedef double block[BLOCK][BLOCK];

static block a[BLOCKS][BLOCKS], b[BLOCKS][BLOCKS], c[BLOCKS][BLOCKS];

static long place(int row, u32 columns, u32 left, u32 right)
{
	long counts[QUEENS] = {}, sum = row == QUEENS;

	for (int i = 0; row < QUEENS && i < QUEENS; i++) {
		const u32 bit = 1U << i;

		if ((columns | left | right) & bit)
			continue;
		if (row >= QUEENS_SPAWNING) {
			sum += place(row + 1, columns | bit, (left | bit) << 1, (right | bit) >> 1);
			continue;
		}
#pragma omp task shared(counts)
		counts[i] = place(row + 1, columns | bit, (left | bit) << 1, (right | bit) >> 1);
	}
	if (row >= QUEENS_SPAWNING)
		return sum;
#pragma omp taskwait
	for (int i = 0; i < QUEENS; i++)
		sum += counts[i];
	return sum;
}

/* A binomial tree of UTS, with a task for each node. Its parameter -g repeats each hash. */
static void visit(struct ws_digest node, u32 children, u32 repeats)
{
	for (u32 i = 0; i < children; i++) {
#pragma omp task
		{
			struct ws_digest child;

			for (u32 j = 0; j < repeats; j++)
				ws_sha1_child(&child, &node, i);
			visit(child, (child.low & 0x7fffffff) < 0.122 * 0x80000000U ? 8 : 0,
			      repeats);
		}
	}
#pragma omp taskwait
}

static void subtract_product(block to, block left, block right)
{
	for (int i = 0; i < BLOCK; i++)
		for (int k = 0; k < BLOCK; k++)
			for (int j = 0; j < BLOCK; j++)
				to[i][j] -= left[i][k] * right[k][j];
}

static void fill(block to, double diagonal)
{
	for (int i = 0; i < BLOCK; i++)
		for (int j = 0; j < BLOCK; j++)
			to[i][j] = (i * 7 + j * 3) % 11 - 5 + (i == j) * diagonal;
}

static void multiply(void)
{
#pragma omp taskloop num_tasks(100)
	for (int i = 0; i < BLOCKS * BLOCKS; i++) {
		fill(a[i / BLOCKS][i % BLOCKS], 1);
		fill(b[i / BLOCKS][i % BLOCKS], 2);
	}
#pragma omp taskloop num_tasks(100)
	for (int i = 0; i < BLOCKS * BLOCKS; i++)
		for (int k = 0; k < BLOCKS; k++)
			subtract_product(c[i / BLOCKS][i % BLOCKS], a[i / BLOCKS][k],
					 b[k][i % BLOCKS]);
}

/* One block's part in a step of Gaussian elimination. The three may be the same block. */
static void eliminate(block to, block left, block right)
{
	for (int k = 0; k < BLOCK; k++) {
		for (int i = to == right ? k + 1 : 0; i < BLOCK; i++) {
			if (to == left)
				to[i][k] /= right[k][k];
			for (int j = to == left ? k + 1 : 0; j < BLOCK; j++)
				to[i][j] -= left[i][k] * right[k][j];
		}
	}
}

/* Blocks that are zero are skipped, until they fill in. */
static void factor(void)
{
	static bool full[BLOCKS][BLOCKS];

	for (int i = 0; i < BLOCKS * BLOCKS; i++) {
		const int row = i / BLOCKS, column = i % BLOCKS;

		full[row][column] = abs(row - column) <= 1 || !((row + 2 * column) % 5);
		if (full[row][column]) {
#pragma omp task depend(inout : a[row][column])
			fill(a[row][column], row == column ? 1e5 : 0);
		}
	}
	for (int k = 0; k < BLOCKS; k++) {
		for (int i = k; i < BLOCKS; i++) {
			for (int j = k; j < BLOCKS && full[i][k]; j++) {
				if (!full[k][j])
					continue;
				full[i][j] = true;
#pragma omp task depend(in : a[i][k], a[k][j]) depend(inout : a[i][j])
				eliminate(a[i][j], a[i][k], a[k][j]);
			}
		}
	}
#pragma omp taskwait
}

static void spawn(u32 tasks, u64 steps)
{
	for (u32 i = 0; i < tasks; i++) {
#pragma omp task
		ws_churn(steps);
	}
#pragma omp taskwait
}

static bool run(const char *name)
{
	struct ws_digest root;

	ws_sha1_root(&root, 42);
	if (!strcmp(name, "queens"))
		return place(0, 0, 0, 0) == 73712;
	if (!strncmp(name, "uts", 3))
		visit(root, strcmp(name, "uts") ? 30000 : 2000, strcmp(name, "uts") ? 1 : 50);
	else if (!strcmp(name, "product"))
		multiply();
	else if (!strcmp(name, "lu"))
		for (int i = 0; i < 3; i++)
			factor();
	else if (!strcmp(name, "serial"))
		spawn(100, 10000);
	else if (!strcmp(name, "microseconds"))
		spawn(1000000, 750);
	else
		return false;
	return true;
}

/* The program "serial" spends four fifths of its time between its regions. */
int main(int argc, char **argv)
{
	const bool serial = argc == 2 && !strcmp(argv[1], "serial");
	bool right = argc == 2;

	for (int i = 0; right && i < (serial ? 40 : 1); i++) {
		ws_churn(serial ? 4000000 : 0);
#pragma omp parallel
#pragma omp single
		right = run(argv[1]);
	}
	return !right;
}
