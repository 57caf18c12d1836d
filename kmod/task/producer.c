// SPDX-License-Identifier: GPL-2.0
/* Producers: threads that own no queue, and push through an inbox or the design's own way in. */
#include "engine/state.h"
#include "queues/inbox.h"

/* Tasks that a worker takes from an inbox at once. */
#define WS_INBOX_BATCH 64

/* Pushes between two looks at the clock. */
#define WS_PRODUCER_BATCH 256

/* A producer that is held back spins for this long, if it has a CPU to itself, and then naps. */
#define WS_HOLD_SPIN_NS (100 * NSEC_PER_USEC)
#define WS_HOLD_NAP_NS (50 * NSEC_PER_USEC)
#define WS_HOLD_PAUSES 32

u64 ws_inboxes_length(const struct ws_run *run)
{
	u64 length = 0;

	for (u32 i = 0; run->inboxes && i < run->nr_members - run->nr_workers; i++)
		length += ws_inbox_design.length(&run->inboxes[i]);
	return length;
}

bool ws_inboxes_take(struct ws_member *member)
{
	const struct ws_run *run = member->run;
	const u32 nr_inboxes = run->nr_members - run->nr_workers;
	const u32 first = ws_random_below(&member->victims.random, nr_inboxes);
	struct ws_overflow *list = &member->worker.overflow;
	u32 most = WS_INBOX_BATCH, taken = 0;

	if (!list->open && !ws_overflow_extend(member->worker.queue))
		return false;
	if (run->design->traits & WS_HAS_RING)
		most = min_t(u64, most, run->config.size / 2);
	for (u32 i = 0; !taken && i < nr_inboxes; i++)
		taken = ws_inbox_take(&run->inboxes[(first + i) % nr_inboxes], list->open->word,
				      most);
	WRITE_ONCE(list->count, taken);
	ws_count(&member->worker.counters, inbox_take, taken);
	return taken;
}

static const struct ws_queue *ws_producer_inbox(const struct ws_member *member)
{
	return &member->run->inboxes[member->worker.index - member->run->nr_workers];
}

/* A try that finds no room is no attempt, on any design: the producer is held back instead. */
static bool ws_producer_try(struct ws_member *member, const struct ws_task *task)
{
	struct ws_counters *counters = &member->worker.counters;

	if (!member->run->inboxes)
		return member->run->design->submit(&member->outsider, task);

	if (!ws_inbox_push(ws_producer_inbox(member), task))
		return false;
	if (member->worker.counting) {
		ws_count(counters, ext_attempt, 1);
		ws_count(counters, ext_local, 1);
		ws_count(counters, ext_success, 1);
		ws_count(counters, ext_local_success, 1);
	}
	return true;
}

/* Wait a little for the workers, who have been behind since @since_ns. True means stop. */
static bool ws_producer_wait(struct ws_member *member, u64 since_ns)
{
	struct ws_run *run = member->run;
	const u64 waited = member->meter.since_ns - since_ns;

	if (waited >= WS_HOLD_SPIN_NS) {
		ws_signal_wait(&run->news, ws_signal_read(&run->news),
			       min_t(u64, (u64)WS_HOLD_NAP_NS * member->crowd, 20 * NSEC_PER_MSEC));
	} else if (member->crowd > 1) {
		ws_signal_wake(&run->terminator.sleepers, 1);
		ws_yield();
	} else {
		for (u32 i = 0; i < WS_HOLD_PAUSES; i++)
			cpu_relax();
	}
	return ws_producer_poll(&member->worker);
}

static noinline bool ws_producer_hold(struct ws_member *member, const struct ws_task *task)
{
	const u64 since_ns = ws_now_ns();

	ws_count(&member->worker.counters, ext_held, 1);
	ws_meter_switch(member, WS_TIMELINE_IDLE, since_ns);
	do {
		if (ws_producer_wait(member, since_ns))
			return false;
	} while (!ws_producer_try(member, task));
	ws_meter_switch(member, WS_TIMELINE_EXEC, member->meter.since_ns);
	return true;
}

bool ws_submit(struct ws_worker *producer, const struct ws_task *task)
{
	struct ws_member *member = ws_member_of(producer);

	if (unlikely(!ws_producer_try(member, task)) && !ws_producer_hold(member, task))
		return false;
	ws_count(&producer->counters, ext_push, 1);
	if (producer->summing)
		producer->checksum += ws_task_hash(task, producer->job->workload->words);
	return producer->counters.ext_push % WS_PRODUCER_BATCH || !ws_producer_poll(producer);
}

/* Whether a task that this producer queued may not have been taken yet. */
static bool ws_producer_pending(const struct ws_member *member)
{
	if (member->run->inboxes)
		return ws_inbox_design.length(ws_producer_inbox(member));
	return ws_pool_has_work(member->run);
}

void ws_produce(struct ws_member *member)
{
	struct ws_run *run = member->run;
	u64 since_ns;

	ws_meter_switch(member, WS_TIMELINE_EXEC, ws_now_ns());
	run->job.workload->produce(&member->worker, member->worker.index - run->nr_workers);
	ws_atomic_add(&run->producing, -1ULL);

	since_ns = ws_now_ns();
	ws_meter_switch(member, WS_TIMELINE_IDLE, since_ns);
	while (ws_producer_pending(member)) {
		if (ws_producer_wait(member, since_ns))
			return;
	}
	if (ws_terminator_offer(&run->terminator)) {
		ws_meter_switch(member, WS_TIMELINE_IDLE, ws_now_ns());
		ws_signal_wake(&run->terminator.sleepers, WS_WAKE_ALL);
	}
}
