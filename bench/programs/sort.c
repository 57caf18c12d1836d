// SPDX-License-Identifier: GPL-2.0
/*
 * A merge sort in OpenMP, which docs/tasks.md takes apart. With any argument, it merges in parallel
 * too. Without one it also times its own work and span, as a check on the recorder's.
 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT (1 << 22)
#define SMALL 4096

struct cost {
	double work;
	double span;
};

static int keys[COUNT], spare[COUNT];
static int merges_in_parallel;

static int compare(const void *a, const void *b)
{
	return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static void merge(const int *a, long na, const int *b, long nb, int *to)
{
	long low = 0, high = nb;

	if (!merges_in_parallel || na + nb <= SMALL) {
		for (long i = 0, j = 0; i + j < na + nb;)
			*to++ = j == nb || (i < na && a[i] <= b[j]) ? a[i++] : b[j++];
		return;
	}
	if (na < nb) {
		merge(b, nb, a, na, to);
		return;
	}
	while (low < high) {
		const long middle = (low + high) / 2;

		if (b[middle] < a[na / 2])
			low = middle + 1;
		else
			high = middle;
	}
#pragma omp task
	merge(a, na / 2, b, low, to);
#pragma omp task
	merge(a + na / 2, na - na / 2, b + low, nb - low, to + na / 2 + low);
#pragma omp taskwait
}

/* Sort the @count keys from @first on into @to, with the help of @other. */
static struct cost sort(long first, long count, int *to, int *other)
{
	struct cost left = {}, right = {};
	const long half = count / 2;
	double own;

	if (count <= SMALL) {
		own = -omp_get_wtime();
		for (long i = first; i < first + count; i++)
			to[i] = (int)((i * 0x9e3779b1 ^ i >> 7) * 0x7feb352dUL >> 24);
		qsort(to + first, count, sizeof(*to), compare);
	} else {
#pragma omp task shared(left)
		left = sort(first, half, other, to);
#pragma omp task shared(right)
		right = sort(first + half, count - half, other, to);
#pragma omp taskwait
		own = -omp_get_wtime();
		merge(other + first, half, other + first + half, count - half, to + first);
	}
	own += omp_get_wtime();
	return (struct cost){ own + left.work + right.work,
			      own + (left.span > right.span ? left.span : right.span) };
}

int main(int argc, char **argv)
{
	struct cost cost;

	merges_in_parallel = argc > 1;
#pragma omp parallel
#pragma omp single
	cost = sort(0, COUNT, keys, spare);

	if (!merges_in_parallel)
		printf("%.2f\n", cost.work / cost.span);
	for (long i = 0; i < COUNT - SMALL; i += SMALL - 1)
		if (keys[i] > keys[i + 1] || keys[i] > keys[i + SMALL])
			return 1;
	return 0;
}
