// SPDX-License-Identifier: GPL-2.0
/* OpenMP programs with a known work and span, for wsbench record. */
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "units.h"

/* Tasks depend on these. They are 0, which the compiler cannot know. */
int x, y;

static void unwaited_grandchild(void)
{
#pragma omp task
	{
#pragma omp task
		work(4);
		work(1);
	}
}

static void taskwait(void)
{
	unwaited_grandchild();
#pragma omp taskwait
	work(2);
}

static void taskgroup(void)
{
#pragma omp task
	work(5);
#pragma omp taskgroup
	unwaited_grandchild();
	work(2);
}

static void depend(void)
{
#pragma omp task depend(out : x)
	work(1);
	for (int i = 0; i < 3; i++) {
#pragma omp task depend(in : x)
		work(2);
	}
#pragma omp task depend(in : x) depend(inout : x)
	work(1);
#pragma omp task depend(in : x)
	work(1);
#pragma omp task depend(out : y)
	work(3);
}

static void mutex(void)
{
	for (int i = 0; i < 4; i++) {
		if (i < 2) {
#pragma omp task depend(in : x)
			work(1);
			continue;
		}
#pragma omp task depend(mutexinoutset : x)
		work(2);
	}
}

static void await(void)
{
#pragma omp task depend(out : x)
	work(2);
#pragma omp task depend(out : y)
	work(4);
#pragma omp taskwait depend(in : x)
	work(3);
}

static void undeferred(void)
{
#pragma omp task final(1)
	for (int i = 0; i < 3; i++) {
#pragma omp task
		work(1);
	}
#pragma omp task if (x)
	work(2);
#pragma omp taskloop if (x) num_tasks(2)
	for (int i = 0; i < 2; i++)
		work(1);
}

static void untied(void)
{
#pragma omp task untied
	{
		work(1);
#pragma omp task
		work(2);
		work(1);
#pragma omp taskwait
		work(1);
	}
}

static void taskloop(void)
{
#pragma omp taskloop grainsize(2)
	for (int i = 0; i < 6; i++)
		work(1);
	work(1);
}

/* So many that clang's are spawned by further tasks. */
static void nogroup(void)
{
#pragma omp taskloop grainsize(1) nogroup
	for (int i = 0; i < 1000; i++)
		work(i % 400 == 399 ? 2 : 0);
#pragma omp taskwait
	work(1);
}

/* libomp alone would give gcc's tasks other bounds. Each loop's work is the sum of its numbers. */
static void bounds(void)
{
#pragma omp taskloop grainsize(1)
	for (int i = x - 2; i <= 2; i++)
		work(i + 2);
#pragma omp taskloop grainsize(1)
	for (int i = x + 7; i >= 0; i -= 3)
		work(i);
#pragma omp taskloop grainsize(1)
	for (size_t i = x + 3; i > 0; i--)
		work((long)i);
#pragma omp taskloop grainsize(1)
	for (int i = 0; i < x; i++)
		work(9);
}

static void halve(int levels)
{
#pragma omp taskloop grainsize(1) nogroup
	for (int i = 0; i < 2; i++)
		levels > 1 ? halve(levels - 1) : work(4);
}

static void recursive(void)
{
	halve(2);
#pragma omp taskwait
	work(3);
}

/* On one thread it has ten tasks. */
static void unsized(void)
{
#pragma omp taskloop
	for (int i = 0; i < 20; i++)
		work(1);
}

static void nested(void)
{
#pragma omp task
	work(1);
#pragma omp parallel
#pragma omp single
	taskloop();
}

static void locked(void)
{
	for (int i = 0; i < 4; i++) {
#pragma omp task
		{
#pragma omp critical
			work(1);
			work(1);
		}
	}
}

static void asleep(void)
{
#pragma omp task
	usleep(50000);
}

static void counts(void)
{
	for (int i = 0; i < omp_get_max_threads(); i++)
		taskwait();
}

static void empty(void)
{
	for (int i = 0; i < 10000; i++) {
#pragma omp task
		work(0);
	}
}

static void exits(void)
{
#pragma omp task
	{
		work(1);
		exit(7);
	}
}

static void dies(void)
{
	taskwait();
	raise(SIGKILL);
}

static void *run_region(void *body)
{
#pragma omp parallel
#pragma omp single
	((void (*)(void))body)();
	return NULL;
}

static void overlaps(void)
{
	pthread_t other;

	pthread_create(&other, NULL, run_region, taskwait);
	pthread_join(other, NULL);
}

static void barriers(void)
{
	work(1);
#pragma omp parallel
	{
#pragma omp master
		unwaited_grandchild();
#pragma omp barrier
#pragma omp single nowait
		taskloop();
	}
	work(2);
}

static void fixed(void)
{
#pragma omp parallel num_threads(4)
#pragma omp single
	taskwait();
}

static void forgets(void)
{
#pragma omp parallel
	taskwait();
}

static void alone(void)
{
#pragma omp parallel num_threads(1)
	taskwait();
#pragma omp parallel if (x)
	taskwait();
}

static void dynamic(void)
{
#pragma omp parallel for schedule(dynamic)
	for (int i = 0; i < 4; i++)
		work(1);
}

/* gcc tells the runtime nothing of these. */
static void statics(void)
{
#pragma omp parallel
	{
#pragma omp for
		for (int i = 0; i < 256; i++)
			work(!(i % 64));
#pragma omp for
		for (int i = 0; i < 256; i++)
			work(!(i % 64));
	}
}

static void sections(void)
{
#pragma omp parallel sections
	{
#pragma omp section
		work(2);
#pragma omp section
		work(2);
	}
}

static void spawning(void)
{
#pragma omp parallel for schedule(dynamic)
	for (int i = 0; i < 8; i++) {
#pragma omp task
		work(2);
		work(1);
#pragma omp taskwait
	}
}

/* Each word of the argument names a shape. Those of the first list need a region around them. */
int main(int argc, char **argv)
{
#define SHAPE(name) !strcmp(word, #name) ? name:
	puts(argv[1]);
	for (const char *word = strsep(&argv[1], "+"); word; word = strsep(&argv[1], "+")) {
		void (*const inner)(void) = SHAPE(taskwait) SHAPE(taskgroup) SHAPE(depend)
			SHAPE(mutex) SHAPE(await) SHAPE(undeferred) SHAPE(untied) SHAPE(taskloop)
				SHAPE(nogroup) SHAPE(bounds) SHAPE(recursive) SHAPE(unsized)
					SHAPE(nested) SHAPE(locked) SHAPE(asleep) SHAPE(counts)
						SHAPE(empty) SHAPE(exits) SHAPE(dies)
							SHAPE(overlaps) NULL;
		void (*const outer)(void) = SHAPE(barriers) SHAPE(fixed) SHAPE(forgets) SHAPE(alone)
			SHAPE(dynamic) SHAPE(statics) SHAPE(sections) SHAPE(spawning) NULL;

		if (inner)
			run_region(inner);
		if (outer)
			outer();
	}
	return 0;
}
