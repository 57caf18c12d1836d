/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The inside of a run: its threads, what they share, and the calls between the
 * engine's files.
 *
 *   run.c       create, start, stop, destroy
 *   storage.c   its memory
 *   control.c   the control thread: set-up, turns and the end
 *   round.c     a thread's rounds, phases and increments
 *   worker.c    batches of tasks, and the loop's slow paths
 *   search.c    stealing            idle.c      waiting and termination
 *   producer.c  external pushes     meter.c     time, events and the timeline
 *   judge.c     the verdict         snapshot.c  the record and the layout
 */
#ifndef WS_STATE_H
#define WS_STATE_H

#include "base/barrier.h"
#include "base/histogram.h"
#include "engine/run.h"
#include "search/terminator.h"
#include "search/victim.h"
#include "task/worker.h"
#include "queues/overflow.h"
#include "task/workload.h"

/* A run that takes longer than this to stop may have a thread that cannot get its CPU. */
#define WS_STOP_GRACE_NS (200 * NSEC_PER_MSEC)

/* Splits a thread's share of the window among the four activities. */
struct ws_accounting {
	enum ws_timeline_kind activity;
	u64 since_ns;	  /* the time before this is accounted for */
	u64 origin_ns;	  /* the clock's reading at which measured time was 0 */
	u64 unsampled_ns; /* search and idle time since the last look for hidden work */
	u64 depth_at_ns;

	bool running;
	bool moved; /* it was seen on a CPU other than its own */
	u64 prepared_ns;
	u64 cpu_ns;
	u64 preemptions;
	struct ws_pmu *pmu[WS_MAX_EVENTS];
	struct ws_reading readings[WS_MAX_EVENTS];

	struct ws_timeline_entry *marks;
	u32 nr_entries;
};

/* A worker or a producer, in memory of its own on its node. Only its thread writes it. */
struct ws_run_thread {
	struct ws_worker worker;
	struct ws_run *run;
	struct ws_thread *handle;
	int tid;
	u32 threads_on_cpu;	  /* threads of this run on its CPU */
	bool idle;	  /* it has offered to stop, and not rejoined */
	bool ended_phase; /* its offer was the last */
	u64 stalled_ns;	  /* when it began to wait for work */
	u64 dropped;	  /* tasks that found no memory */
	struct ws_producer outsider;
	struct ws_accounting accounting;
	struct ws_victims victims;

	struct ws_counters round_start;
	struct ws_counters phase_start;
	struct ws_counters scratch;
	struct ws_counters phases[WS_MAX_PHASES];
	struct ws_histogram waits;

	u64 took[] __aligned(WS_ALIGN); /* tasks, from each victim */
};

/* The shared fields of the queues on one node. */
struct ws_block {
	void *memory;
	size_t bytes;
};

/* Written by one thread while the others wait at a barrier. */
struct ws_progress {
	u32 phase;
	bool concurrent; /* producers were running when this increment began */
	bool phase_over;
	bool round_over;
	bool again; /* another round follows without a visit to the control thread */
	u64 rounds;
	u64 first_gate_ns;
	u64 start_ns; /* of this round's window */
	u64 end_ns;
	u64 origin_ns; /* as in a meter; 0 outside the window */
	u64 phase_start_ns;
	u64 slice_end_ns;
	u64 quiet_ns; /* when the last worker left the increment */
	u64 elapsed_ns;
	u64 phase_ns[WS_MAX_PHASES];
	u64 answers[WS_MAX_ANSWERS];
	u64 tasks; /* run before this round */
	struct ws_histogram overshoots;
};

struct ws_run {
	/* Fixed once set up. */
	struct ws_config config;
	struct ws_host host;
	const struct ws_design *design;
	bool (*batch)(struct ws_worker *worker);
	u32 nr_workers;
	u32 nr_threads;
	u32 nr_cpus; /* in use */
	u64 graph_hash;
	struct ws_queue_set set;
	struct ws_queue *inboxes; /* one for each producer; NULL if the design takes their pushes */
	struct ws_job job;
	struct ws_thread *control;
	struct ws_cpu places[WS_MAX_WORKERS + WS_MAX_PRODUCERS];
	struct ws_run_thread *threads[WS_MAX_WORKERS + WS_MAX_PRODUCERS];
	struct ws_block blocks[WS_MAX_WORKERS + WS_MAX_PRODUCERS];
	u64 slots[WS_MAX_WORKERS + WS_MAX_PRODUCERS]; /* each ring's address, kept once freed */

	struct ws_limits limits __aligned(WS_ALIGN);
	struct ws_pool pool __aligned(WS_ALIGN);
	struct ws_terminator terminator;

	u64 producing __aligned(WS_ALIGN);

	struct ws_barrier gate;	 /* all threads, at both ends of a round */
	struct ws_barrier pause; /* the workers, after each increment */
	struct ws_progress progress __aligned(WS_ALIGN);

	struct ws_signal turn; /* from the control thread: run rounds, or leave if dismissed */
	struct ws_signal news; /* to it, and to whoever waits for the run */
	bool dismissed;
	u64 created_ns;
	u64 started_ns; /* 0 while armed */
	u32 ready;
	u32 turns_done;
	u32 done;
	enum ws_verdict verdict;
	struct ws_error reason;
	struct ws_histogram waits;
};

static inline struct ws_run_thread *ws_member_of(struct ws_worker *worker)
{
	return container_of(worker, struct ws_run_thread, worker);
}

static inline size_t ws_run_thread_bytes(const struct ws_run *run)
{
	return sizeof(struct ws_run_thread) + run->nr_workers * sizeof(u64);
}

/* How long a member spins at a barrier. Waking a sleeper takes far longer than a spin's end. */
static inline u64 ws_run_thread_spin_ns(const struct ws_run_thread *thread)
{
	return thread->threads_on_cpu > 1 ? 0 : 2 * NSEC_PER_MSEC;
}

/* Otherwise a round is checked in a moment, and the members go straight on to the next. */
static inline bool ws_rounds_need_control(const struct ws_run *run)
{
	return run->job.workload->reset || run->job.workload->verify;
}

/* A worker's queue or a producer's inbox, which may be NULL, and its design. */
struct ws_queue *ws_run_queue(const struct ws_run *run, u32 index, const struct ws_design **design);

/* The bytes in that queue's ring: 0 if it has none. */
size_t ws_run_ring_bytes(const struct ws_run *run, u32 index);

/* All but the rings and the timeline is built at once, and lasts until destroy. */
int __must_check ws_storage_build(struct ws_run *run);
int __must_check ws_storage_fill(struct ws_run *run);
void ws_storage_drain(struct ws_run *run);
void ws_storage_destroy(struct ws_run *run);

/* The bodies of the threads, which take the run and a member. */
void ws_control_main(void *argument);
void ws_run_thread_main(void *argument);

/* Send the members home and join them. */
void ws_threads_dismiss(struct ws_run *run);

/* Work until the phase ends, the slice ends or the run stops. */
void ws_work_increment(struct ws_run_thread *thread);

/* Account for the time so far, and yield if asked to. True if the increment must end. */
bool __must_check ws_checkpoint(struct ws_run_thread *thread, u64 now);

/* Look for work elsewhere. True if there is now something to run. */
bool __must_check ws_search(struct ws_run_thread *thread);

/* The tasks that a thief could take from @victim now. */
u64 ws_reachable(const struct ws_run *run, const struct ws_queue *victim);

/* In a pooled design: whether any queue has a task within reach. */
bool ws_pool_has_work(const struct ws_run *run);

/* Press @victim's owner for work, where the design has a way to. */
void ws_ask(struct ws_run_thread *thread, const struct ws_queue *victim);

/* Take tasks from some inbox into the open segment of the overflow list. */
bool __must_check ws_inboxes_take(struct ws_run_thread *thread);
u64 ws_inboxes_length(const struct ws_run *run);

/* Offer to stop, and wait. True if work appeared and this worker is active again. */
bool __must_check ws_idle(struct ws_run_thread *thread);

/* The tasks in a worker's queue and overflow list. Exact only at rest. */
u64 ws_backlog(const struct ws_run *run, const struct ws_queue *queue);

/* Whether a worker other than @thief has tasks that no thief can reach. */
bool ws_work_is_hidden(const struct ws_run *run, u32 thief);

/* A producer's round. */
void ws_produce(struct ws_run_thread *thread);

void ws_accounting_open(struct ws_run_thread *thread);
void ws_accounting_close(struct ws_run_thread *thread);

/* Before the gate, after it, and at the window's end. Stopping twice does no harm. */
void ws_accounting_prepare(struct ws_run_thread *thread);
void ws_accounting_start(struct ws_run_thread *thread);
void ws_accounting_stop(struct ws_run_thread *thread);

/* Charge the time up to @now to what the thread was doing, and go on with @activity. */
void ws_accounting_switch(struct ws_run_thread *thread, enum ws_timeline_kind activity, u64 now);
void ws_accounting_mark(struct ws_run_thread *thread, enum ws_timeline_kind kind, u64 value, u32 peer);

/* Merge the tallies into the run's answers. */
void ws_verify_tally(struct ws_run *run);

/* Check a round, with every thread at rest. True if another should follow. */
bool ws_verify_round(struct ws_run *run);

/* Count what is left, and give the verdict, once the threads are gone. */
void ws_verify_run(struct ws_run *run);

#endif
