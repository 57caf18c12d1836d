// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Computes a Fibonacci number with fork_join.h, on several threads: cc -pthread fork_join.c */
#include <pthread.h>
#include <stdio.h>

#include "fork_join.h"

#define WORKERS 4

static struct worker workers[WORKERS];
static bool finished;

static void *steal_until_finished(void *argument)
{
	struct worker *self = (struct worker *)argument;

	while (!__atomic_load_n(&finished, __ATOMIC_RELAXED))
		help(self, self->frames);
	return NULL;
}

int main(void)
{
	pthread_t threads[WORKERS];

	set_up_workers(workers, WORKERS);
	for (int i = 1; i < WORKERS; i++) {
		if (pthread_create(&threads[i], NULL, steal_until_finished, &workers[i]))
			return 1;
	}
	printf("fib(35) = %ld\n", fib(workers, workers->frames, 35));

	__atomic_store_n(&finished, true, __ATOMIC_RELAXED);
	for (int i = 1; i < WORKERS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
