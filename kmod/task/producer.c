// SPDX-License-Identifier: GPL-2.0
/* How a producer queues its tasks, and how it waits for their time or for the workers. */
#include "task/worker.h"

#include "queues/survey.h"

/* Pushes between two readings of the clock. */
#define WS_PRODUCER_BATCH 256

/* A producer that is held back spins for this long, if it has a CPU to itself, and then sleeps. */
#define WS_HOLD_SPIN_NS (100 * NSEC_PER_USEC)
#define WS_HOLD_PAUSES 32

/* A sleep lasts this long for each thread on the CPU, up to the second figure. */
#define WS_HOLD_SLEEP_NS (50 * NSEC_PER_USEC)
#define WS_HOLD_SLEEP_MOST_NS (20 * NSEC_PER_MSEC)

/* A timer may fire this late, so a producer with a CPU to itself spins for the end of a wait. */
#define WS_PACE_SPIN_NS (500 * NSEC_PER_USEC)
#define WS_PACE_SLEEP_MOST_NS (10 * NSEC_PER_MSEC)

/* A producer that has more tasks due wakes a worker only this often. */
#define WS_ANNOUNCE_GAP_NS (5 * NSEC_PER_USEC)

static bool ws_producer_poll(struct ws_worker *producer)
{
	return ws_worker_poll(producer, ws_now_ns());
}

/* In every design, a push that finds no free slot counts as being held back, not as an attempt. */
static bool ws_producer_try(struct ws_worker *worker, const struct ws_task *task)
{
	struct ws_producer *producer = &worker->producer;

	if (!producer->inbox)
		return producer->home->set->design->submit(producer, task);

	if (!ws_inbox_push(producer->inbox, task))
		return false;
	if (worker->counting) {
		ws_count(&worker->counters, ext_attempt, 1);
		ws_count(&worker->counters, ext_local, 1);
		ws_count(&worker->counters, ext_success, 1);
		ws_count(&worker->counters, ext_local_success, 1);
	}
	return true;
}

/* Wait a little for the workers, who have been behind since @since_ns. True means stop. */
static bool ws_producer_wait(struct ws_worker *producer, u64 since_ns)
{
	if (producer->accounting.since_ns - since_ns >= WS_HOLD_SPIN_NS) {
		ws_limits_sleep(producer->job->limits,
				min_t(u64, (u64)WS_HOLD_SLEEP_NS * producer->threads_on_cpu,
				      WS_HOLD_SLEEP_MOST_NS));
	} else if (producer->threads_on_cpu > 1) {
		producer->producer.wake(producer->producer.wake_context);
		ws_yield();
	} else {
		for (u32 i = 0; i < WS_HOLD_PAUSES; i++)
			cpu_relax();
	}
	return ws_producer_poll(producer);
}

static noinline bool ws_producer_hold(struct ws_worker *producer, const struct ws_task *task)
{
	const u64 since_ns = ws_now_ns();

	ws_count(&producer->counters, ext_held, 1);
	ws_accounting_switch(&producer->accounting, WS_TIMELINE_IDLE, since_ns);
	do {
		if (ws_producer_wait(producer, since_ns))
			return false;
	} while (!ws_producer_try(producer, task));
	ws_accounting_become(&producer->accounting, WS_TIMELINE_EXEC);
	return true;
}

bool ws_submit(struct ws_worker *producer, const struct ws_task *task)
{
	if (unlikely(!ws_producer_try(producer, task)) && !ws_producer_hold(producer, task))
		return false;
	ws_count(&producer->counters, ext_push, 1);
	if (producer->summing)
		producer->checksum += ws_task_hash(task, producer->job->workload->words);
	return producer->counters.ext_push % WS_PRODUCER_BATCH || !ws_producer_poll(producer);
}

/*
 * Wait from @now until @due_ns. False means stop. A producer that shares its CPU sleeps all the
 * way: its timer then takes the CPU back from a busy worker, which a yield would not.
 */
static bool ws_producer_pace(struct ws_worker *producer, u64 now, u64 due_ns)
{
	const u64 spin_ns = producer->threads_on_cpu > 1 ? 0 : WS_PACE_SPIN_NS;

	ws_accounting_switch(&producer->accounting, WS_TIMELINE_IDLE, now);
	while (now < due_ns) {
		if (due_ns - now > spin_ns)
			ws_limits_sleep(producer->job->limits,
					min_t(u64, due_ns - now - spin_ns, WS_PACE_SLEEP_MOST_NS));
		else
			cpu_relax();
		ws_note_progress();
		now = ws_now_ns();
		if (ws_worker_poll(producer, now))
			return false;
	}
	ws_accounting_become(&producer->accounting, WS_TIMELINE_EXEC);
	return true;
}

bool ws_submit_at(struct ws_worker *producer, const struct ws_task *task, u64 due_ns, u64 next_ns)
{
	u64 now = ws_now_ns();

	if ((now < due_ns && !ws_producer_pace(producer, now, due_ns)) ||
	    !ws_submit(producer, task))
		return false;
	now = ws_now_ns();
	if (now < next_ns || now - producer->producer.woke_ns >= WS_ANNOUNCE_GAP_NS) {
		producer->producer.wake(producer->producer.wake_context);
		producer->producer.woke_ns = now;
	}
	ws_latency_add(producer->job, producer->index, WS_LATENCY_LATE, due_ns, now);
	return true;
}

/* Whether a task that this producer queued may not have been taken yet. */
static bool ws_producer_pending(const struct ws_producer *producer)
{
	const struct ws_queue_set *set = producer->home->set;

	if (producer->inbox)
		return ws_inbox_design.length(producer->inbox);
	return ws_has_unowned(set) ? ws_unowned_length(set) : ws_any_queue_has_work(set);
}

bool ws_producer_await_workers(struct ws_worker *producer)
{
	const u64 since_ns = ws_now_ns();

	ws_accounting_switch(&producer->accounting, WS_TIMELINE_IDLE, since_ns);
	while (ws_producer_pending(&producer->producer)) {
		if (ws_producer_wait(producer, since_ns))
			return false;
	}
	return true;
}
