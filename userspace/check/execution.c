// SPDX-License-Identifier: GPL-2.0
/* The checker's scheduler. It also notices a call that never returns, and a crash. */
#include "check/execution.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "base/random.h"
#include "check/journal.h"
#include "sim/fiber.h"

/*
 * A call that makes this many accesses, or enters this many basic blocks, and writes nowhere new,
 * is probably waiting for another thread. From then on no thread is held back, and few of its steps
 * are recorded. If it goes on much longer, beyond an access for each byte that the queue has, it
 * hangs.
 */
#define BLOCKED_ACCESSES 200
#define BLOCKED_BLOCKS 2000
#define HUNG_ACCESSES 4000000
#define HUNG_ACCESSES_AGAIN 20000
#define HUNG_BLOCKS 200000000

/* An access takes the host about as long as this many basic blocks. */
#define EFFORT_OF_ACCESS 16

/* The period of a timer on the process's CPU time, and about as much effort. */
#define TICK_US 250000
#define EFFORT_OF_TICK 100000000

struct thread {
	struct ws_fiber fiber;
	u32 identity;
	bool alone;
	bool recorded;
	bool skipping; /* the trace lacks its latest steps */
	bool ended;
	u32 accesses;
	u64 call_accesses;
	u32 idle_accesses; /* like @call_blocks, since it last wrote somewhere new */
	u32 call_blocks;
	u64 stalled_until; /* a number of calls */
};

static const int crashes[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP };

struct ws_trace ws_trace;
struct ws_rarity ws_rarity;
u64 ws_effort;
struct ws_coverage ws_coverage;
bool ws_exhausted;

static struct {
	struct thread threads[WS_CHECK_THREADS];
	struct thread *current; /* NULL on the host's own stack */
	struct ws_fiber host;
	const struct ws_schedule *schedule;
	void (*body)(u32 thread);
	u64 random;
	u64 calls;
	u64 deadline_ns;
	u64 patience; /* in accesses */
	volatile bool late;
	sigjmp_buf crashed;
	struct sigaction old_actions[ARRAY_SIZE(crashes)];
	stack_t old_stack;
} checker;

static void switch_to(struct thread *next)
{
	struct thread *previous = checker.current;

	checker.current = next;
	if (next != previous)
		ws_fiber_switch(previous ? &previous->fiber : &checker.host,
				next ? &next->fiber : &checker.host);
}

/* Choose a thread other than the caller that has not ended. It is NULL if there is none. */
static struct thread *choose_other(bool even_stalled)
{
	struct thread *ready[WS_CHECK_THREADS];
	u32 count = 0;

	for (u32 i = 0; i < checker.schedule->nr_threads; i++) {
		struct thread *thread = &checker.threads[i];

		if (thread != checker.current && !thread->ended &&
		    (even_stalled || thread->stalled_until <= checker.calls))
			ready[count++] = thread;
	}
	return count ? ready[ws_random_below(&checker.random, count)] : NULL;
}

/* The caller cannot go on. If all others are stalled, one of them goes on early. */
static struct thread *choose_successor(void)
{
	struct thread *next = choose_other(false) ?: choose_other(true);

	if (next)
		next->stalled_until = 0;
	return next;
}

static void thread_main(void)
{
	for (;;) {
		checker.body(checker.current - checker.threads);
		checker.current->ended = true;
		switch_to(choose_successor());
	}
}

static void create_fibers(void)
{
	for (u32 i = 0; i < WS_CHECK_THREADS; i++) {
		if (checker.threads[i].fiber.stack)
			ws_fiber_destroy(&checker.threads[i].fiber);
		if (ws_fiber_create(&checker.threads[i].fiber, thread_main))
			ws_need(NULL);
	}
}

static void on_crash(int number)
{
	if (!checker.current) {
		signal(number, SIG_DFL);
		raise(number);
	}
	ws_trace.fault = WS_FAULT_CRASH;
	ws_trace.culprit = number;
	siglongjmp(checker.crashed, 1);
}

/* The compiler puts no hook into an empty loop, so only a timer can notice one. */
static void on_tick(int number)
{
	static u64 last_effort;

	checker.late = ws_now_ns() > checker.deadline_ns;
	if (checker.current && ws_effort == last_effort) {
		ws_effort += EFFORT_OF_TICK;
		ws_trace.fault = WS_FAULT_HANG;
		ws_trace.culprit = checker.current->identity;
		siglongjmp(checker.crashed, 1);
	}
	last_effort = ws_effort;
}

void ws_execution_open(u64 deadline_ns)
{
	static const struct itimerval ticks = { { .tv_usec = TICK_US }, { .tv_usec = TICK_US } };
	static char stack[64 << 10];
	struct sigaction action = { .sa_handler = on_tick,
				    .sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART };

	checker.deadline_ns = deadline_ns;
	checker.patience = HUNG_ACCESSES;
	sigaction(SIGVTALRM, &action, NULL);
	setitimer(ITIMER_VIRTUAL, &ticks, NULL);
	action.sa_handler = on_crash;
	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, &checker.old_stack);
	for (size_t i = 0; i < ARRAY_SIZE(crashes); i++)
		sigaction(crashes[i], &action, &checker.old_actions[i]);
	create_fibers();
}

void ws_execution_close(void)
{
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){}, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(crashes); i++)
		sigaction(crashes[i], &checker.old_actions[i], NULL);
	sigaltstack(&checker.old_stack, NULL);
}

void ws_execution_run(const struct ws_schedule *schedule, void (*body)(u32 thread))
{
	checker.schedule = schedule;
	checker.body = body;
	checker.random = schedule->seed;
	checker.calls = 0;
	ws_trace.stalled = false;
	ws_trace.woken = false;
	for (u32 i = 0; i < schedule->nr_threads; i++)
		checker.threads[i] = (struct thread){ checker.threads[i].fiber, i,
						      .recorded = true };
	ws_trace.fault = WS_FAULT_NONE;
	ws_trace.count = 0;

	if (!sigsetjmp(checker.crashed, 0))
		switch_to(checker.threads);
	checker.current = NULL;

	/* A fault leaves threads in mid-call. */
	if (ws_trace.fault || ws_exhausted)
		create_fibers();
}

void ws_execution_lose_patience(void)
{
	checker.patience = HUNG_ACCESSES_AGAIN;
}

void ws_execution_fault(enum ws_fault fault, u64 culprit)
{
	ws_trace.fault = fault;
	ws_trace.culprit = culprit;
	switch_to(NULL);
	__builtin_unreachable();
}

void ws_execution_fail(struct ws_step step, enum ws_fault fault)
{
	step.invalid = true;
	ws_execution_record_always(step);
	ws_execution_fault(fault, 0);
}

void ws_execution_give_up(void)
{
	ws_exhausted = true;
	ws_execution_fault(WS_FAULT_NONE, 0);
}

void ws_execution_outgrow_journal(void)
{
	if (!checker.schedule->lasting)
		ws_execution_give_up();
	ws_journal_end(true);
}

void ws_execution_hold_others(bool hold)
{
	checker.current->alone = hold;
}

void ws_execution_hand_over(void)
{
	switch_to(choose_other(false) ?: checker.current);
}

void ws_execution_act_alone(u32 thread, bool recorded)
{
	checker.current->identity = thread;
	checker.current->alone = true;
	checker.current->recorded = recorded;
}

void ws_execution_progress(void)
{
	checker.current->idle_accesses = 0;
	checker.current->call_blocks = 0;
}

void ws_execution_begin_call(void)
{
	checker.current->call_accesses = 0;
	ws_execution_progress();
	checker.calls += !checker.current->alone;
}

u32 ws_execution_identity(void)
{
	return checker.current->identity;
}

/* A trace that is full keeps its last step, which is the one at fault. */
static struct ws_step *add_step(void)
{
	struct ws_step *step = &ws_trace.steps[min_t(u32, ws_trace.count, WS_MOST_STEPS - 1)];

	ws_trace.count = step + 1 - ws_trace.steps;
	step->thread = checker.current->identity;
	return step;
}

void ws_execution_record_always(struct ws_step step)
{
	step.thread = checker.current->identity;
	*add_step() = step;
}

struct ws_step *ws_execution_next_step(bool notable)
{
	struct thread *self = checker.current;
	const bool skipping = self->skipping;

	if (!self->recorded)
		return NULL;
	self->skipping = self->call_accesses >= BLOCKED_ACCESSES && !notable;
	if (self->skipping && !skipping)
		ws_execution_record_always((struct ws_step){ WS_STEP_GAP });
	return self->skipping ? NULL : add_step();
}

bool ws_execution_on_own_stack(const void *at)
{
	return (uintptr_t)at - (uintptr_t)checker.current->fiber.stack < WS_STACK_BYTES;
}

static bool stalls_here(struct thread *self)
{
	for (u32 i = 0; i < WS_MOST_STALLS; i++) {
		const struct ws_stall *stall = &checker.schedule->stalls[i];

		if (stall->access == self->accesses && stall->thread == self - checker.threads) {
			self->stalled_until = checker.calls + stall->calls;
			ws_trace.stalled = true;
			return true;
		}
	}
	return false;
}

static void count_access(struct thread *self)
{
	ws_effort += EFFORT_OF_ACCESS;
	self->idle_accesses++;
	if (unlikely(checker.late))
		ws_execution_give_up();
	if (++self->call_accesses > checker.patience + ws_heap_use.bytes)
		ws_execution_fault(WS_FAULT_HANG, self->identity);
}

static void run_any_other(void)
{
	struct thread *next = choose_other(true) ?: checker.current;

	ws_trace.woken |= next->stalled_until > checker.calls;
	switch_to(next);
}

void ws_execution_give_way(void)
{
	count_access(checker.current);
	run_any_other();
}

static bool is_blocked(const struct thread *thread)
{
	return thread->idle_accesses >= BLOCKED_ACCESSES || thread->call_blocks > BLOCKED_BLOCKS;
}

bool ws_execution_step_unseen(void)
{
	if (checker.current->recorded || is_blocked(checker.current))
		return false;
	count_access(checker.current);
	return true;
}

void ws_execution_step(void)
{
	const u32 odds = checker.schedule->switch_odds;
	struct thread *self = checker.current;

	count_access(self);
	self->accesses++;
	if (is_blocked(self))
		run_any_other();
	else if (self->alone)
		return;
	else if (stalls_here(self) || (odds && !ws_random_below(&checker.random, odds)))
		switch_to(choose_other(false) ?: self);
}

void ws_execution_spend(void)
{
	ws_effort++;
	if (unlikely(checker.late))
		ws_execution_give_up();
	if (++checker.current->call_blocks > HUNG_BLOCKS)
		ws_execution_fault(WS_FAULT_HANG, checker.current->identity);
}

u32 ws_execution_draw_age(void)
{
	u64 bits;

	if (!checker.schedule->weak || checker.current->alone)
		return 0;
	bits = ws_random(&checker.random);
	return bits & 1 ? (bits >> 1) % 8 : 0;
}
