// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A thread pool on the split queue, in C11 or C++17: cc -pthread pool.c
 *
 * It counts the primes below a million. A task is a range, which it halves until it is short.
 * Workers sleep while every queue is empty.
 */
#include <pthread.h>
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

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t news = PTHREAD_COND_INITIALIZER;
static int sleepers;

/*
 * Call this after adding tasks to a queue, or finishing the last one. A plain load of sleepers
 * could overtake the push, and miss a worker that has in turn missed the task. Adding 0 cannot.
 * Pairs with the addition in sleep_if_idle().
 */
static void wake_sleepers(void)
{
	if (!__atomic_fetch_add(&sleepers, 0, __ATOMIC_ACQ_REL))
		return;
	pthread_mutex_lock(&lock);
	pthread_cond_broadcast(&news);
	pthread_mutex_unlock(&lock);
}

/* A failed steal says nothing about private tasks, so go by the queues' lengths. */
static void sleep_if_idle(void)
{
	ws_split_word queued = 0;

	pthread_mutex_lock(&lock);
	/* Either we see a push, or its wake_sleepers() sees us. */
	__atomic_fetch_add(&sleepers, 1, __ATOMIC_ACQ_REL);
	for (int i = 0; i < WORKERS; i++)
		queued += ws_split_length(&workers[i].queue);
	if (!queued && __atomic_load_n(&untested, __ATOMIC_RELAXED))
		pthread_cond_wait(&news, &lock);
	__atomic_fetch_sub(&sleepers, 1, __ATOMIC_RELAXED);
	pthread_mutex_unlock(&lock);
}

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
		wake_sleepers();
		task.to = upper.from;
	}
	for (int n = task.from; n < task.to; n++)
		self->primes += is_prime(n);
	if (!__atomic_sub_fetch(&untested, task.to - task.from, __ATOMIC_RELAXED))
		wake_sleepers();
}

/* Try each other worker once. Our own queue must be empty. */
static bool steal(struct worker *self, struct task *task)
{
	for (int i = 1; i < WORKERS; i++) {
		struct worker *victim = &workers[(self - workers + i) % WORKERS];

		if (ws_split_steal_half(&victim->queue, &self->queue, task, sizeof(*task))) {
			/* A worker may have looked while the batch was in neither queue. */
			wake_sleepers();
			return true;
		}
	}
	return false;
}

static void *work(void *argument)
{
	struct worker *self = (struct worker *)argument;
	struct task task;

	while (__atomic_load_n(&untested, __ATOMIC_RELAXED)) {
		if (ws_split_pop(&self->queue, &task, sizeof(task)) || steal(self, &task))
			run(self, task);
		else
			sleep_if_idle();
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
