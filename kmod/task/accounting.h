/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Measures one thread. It divides the thread's share of the measured window among four
 * activities, and keeps its CPU time, its performance events and its timeline.
 *
 * Only the thread itself calls these functions.
 */
#ifndef WS_ACCOUNTING_H
#define WS_ACCOUNTING_H

#include "base/events.h"
#include "base/limits.h"
#include "queues/queue.h"

/*
 * A timeline says what each thread was doing and when. The first four kinds of entry are
 * activities. Such an entry starts a stretch that lasts until the next one.
 */
enum ws_timeline_kind {
	WS_TIMELINE_EXEC,
	WS_TIMELINE_SEARCH,
	WS_TIMELINE_IDLE,
	WS_TIMELINE_BLOCK,
	WS_TIMELINE_STEAL, /* the thread took @value tasks from worker @peer */
	WS_TIMELINE_DEPTH, /* its queue and overflow list held @value tasks */
	WS_TIMELINE_END,   /* the run ended, or this thread's share of the timeline is full */
	WS_NR_TIMELINE_KINDS
};

/* Entries are sorted by thread and then by time. @at_ns counts measured time only. */
struct ws_timeline_entry {
	u64 at_ns;
	u64 value;
	u16 thread;
	u16 peer;
	u32 kind;
};

/*
 * A clock that runs only while work is hidden from thieves. A worker reads it as it starts and
 * stops looking for work, and the difference is the time that it lost to hidden work.
 */
struct ws_hidden_clock {
	/*
	 * The low bit is set while the clock runs. The rest is then how far it lags behind the
	 * real clock, and otherwise its reading.
	 */
	u64 state __aligned(WS_ALIGN);
};

static inline u64 ws_hidden_clock_reading(u64 state, u64 now)
{
	return state & 1 ? now - (state >> 1) : state >> 1;
}

static inline u64 ws_hidden_clock_read(const struct ws_hidden_clock *clock, u64 now)
{
	return ws_hidden_clock_reading(READ_ONCE(clock->state), now);
}

/* Start or stop the clock at @now. If two threads do so at once, either one's word is good. */
static inline void ws_hidden_clock_set(struct ws_hidden_clock *clock, bool running, u64 now)
{
	const u64 state = READ_ONCE(clock->state), reading = ws_hidden_clock_reading(state, now);

	if (running != (state & 1))
		WRITE_ONCE(clock->state, (running ? now - reading : reading) << 1 | running);
}

/* The sum of a worker's injected pauses. */
struct ws_pause_totals {
	u64 count;
	u64 length_ns;
	u64 stranded_ns;
};

struct ws_accounting {
	/* Set before the thread's first round. */
	struct ws_counters *counters;
	const struct ws_queue *queue; /* NULL in a producer */
	const struct ws_limits *limits;
	const struct ws_events *events;
	const struct ws_hidden_clock *hidden; /* NULL in a producer */
	u32 index;
	u32 cpu;
	struct ws_timeline_entry *timeline; /* NULL if there is none */
	u32 max_entries;

	enum ws_timeline_kind activity;
	u64 since_ns;	  /* all time before this has been accounted for */
	u64 origin_ns;	  /* the clock's reading at which the measured time was 0 */
	u64 hidden_ns;	  /* the hidden clock at @since_ns, during a search or a wait */
	u64 depth_at_ns;  /* when the timeline last logged the queue's depth */
	u64 lock_wait_ns; /* the part of that counter which has been accounted for */
	u32 nr_entries;

	/* A pause may interrupt any function here, so it only adds to @paused. */
	struct ws_pause_totals paused;
	struct ws_pause_totals charged; /* the part of @paused that has been accounted for */
	u64 resumed_ns;			/* when the latest pause ended */

	bool running;
	bool moved;	 /* the thread was seen on a CPU other than its own */
	u64 prepared_ns; /* when it read its usage, before the start gate */
	u64 start_ns;	 /* of this round's window */
	u64 cpu_ns;	 /* its usage as the window opened */
	u64 preemptions;
	struct ws_pmu *pmu[WS_MAX_EVENTS];
	struct ws_reading readings[WS_MAX_EVENTS];
};

/* Open the performance events as the thread starts, and read them as it ends. */
void ws_accounting_open(struct ws_accounting *accounting);
void ws_accounting_close(struct ws_accounting *accounting);

/* Call this before waiting at the start gate. */
void ws_accounting_prepare(struct ws_accounting *accounting);

/* The window opened at @start_ns. The thread was willing to spin at the gate for @spin_ns. */
void ws_accounting_start(struct ws_accounting *accounting, u64 start_ns, u64 origin_ns,
			 u64 spin_ns);

/* The window has closed. A second call does nothing. */
void ws_accounting_stop(struct ws_accounting *accounting);

/* In place of that: others do the thread's work in this window, on any CPU. */
static inline void ws_accounting_cancel(struct ws_accounting *accounting)
{
	accounting->running = false;
}

/* From a timer's handler: the thread was paused for @length_ns, until @now. */
void ws_accounting_note_pause(struct ws_accounting *accounting, u64 length_ns, u64 stranded_ns,
			      u64 now);

/* Leave @cpu_ns, which the pauses used, out of the thread's CPU time for this window. */
static inline void ws_accounting_discount(struct ws_accounting *accounting, u64 cpu_ns)
{
	accounting->cpu_ns += cpu_ns;
}

/*
 * Charge the time up to @now to the thread's current activity, and go on with @activity. Any
 * pauses and waits for locks in that time count as blocked.
 */
void ws_accounting_switch(struct ws_accounting *accounting, enum ws_timeline_kind activity,
			  u64 now);

/* Change the activity without reading the clock, at the time that was last accounted for. */
static inline void ws_accounting_become(struct ws_accounting *accounting,
					enum ws_timeline_kind activity)
{
	ws_accounting_switch(accounting, activity, accounting->since_ns);
}

/* Add an entry to the timeline, if there is one and it is not full. */
void ws_accounting_log(struct ws_accounting *accounting, enum ws_timeline_kind kind, u64 value,
		       u32 peer);

#endif
