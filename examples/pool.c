// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A thread pool on the split queue, in C11 or C++17: cc -pthread pool.c
 *
 * It counts the primes below a million. A task is a range, which it halves until it is short.
 */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#include <wsbench/split.h>

#define WORKERS 4
#define CAPACITY 256
#define LIMIT 1000000
#define SHORT_RANGE 1000

struct task {
	int from;
	int to;
};

static struct worker {
	struct ws_split queue;
	ws_split_word slots[CAPACITY * WS_SPLIT_WORDS(sizeof(struct task))];
	pthread_t thread;
	long primes;
} workers[WORKERS];

/* The queue says nothing about when all work is done, so the pool counts what is left. */
static int untested = LIMIT;

static bool is_prime(int n)
{
	for (int divisor = 2; divisor * divisor <= n; divisor++) {
		if (n % divisor == 0)
			return false;
	}
	return n > 1;
}

static void run(struct worker *self, struct task task)
{
	while (task.to - task.from > SHORT_RANGE) {
		const struct task upper = { (task.from + task.to) / 2, task.to };

		/* If the ring is full, keep the whole range. */
		if (!ws_split_push(&self->queue, &upper, sizeof(upper)))
			break;
		task.to = upper.from;
	}
	for (int n = task.from; n < task.to; n++)
		self->primes += is_prime(n);
	__atomic_fetch_sub(&untested, task.to - task.from, __ATOMIC_RELAXED);
}

static void *work(void *argument)
{
	struct worker *self = (struct worker *)argument;
	struct task task;

	for (size_t turn = 0; __atomic_load_n(&untested, __ATOMIC_RELAXED); turn++) {
		struct worker *victim = &workers[turn % WORKERS];

		/* A failed pop means that our queue is empty, as ws_split_steal_half() requires. */
		if (ws_split_pop(&self->queue, &task, sizeof(task)) ||
		    (victim != self &&
		     ws_split_steal_half(&victim->queue, &self->queue, &task, sizeof(task))))
			run(self, task);
		else
			sched_yield();
	}
	return NULL;
}

int main(void)
{
	const struct task everything = { 0, LIMIT };
	long primes = 0;

	for (int i = 0; i < WORKERS; i++)
		ws_split_init(&workers[i].queue, workers[i].slots, CAPACITY, sizeof(struct task),
			      WS_SPLIT_RESCUE_NS);
	/* Starting a thread hands the queue over to it. */
	ws_split_push(&workers[0].queue, &everything, sizeof(everything));
	for (int i = 0; i < WORKERS; i++) {
		if (pthread_create(&workers[i].thread, NULL, work, &workers[i]))
			return 1;
	}
	for (int i = 0; i < WORKERS; i++) {
		pthread_join(workers[i].thread, NULL);
		primes += workers[i].primes;
	}
	printf("%ld primes\n", primes);
	return 0;
}
