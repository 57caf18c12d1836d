// SPDX-License-Identifier: GPL-2.0
/*
 * deque=workqueue and workqueue-unbound: each task is a work item of the kernel's own workqueues.
 *
 *   push --> item from the CPU's cache --> queue_work() --> a kworker takes the CPU's seat,
 *                                                           and runs the task as that worker
 *
 * 1. A seat holds a worker's counters and tallies, and its cache of items. Only its holder writes
 *    them. The worker's thread holds it between rounds, and lends it to the items of its CPU.
 * 2. A seat counts an item as queued before queuing it, and as ended after all that it queued. So
 *    if the sum of the ended equals a later sum of the queued, no item existed in between.
 * 3. Once the run has stopped, an item drops its task and queues no other.
 *
 * So items write nothing that is shared, beyond what the workqueue itself does.
 */
#include "wsbench.h"

#include <linux/cpumask.h>

#include "compat.h"
#include "engine/rounds.h"
#include "work_item.h"

#define WS_WORKQUEUE_NAME KBUILD_MODNAME "_items"

/*
 * Nothing tells an item that it is the last, so items note the time. A long one always does: one
 * that suspends itself, or has this much extra work. Short ones all do at first, and then ever
 * fewer. That leaves out at most the last 1/256 of a seat's items, and at most 63 of them.
 */
#define WS_STAMP_WORK 4096
#define WS_STAMP_SHARE 256
#define WS_STAMP_MOST 64

/* A task may push thousands of items, each of which can wait for a lock. So it offers its CPU. */
#define WS_PUSH_STRETCH 64

/* Worker 0 looks for the end after each eighth of the time so far, within these bounds. */
#define WS_LOOK_LEAST_NS (200 * NSEC_PER_USEC)
#define WS_LOOK_MOST_NS (50 * NSEC_PER_MSEC)

/* A producer has a seat too, which it never lends. */
struct ws_seat {
	u64 lock __aligned(WS_ALIGN);
	u64 queued;
	u64 ended;
	u64 ended_before; /* in earlier rounds */
	u64 stamp_at;	  /* the value of @ended at which to note the time */
	u64 stamp_ns;
	u32 next; /* the worker whose CPU gets its next item */
	u32 rounds;
	struct ws_worker *worker;
	struct ws_item_cache cache;
};

struct ws_workqueue {
	struct workqueue_struct *kernel_queue;
	bool unbound;
	const struct ws_config *config;
	const struct ws_threads *threads;
	struct ws_unbound_files files;
	struct cpumask cpus;
	u16 worker_on[WS_MAX_CPUS]; /* 0 for a CPU that is not the run's */

	struct ws_item_depot depot __aligned(WS_ALIGN);
	struct ws_signal round_ended __aligned(WS_ALIGN);
	u64 end_ns;
	struct ws_seat seats[];
};

/*
 * An unbound item may find its CPU's seat taken by one that the scheduler has preempted or moved.
 * It then takes another. So it waits only while as many tasks are running as there are CPUs.
 */
static noinline struct ws_seat *find_seat(struct ws_workqueue *queue)
{
	for (;;) {
		for (u32 i = 0; i < queue->threads->nr_workers; i++) {
			if (ws_trylock(&queue->seats[i].lock))
				return &queue->seats[i];
		}
		ws_yield();
	}
}

/* Its holder is about to let go: the worker as a round begins, or an item that has ended. */
static void await_seat(struct ws_seat *seat)
{
	while (unlikely(!ws_trylock(&seat->lock)))
		ws_yield();
}

/* A task that suspends itself goes on in the same item, as it would on the same worker. */
static void run_task(struct ws_seat *seat, struct ws_task *task)
{
	struct ws_worker *worker = seat->worker;
	const struct ws_job *job = worker->job;

	if (worker->counting)
		ws_count(&worker->counters, pop, 1);
	if (worker->summing)
		worker->checksum -= ws_task_hash(task, job->workload->words);
	if (worker->work >= WS_STAMP_WORK)
		seat->stamp_at = 0;
	if (worker->work && ws_work(worker))
		return;
	for (;;) {
		job->workload->item(worker, task);
		if (likely(!worker->holding))
			return;
		worker->holding = false;
		*task = worker->held;
		seat->stamp_at = 0;
		if (ws_limits_poll(job->limits))
			return;
	}
}

static void end_item(struct ws_seat *seat)
{
	const u64 ended = seat->ended + 1;

	if (ended >= seat->stamp_at) {
		seat->stamp_ns = ws_now_ns();
		seat->stamp_at = ended + min_t(u64, (ended - seat->ended_before) / WS_STAMP_SHARE,
					       WS_STAMP_MOST);
	}
	/* Publish the stamp and what the task queued. Pairs with the acquire in is_quiet(). */
	smp_store_release(&seat->ended, ended);
}

/* The caller has taken @seat, and this gives it up. */
static void run_item(struct ws_item *item, struct ws_seat *seat)
{
	struct ws_task task = {};

	ws_task_copy(task.word, item->word, WS_ITEM_WORDS);
	if (unlikely(ws_limits_stopped(seat->worker->job->limits)))
		seat->worker->dropped++;
	else
		run_task(seat, &task);

	/* If a child reused the item any sooner, the kernel would make it wait for this one. */
	ws_item_put(&seat->cache, item);
	end_item(seat);
	ws_unlock(&seat->lock);
}

static void run_bound_item(struct work_struct *work)
{
	struct ws_item *item = container_of(work, struct ws_item, work);

	await_seat(item->seat);
	run_item(item, item->seat);
}

static void run_unbound_item(struct work_struct *work)
{
	struct ws_item *item = container_of(work, struct ws_item, work);
	struct ws_workqueue *queue = item->queue;
	struct ws_seat *seat = &queue->seats[queue->worker_on[ws_current_cpu() % WS_MAX_CPUS]];

	run_item(item, likely(ws_trylock(&seat->lock)) ? seat : find_seat(queue));
}

/* A per-CPU workqueue never moves an item, so each pusher deals its own to the CPUs in turn. */
static void queue_task(struct ws_workqueue *queue, struct ws_worker *worker,
		       const struct ws_task *task)
{
	struct ws_seat *seat = &queue->seats[worker->index];
	struct ws_item *item = NULL;

	if (unlikely(!(seat->queued % WS_PUSH_STRETCH)) && ws_should_yield())
		ws_yield();
	if (likely(!ws_limits_stopped(worker->job->limits)))
		item = ws_item_get(&seat->cache);
	if (unlikely(!item)) {
		worker->dropped++;
		return;
	}
	INIT_WORK(&item->work, queue->unbound ? run_unbound_item : run_bound_item);
	ws_task_copy(item->word, task->word, WS_ITEM_WORDS);
	WRITE_ONCE(seat->queued, seat->queued + 1);
	if (queue->unbound) {
		item->queue = queue;
		queue_work(queue->kernel_queue, &item->work);
		return;
	}
	item->seat = &queue->seats[seat->next];
	queue_work_on(queue->threads->places[seat->next].cpu, queue->kernel_queue, &item->work);
	if (++seat->next == queue->threads->nr_workers)
		seat->next = 0;
}

void ws_workqueue_push(struct ws_worker *worker, const struct ws_task *task)
{
	if (worker->counting)
		ws_count(&worker->counters, push, 1);
	if (worker->summing)
		worker->checksum += ws_task_hash(task, worker->queue->words);
	queue_task(worker->queue->set->workqueue, worker, task);
}

static bool submit(struct ws_producer *producer, const struct ws_task *task)
{
	queue_task(producer->home->set->workqueue,
		   container_of(producer, struct ws_worker, producer), task);
	return true;
}

static bool is_quiet(const struct ws_workqueue *queue, const u64 *producing)
{
	u64 balance = 0;

	/* See all that the producers queued. Pairs with the add in ws_round_of_producer(). */
	if (smp_load_acquire(producing))
		return false;
	for (u32 i = 0; i < queue->threads->nr_workers; i++) {
		/* Read the ended before the queued. Pairs with the release in end_item(). */
		balance += smp_load_acquire(&queue->seats[i].ended);
	}
	for (u32 i = 0; i < queue->threads->count; i++)
		balance -= READ_ONCE(queue->seats[i].queued);
	return !balance;
}

/*
 * flush_workqueue() cannot wait for items that queue others, and drain_workqueue() warns of them.
 * Both would also sleep uninterruptibly, for long enough to count as a hung task.
 */
static void await_end(struct ws_workqueue *queue, u64 start_ns, const u64 *producing)
{
	while (!is_quiet(queue, producing))
		ws_signal_wait(&queue->round_ended, queue->seats[0].rounds,
			       clamp_t(u64, (ws_now_ns() - start_ns) / 8, WS_LOOK_LEAST_NS,
				       WS_LOOK_MOST_NS));
	queue->end_ns = start_ns;
	for (u32 i = 0; i < queue->threads->nr_workers; i++)
		queue->end_ns = max(queue->end_ns, queue->seats[i].stamp_ns);
	ws_signal_wake(&queue->round_ended, WS_WAKE_ALL);
}

/* Only worker 0 and the producers queue a round's first tasks, so worker 0 can find its end. */
static u64 serve(struct ws_workqueue *queue, struct ws_worker *worker, const u64 *producing)
{
	struct ws_seat *seat = &queue->seats[worker->index];
	const u64 start_ns = worker->accounting.start_ns;

	seat->ended_before = seat->ended;
	seat->stamp_at = 0;
	ws_unlock(&seat->lock);
	if (!worker->index)
		await_end(queue, start_ns, producing);
	while (ws_signal_read(&queue->round_ended) == seat->rounds)
		ws_signal_wait(&queue->round_ended, seat->rounds, WS_FOREVER);
	await_seat(seat);
	seat->rounds++;
	return queue->end_ns;
}

static size_t queue_bytes(const struct ws_threads *threads)
{
	return sizeof(struct ws_workqueue) + threads->count * sizeof(struct ws_seat);
}

/*
 * Tasks never wait, so one active item for each CPU keeps it busy, and the kernel starts no more
 * workers than that. An unbound workqueue divides its limit among the nodes, whereas a tree starts
 * on one node, and spreads only if that has more active items than CPUs. WQ_CPU_INTENSIVE keeps a
 * long task from holding up the rest of the system's items.
 */
static struct workqueue_struct *make_kernel_queue(const struct ws_workqueue *queue)
{
	const int active = queue->threads->nr_workers * num_online_nodes();

	if (!queue->unbound)
		return alloc_workqueue(WS_WORKQUEUE_NAME, WQ_PERCPU | WQ_CPU_INTENSIVE, 1);
	return alloc_workqueue(WS_WORKQUEUE_NAME, WQ_UNBOUND | WQ_SYSFS,
			       min_t(int, active, WQ_MAX_ACTIVE));
}

static int open_queue(struct ws_workqueue **result, const struct ws_config *config,
		      const struct ws_threads *threads, struct ws_error *error)
{
	struct ws_limits *limits = threads->at[0]->worker.job->limits;
	struct ws_workqueue *queue = ws_limits_alloc(limits, queue_bytes(threads), WS_ANY_NODE);

	if (!queue)
		return ws_fail(error, -ENOMEM, "%s", ws_limits_reason(limits));
	*result = queue;
	queue->unbound = config->deque == WS_DESIGN_workqueue_unbound;
	queue->config = config;
	queue->threads = threads;
	spin_lock_init(&queue->depot.lock);
	ws_signal_init(&queue->round_ended);
	for (u32 i = 0; i < threads->count; i++) {
		struct ws_worker *worker = &threads->at[i]->worker;

		queue->seats[i] = (struct ws_seat){
			.lock = 1,
			.next = i % threads->nr_workers,
			.worker = worker,
			.cache = { .depot = &queue->depot, .segments = &worker->overflow.cache },
		};
	}
	for (u32 i = 0; i < threads->nr_workers; i++) {
		__cpumask_set_cpu(threads->places[i].cpu, &queue->cpus);
		queue->worker_on[threads->places[i].cpu] = i;
	}

	queue->kernel_queue = make_kernel_queue(queue);
	if (!queue->kernel_queue)
		return ws_fail(error, -ENOMEM, "memory: the kernel could not make a workqueue");
	if (!queue->unbound)
		return 0;
	return ws_unbound_open(&queue->files, WS_WORKQUEUE_NAME, config, error);
}

static u32 configure(struct ws_workqueue *queue)
{
	struct ws_limits *limits = queue->seats[0].worker->job->limits;
	u32 scope;

	if (!queue->unbound)
		return 0;
	scope = ws_unbound_write(&queue->files, queue->config, &queue->cpus, limits);
	ws_unbound_warm_up(queue->kernel_queue, &queue->cpus, limits);
	return scope;
}

/* No item is queued by now. Destroying the workqueue waits until the last has left our text. */
static void close_queue(struct ws_workqueue *queue)
{
	ws_unbound_close(&queue->files);
	if (queue->kernel_queue)
		destroy_workqueue(queue->kernel_queue);
	ws_free(queue, queue_bytes(queue->threads));
}

static void init_nothing(const struct ws_queue *queue, u64 origin)
{
}

static u64 holds_nothing(const struct ws_queue *queue)
{
	return 0;
}

static const struct ws_design design = {
	.traits = WS_IS_WORKQUEUE | WS_PUSHES_ANYWHERE,
	.init = init_nothing,
	.submit = submit,
	.reachable = holds_nothing,
	.length = holds_nothing,
};

const struct ws_workqueue_ops ws_workqueue_ops = {
	.design = &design,
	.open = open_queue,
	.configure = configure,
	.serve = serve,
	.close = close_queue,
};
