/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Copyright 2026 The wsbench developers
 *
 * The split queue: a bounded, lock-free work-stealing deque for C11 and C++17, under GCC or Clang.
 * The owner pays for sharing only when a thief asks. If the owner does not answer, the thief can
 * publish the private tasks itself, which is called a rescue. While thieves are idle, the queue is
 * open, and they need not ask. The calls for programs are at the end of this file, each below its
 * caller's duties.
 *
 *    top       split point         bottom
 *     v             v                v
 *     [ public ... )[ private ...... )      thieves take at top; the owner works at bottom
 *
 *   state         top, the split point, flags and a version, in one word that changes only by CAS
 *   floor, limit  the bounds: the owner pops down to floor and pushes up to limit, unfenced
 *   asked         when a thief last asked for work, or 0 once the owner has given some
 *   credit        for how many more slow paths the owner keeps the queue open
 *
 * 1. A thief moves the split point only as in 4 or 5, and every move up raises the version.
 *    So while top and the version stay the same, the public slots do not change, and a thief
 *    may copy them first and claim them afterwards.
 * 2. All that a thief ever does to the bounds is to invalidate them, which sends the owner's
 *    next push or pop down the slow path. That is safe however late it happens.
 * 3. The owner makes the bounds valid only just before a CAS on state, and invalidates them
 *    again if the CAS fails. So if a thief reads state and then invalidates the bounds, every
 *    pop finds them invalid for as long as state is unchanged.
 * 4. A rescue reads state, invalidates the bounds, runs a heavy barrier, reads bottom, and
 *    moves the split point up to bottom by CAS. A pop lowers bottom and then reads floor. So
 *    either the rescue sees the pop, or the pop sees the invalid floor.
 * 5. While state says that the queue is open, every pop finds floor invalid, and takes its task
 *    by a CAS on state. That either makes a thief's CAS fail, or shows it the lower bottom. So a
 *    thief may move the split point of an open queue with no barrier. A rescue leaves it open.
 *
 * The heavy barrier must make the owner's thread run a full barrier, as an interrupt or
 * membarrier() does. Where there is none, the queue is "fenced": every pop takes the slow path.
 *
 * The owner's indices have 64 bits and never wrap. The split point and the request flag follow
 * van Dijk and van de Pol's Lace, and the race in 4 is Cilk's THE protocol.
 */
#ifndef WSBENCH_SPLIT_H
#define WSBENCH_SPLIT_H

typedef unsigned long long ws_split_word;

#ifdef __OPTIMIZE__
#define WS_SPLIT_INLINE static inline __attribute__((__always_inline__))
#else
#define WS_SPLIT_INLINE static inline /* or GCC would warn about branches that cannot be taken */
#endif
#define WS_SPLIT_OUTLINE static __attribute__((__noinline__, __unused__))
#define ws_split_unlikely(condition) __builtin_expect(!!(condition), 0)

/* A task of @size bytes takes this many words of a ring. */
#define WS_SPLIT_WORDS(size) (((size) + sizeof(ws_split_word) - 1) / sizeof(ws_split_word))

/*
 * The algorithm sees its surroundings only through the names in this section. A host with atomics
 * and a memory layout of its own, such as a kernel, defines WS_SPLIT_PORT and supplies them.
 */
#ifndef WS_SPLIT_PORT

#include <stdbool.h>
#include <stddef.h>
#include <time.h>

/* Define WS_SPLIT_NO_MEMBARRIER where a sandbox kills a process that makes that call. */
#if defined(__linux__) && !defined(WS_SPLIT_NO_MEMBARRIER)
#include <errno.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

/* Words with different writers lie this many bytes apart. */
#ifndef WS_SPLIT_PAD
#define WS_SPLIT_PAD 128
#endif

struct ws_split {
	/* Fixed by ws_split_init(). */
	ws_split_word *slots;
	ws_split_word mask; /* slots - 1 */
	ws_split_word rescue_ns;
	ws_split_word rescue_gap_ns;
	size_t words; /* in a task */
	bool fenced;
	ws_split_word (*length)(struct ws_split *queue, ws_split_word state); /* see team.h */

	/* Written by the owner. */
	ws_split_word bottom __attribute__((__aligned__(WS_SPLIT_PAD)));
	ws_split_word credit;

	/* floor and limit. Written by the owner's slow path, and by a thief that asks. */
	ws_split_word bounds[2] __attribute__((__aligned__(WS_SPLIT_PAD)));

	/* Written by anyone. */
	ws_split_word state __attribute__((__aligned__(WS_SPLIT_PAD)));
	ws_split_word asked;
};

/* The owner's cached view of its queue, which is meant to live in registers. */
struct ws_split_cursor {
	struct ws_split *queue;
	ws_split_word *slots;
	ws_split_word mask;
	ws_split_word bottom;
	ws_split_word limit; /* at which a push last found the ring full */
	ws_split_word *bottom_at;
	ws_split_word *peer_at; /* the bounds */
};

#define WS_SPLIT_QUEUE struct ws_split
#define WS_SPLIT_CURSOR struct ws_split_cursor
#define ws_split_at(queue, name) (&(*(queue)).name)
#define ws_split_bounds(queue) ((queue)->bounds)
#define ws_split_setting(queue, name) ((*(queue)).name)
#define ws_split_count_slow_pop(queue) ((void)0)

/* The model checker supplies its own atomics, barriers and clock. */
#ifndef ws_split_load

/*
 * GCC keeps the address of each atomic in a register of its own, which costs a recursive caller
 * dearly. On x86-64 a volatile access is the same instruction, as in the kernel's READ_ONCE().
 */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define ws_split_load(at) (*(const volatile ws_split_word *)(at))
#define ws_split_store(at, value) (*(volatile ws_split_word *)(at) = (value))
#define ws_split_release(at, value)        \
	do {                               \
		ws_split_light_barrier();  \
		ws_split_store(at, value); \
	} while (0)
#else
#define ws_split_load(at) __atomic_load_n(at, __ATOMIC_RELAXED)
#define ws_split_store(at, value) __atomic_store_n(at, value, __ATOMIC_RELAXED)
#define ws_split_release(at, value) __atomic_store_n(at, value, __ATOMIC_RELEASE)
#endif
#define ws_split_acquire(at) __atomic_load_n(at, __ATOMIC_ACQUIRE)
#define ws_split_cas(at, expected, value) __sync_val_compare_and_swap(at, expected, value)
#define ws_split_light_barrier() __atomic_signal_fence(__ATOMIC_SEQ_CST)
#define ws_split_heavy_barrier(queue) ws_split_interrupt_owner(queue)

#if defined(__x86_64__)
#define ws_split_relax() __builtin_ia32_pause()
#define ws_split_prefetch_to_write(at) __asm__("prefetchw %0" : : "m"(*(at)))
#elif defined(__aarch64__)
#define ws_split_relax() __asm__ __volatile__("yield")
#define ws_split_prefetch_to_write(at) __builtin_prefetch(at, 1)
#else
#define ws_split_relax() ((void)0)
#define ws_split_prefetch_to_write(at) __builtin_prefetch(at, 1)
#endif

#if defined(SYS_membarrier) && !defined(WS_SPLIT_NO_MEMBARRIER)
#if !defined(__cplusplus) && !defined(_DEFAULT_SOURCE) && !defined(_BSD_SOURCE)
long syscall(long number, ...); /* strict C hides it */
#endif
#define ws_split_membarrier(command) (!syscall(SYS_membarrier, MEMBARRIER_CMD_##command, 0, 0))
#define ws_split_cpus() sysconf(_SC_NPROCESSORS_ONLN)

/*
 * A process's first registration waits for an RCU grace period, which is 10 ms or more, unless the
 * process has only one thread. So register before main(), and ws_split_init() has no need to wait.
 */
static __attribute__((__constructor__)) void ws_split_register_early(void)
{
	const int saved = errno;

	if (!ws_split_membarrier(REGISTER_PRIVATE_EXPEDITED))
		errno = saved;
}
#else
#define ws_split_membarrier(command) false
#define ws_split_cpus() 1
#endif

/*
 * Return false if the barrier could not be run, in which case there is no rescue. membarrier() is
 * a full barrier for its caller too. A fenced queue needs none, for the same reason as an open one.
 */
static inline bool ws_split_interrupt_owner(const struct ws_split *queue)
{
	bool done;

	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	done = queue->fenced || ws_split_membarrier(PRIVATE_EXPEDITED);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return done;
}

/*
 * Thieves compare their times, so every source file must read the same clock. The calendar's is the
 * only one that strict C has. ws_split_too_soon() allows for its being set back.
 */
#define ws_split_now(theft) ws_split_clock()
#define ws_split_clock() ws_split_read_clock()

static inline ws_split_word ws_split_read_clock(void)
{
	struct timespec now;

#ifdef CLOCK_REALTIME
	clock_gettime(CLOCK_REALTIME, &now);
#else
	timespec_get(&now, TIME_UTC);
#endif
	return (ws_split_word)now.tv_sec * 1000000000 + (ws_split_word)now.tv_nsec;
}

/* When a thief in this source file last began a rescue, on any queue. */
static inline ws_split_word *ws_split_last_rescue(const struct ws_split *queue)
{
	static ws_split_word last_ns;

	(void)queue;
	return &last_ns;
}

#endif /* ws_split_load */

/* What a steal did besides taking a task. */
struct ws_split_theft {
	unsigned int moved;   /* further tasks, now in the thief's own queue */
	unsigned int rescued; /* a rescue adds the tasks that it published */
};

#define WS_SPLIT_THEFT struct ws_split_theft

#endif /* WS_SPLIT_PORT */

typedef WS_SPLIT_QUEUE ws_split_queue;

/*
 * From its high bits down, state holds top, the version and the offer. top has one bit more
 * than the largest ring needs. A stale CAS can succeed only if a thief sleeps through an exact
 * multiple of 2^28 versions, and then finds the rest unchanged.
 */
#define WS_SPLIT_OFFER_BITS 11
#define WS_SPLIT_VERSION_BITS 28
#define WS_SPLIT_TOP_SHIFT (WS_SPLIT_VERSION_BITS + WS_SPLIT_OFFER_BITS)

#define WS_SPLIT_TOP_MASK (~0ULL >> WS_SPLIT_TOP_SHIFT)
#define WS_SPLIT_OFFER_MASK ((1ULL << WS_SPLIT_OFFER_BITS) - 1)
#define WS_SPLIT_VERSION_MASK ((1ULL << WS_SPLIT_TOP_SHIFT) - 1 - WS_SPLIT_OFFER_MASK)
#define WS_SPLIT_MAX_CAPACITY ((WS_SPLIT_TOP_MASK + 1) / 2)

/*
 * The offer is the number of public tasks, with at most one flag. WS_SPLIT_ANSWER says that the
 * owner has kept its own share back, so that a thief may take the whole offer.
 */
#define WS_SPLIT_OPEN (1ULL << (WS_SPLIT_OFFER_BITS - 1))
#define WS_SPLIT_ANSWER (1ULL << (WS_SPLIT_OFFER_BITS - 2))
#define WS_SPLIT_MAX_PUBLIC (WS_SPLIT_ANSWER - 1)

#define WS_SPLIT_INVALID_FLOOR (~0ULL)
#define WS_SPLIT_INVALID_LIMIT 0

/* A request that has waited this long is overdue: workers are idle. A busy thief's are younger. */
#define WS_SPLIT_OVERDUE_NS 1000

/* In the low bits of asked. The first only keeps the time from being 0. */
#define WS_SPLIT_ASKED 1ULL
#define WS_SPLIT_OVERDUE 2ULL

/*
 * An overdue request opens the queue until the next pop. A thief that watches bottom slows pushes
 * down, so it also closes after this many slow ones, which lie at most 511 apart.
 */
#define WS_SPLIT_IDLE_CREDIT 3

/*
 * An owner that had to be rescued probably runs long tasks, so it stays open for this many slow
 * paths. If it does not, they cost it about as much as the rescue cost the thief.
 */
#define WS_SPLIT_RESCUE_CREDIT 256

/* The usual rescue_ns. If rescues are off, this is how long a thief waits before it asks again. */
#define WS_SPLIT_RESCUE_NS 20000

/* A time that lies further than this in the future was read before the clock was set back. */
#define WS_SPLIT_SKEW_NS 1000000

/*
 * A thief polls this often for an answer, which takes about a microsecond. The pauses between polls
 * let the owner keep the line from its load of state to its CAS.
 */
#define WS_SPLIT_ANSWER_POLLS 11
#define WS_SPLIT_POLL_PAUSES 3

/*
 * The owner takes back only an eighth of the public tasks at a time, because a thief may be
 * copying them.
 */
#define WS_SPLIT_TAKE_BACK 8

/*
 * A barrier that interrupts every CPU takes about a microsecond for each. Such rescues are spaced
 * by this much for each other CPU, so that they never queue up.
 */
#define WS_SPLIT_RESCUE_GAP_NS 2000

enum ws_split_outcome {
	WS_SPLIT_EMPTY,
	WS_SPLIT_BEATEN,
	WS_SPLIT_STOLEN
};

#define ws_split_read(queue, name) ws_split_load(ws_split_at(queue, name))
#define ws_split_write(queue, name, value) ws_split_store(ws_split_at(queue, name), value)

static inline ws_split_word ws_split_min(ws_split_word a, ws_split_word b)
{
	return a < b ? a : b;
}

/* Copy a word, or as much of one as is @left of a task. */
WS_SPLIT_INLINE void ws_split_copy_part(void *to, const void *from, size_t left)
{
	if (left >= sizeof(ws_split_word))
		__builtin_memcpy(to, from, sizeof(ws_split_word));
	else
		__builtin_memcpy(to, from, left);
}

/* Copy word @i of a task of @size bytes to a slot, if the task has that many. */
WS_SPLIT_INLINE void ws_split_put_word(ws_split_word *slot, const void *task, size_t size, size_t i)
{
	const size_t start = i * sizeof(*slot);
	ws_split_word word = 0;

	if (start >= size)
		return;
	ws_split_copy_part(&word, (const char *)task + start, size - start);
	ws_split_store(&slot[i], word);
}

/* A thief may read a slot that the owner is writing. Its CAS then fails, and it drops the task. */
WS_SPLIT_INLINE void ws_split_get_word(const ws_split_word *slot, void *task, size_t size, size_t i)
{
	const size_t start = i * sizeof(*slot);
	ws_split_word word;

	if (start >= size)
		return;
	word = ws_split_load(&slot[i]);
	ws_split_copy_part((char *)task + start, &word, size - start);
}

/* The first words are unrolled, so that a small task can stay in registers. */
WS_SPLIT_INLINE void ws_split_put(ws_split_word *slot, const void *task, size_t size)
{
	ws_split_put_word(slot, task, size, 0);
	ws_split_put_word(slot, task, size, 1);
	ws_split_put_word(slot, task, size, 2);
	for (size_t i = 3; i < WS_SPLIT_WORDS(size); i++)
		ws_split_put_word(slot, task, size, i);
}

WS_SPLIT_INLINE void ws_split_get(const ws_split_word *slot, void *task, size_t size)
{
	ws_split_get_word(slot, task, size, 0);
	ws_split_get_word(slot, task, size, 1);
	ws_split_get_word(slot, task, size, 2);
	for (size_t i = 3; i < WS_SPLIT_WORDS(size); i++)
		ws_split_get_word(slot, task, size, i);
}

static inline ws_split_word *ws_split_slot(ws_split_queue *queue, ws_split_word index)
{
	return queue->slots + (index & queue->mask) * queue->words;
}

/* Copy @count slots from @index in one ring to @at in another. */
static inline void ws_split_copy(ws_split_queue *to, ws_split_word at, ws_split_queue *from,
				 ws_split_word index, ws_split_word count)
{
	while (count) {
		const ws_split_word unwrapped = ws_split_min(~at & to->mask, ~index & from->mask);
		const ws_split_word slots = ws_split_min(count, unwrapped + 1);
		const ws_split_word words = slots * to->words, *source = ws_split_slot(from, index);
		ws_split_word *target = ws_split_slot(to, at);

		for (ws_split_word i = 0; i < words; i++)
			ws_split_store(&target[i], ws_split_load(&source[i]));
		at += slots;
		index += slots;
		count -= slots;
	}
}

static inline ws_split_word ws_split_count(ws_split_word state)
{
	return state & WS_SPLIT_MAX_PUBLIC;
}

static inline ws_split_word ws_split_top(ws_split_word state)
{
	return state >> WS_SPLIT_TOP_SHIFT;
}

/* Count the tasks from top up to @bottom. The count is -1 while the owner pops an empty queue. */
static inline long long ws_split_length_to(ws_split_word state, ws_split_word bottom)
{
	return (long long)((bottom + 1 - ws_split_top(state)) & WS_SPLIT_TOP_MASK) - 1;
}

/*
 * A thread other than the owner reads @state first and @bottom later, so the two may not
 * agree. Return the length that they imply, or 0 if that length is impossible.
 */
static inline ws_split_word ws_split_checked_length(ws_split_queue *queue, ws_split_word state,
						    ws_split_word bottom)
{
	const ws_split_word length = (ws_split_word)ws_split_length_to(state, bottom);

	return length <= queue->mask + 1 ? length : 0;
}

/*
 * Return @state with a new @offer. The version rises, unless the offer was not empty and does
 * not grow. In that case a thief's copies of the remaining public tasks are still good, and no
 * rescue can be under way.
 */
static inline ws_split_word ws_split_with_offer(ws_split_word state, ws_split_word offer)
{
	const ws_split_word count = ws_split_count(state);
	const ws_split_word step = !count || ws_split_count(offer) > count;

	return ws_split_top(state) << WS_SPLIT_TOP_SHIFT |
	       ((state + (step << WS_SPLIT_OFFER_BITS)) & WS_SPLIT_VERSION_MASK) | offer;
}

static inline ws_split_word ws_split_state(ws_split_queue *queue)
{
	/* See the slots and the bounds as of this state. Pairs with every CAS on state. */
	return ws_split_acquire(ws_split_at(queue, state));
}

static inline bool ws_split_change(ws_split_queue *queue, ws_split_word seen, ws_split_word next)
{
	return ws_split_cas(ws_split_at(queue, state), seen, next) == seen;
}

WS_SPLIT_INLINE void ws_split_raise(ws_split_word *bottom_at, ws_split_word bottom)
{
	/* Write the slots before the index. Pairs with the acquire in ws_split_length_from(). */
	ws_split_release(bottom_at, bottom);
}

static inline void ws_split_set_bounds(ws_split_queue *queue, ws_split_word lowest,
				       ws_split_word limit)
{
	ws_split_store(&ws_split_bounds(queue)[0], lowest);
	ws_split_store(&ws_split_bounds(queue)[1], limit);
}

static inline void ws_split_invalidate(ws_split_queue *queue)
{
	ws_split_set_bounds(queue, WS_SPLIT_INVALID_FLOOR, WS_SPLIT_INVALID_LIMIT);
}

static inline bool ws_split_bounds_invalid(ws_split_queue *queue)
{
	return ws_split_load(&ws_split_bounds(queue)[1]) == WS_SPLIT_INVALID_LIMIT;
}

/*
 * Make a queue empty. The low bits of @origin set top and the version, so that tests can start
 * near a wrap. Indices start above 2^32, so that a valid limit is never 0.
 */
static inline void ws_split_reset(ws_split_queue *queue, ws_split_word origin)
{
	const ws_split_word top = (origin & 0xffffffff) + (1ULL << 32);

	ws_split_write(queue, bottom, top);
	ws_split_write(queue, credit, 0);
	ws_split_write(queue, asked, 0);
	ws_split_write(queue, state,
		       top << WS_SPLIT_TOP_SHIFT |
			       (origin << WS_SPLIT_OFFER_BITS & WS_SPLIT_VERSION_MASK));
	ws_split_invalidate(queue);
}

/* Owner: open the queue with the next push, because workers are idle. */
static inline void ws_split_expect_thieves(ws_split_queue *queue)
{
	if (ws_split_read(queue, credit) < WS_SPLIT_IDLE_CREDIT)
		ws_split_write(queue, credit, WS_SPLIT_IDLE_CREDIT);
}

static inline bool ws_split_is_overdue(ws_split_word asked, ws_split_word now)
{
	return (long long)(now - asked) > WS_SPLIT_OVERDUE_NS;
}

/*
 * Owner: work out the credit that a move leaves. A thief marks a request that it finds overdue.
 * But it may be asleep by then, so an owner whose queue @was_empty reads the clock itself.
 */
static inline ws_split_word ws_split_next_credit(ws_split_queue *queue, ws_split_word state,
						 ws_split_word asked, bool pushed, bool was_empty)
{
	const ws_split_word credit = ws_split_read(queue, credit);

	if (!credit && state & WS_SPLIT_OPEN)
		return WS_SPLIT_RESCUE_CREDIT;
	if (credit > WS_SPLIT_IDLE_CREDIT)
		return credit - 1;
	if (asked & WS_SPLIT_OVERDUE ||
	    (asked && was_empty && ws_split_is_overdue(asked, ws_split_clock())))
		return WS_SPLIT_IDLE_CREDIT;
	return credit && pushed ? credit - 1 : 0;
}

/*
 * Decide how many of the @length oldest tasks to offer, given the offer in @state. A queue that is
 * or was open offers them all. A request gets half. If it is not the first, and the owner has just
 * @pushed a task and so is making more, it gets three quarters. That saves requests, each of which
 * stalls the owner.
 */
static inline ws_split_word ws_split_offer(ws_split_word state, ws_split_word length,
					   ws_split_word pushed, bool asked, bool open)
{
	const ws_split_word count = ws_split_count(state), answer = state & WS_SPLIT_ANSWER;
	const ws_split_word quarters = pushed == 1 && answer ? 3 : 2;

	if (open || state & WS_SPLIT_OPEN)
		return ws_split_min(length, WS_SPLIT_MAX_PUBLIC) | (open ? WS_SPLIT_OPEN : 0);
	if (count > length)
		return (length - (length + WS_SPLIT_TAKE_BACK - 1) / WS_SPLIT_TAKE_BACK) | answer;
	if (asked && !count)
		return ws_split_min((length + !pushed) * quarters / 4, WS_SPLIT_MAX_PUBLIC) |
		       WS_SPLIT_ANSWER;
	return state & WS_SPLIT_OFFER_MASK;
}

/*
 * Owner: move the split point to @bottom or below, answer any request, and make the bounds valid,
 * with at most this @limit. They are stored in multiples of @unit. The newest @pushed tasks have
 * just been added. If a thief changed @state first, leave the bounds invalid and return false.
 */
WS_SPLIT_INLINE bool ws_split_move(ws_split_queue *queue, ws_split_word state, ws_split_word bottom,
				   ws_split_word pushed, ws_split_word limit, ws_split_word unit)
{
	const ws_split_word length = (ws_split_word)ws_split_length_to(state, bottom);
	const ws_split_word asked = ws_split_read(queue, asked);
	const ws_split_word credit = ws_split_next_credit(queue, state, asked, pushed,
							  pushed && length <= pushed);
	const ws_split_word offer = ws_split_offer(state, length, pushed, asked, credit);
	const ws_split_word count = ws_split_count(offer);
	/* Without a heavy barrier too, floor stays invalid, and the CAS below fences every pop. */
	const bool fenced = credit || ws_split_setting(queue, fenced);

	if (credit)
		limit = ws_split_min(limit, bottom + WS_SPLIT_MAX_PUBLIC);
	else if (asked && !count) /* answer with the push that makes a second task */
		limit = ws_split_min(limit, bottom - length + 1);

	ws_split_set_bounds(queue,
			    fenced ? WS_SPLIT_INVALID_FLOOR : (bottom - length + count) * unit,
			    limit * unit);
	if (!ws_split_change(queue, state, ws_split_with_offer(state, offer))) {
		ws_split_invalidate(queue);
		return false;
	}
	ws_split_write(queue, credit, credit);

	if (asked && count)
		ws_split_write(queue, asked, 0);
	else if (!asked && !credit && ws_split_read(queue, asked))
		ws_split_invalidate(queue); /* we may have undone a new thief's invalidation */
	return true;
}

/* Owner: the same, up to the limit of a ring. */
WS_SPLIT_OUTLINE bool ws_split_move_point(ws_split_queue *queue, ws_split_word state,
					  ws_split_word bottom, ws_split_word pushed)
{
	const ws_split_word top = bottom - (ws_split_word)ws_split_length_to(state, bottom);

	return ws_split_move(queue, state, bottom, pushed, top + queue->mask + 1, 1);
}

/* Owner: a move reads and then writes two lines that a thief has. Fetch each once, and together. */
static inline void ws_split_expect_move(ws_split_queue *queue)
{
	ws_split_prefetch_to_write(ws_split_at(queue, state));
	ws_split_prefetch_to_write(ws_split_bounds(queue));
}

/* Owner: add the @count slots written from bottom on to the queue, and answer any request. */
WS_SPLIT_OUTLINE void ws_split_append(ws_split_queue *queue, ws_split_word count)
{
	const ws_split_word bottom = ws_split_read(queue, bottom) + count;

	ws_split_raise(ws_split_at(queue, bottom), bottom);
	while (!ws_split_move_point(queue, ws_split_state(queue), bottom, count))
		;
}

/* Owner: the slow path of a push begins here. Return true if the slot at @bottom is free. */
WS_SPLIT_OUTLINE bool ws_split_has_room(ws_split_queue *queue, ws_split_word bottom)
{
	ws_split_expect_move(queue);
	if (ws_split_length_to(ws_split_state(queue), bottom) <= (long long)queue->mask)
		return true;
	if (ws_split_bounds_invalid(queue))
		ws_split_append(queue, 0);
	return false;
}

/*
 * Owner: the slow path of a pop. Return true if the task at @bottom is now the owner's alone, and
 * otherwise undo the pop.
 */
WS_SPLIT_OUTLINE bool ws_split_claim(ws_split_queue *queue, ws_split_word bottom)
{
	ws_split_word state;

	ws_split_expect_move(queue);
	do {
		state = ws_split_state(queue);
		if (ws_split_length_to(state, bottom) < 0) {
			ws_split_write(queue, bottom, bottom + 1);
			return false;
		}
	} while (!ws_split_move_point(queue, state, bottom, 0));

	ws_split_count_slow_pop(queue);
	return true;
}

/*
 * Owner: start a run of pushes and pops with the queue's state in registers. Open the cursor again
 * after anything else has been done to the queue in the owner's name, such as a steal into it.
 */
WS_SPLIT_INLINE void ws_split_open(WS_SPLIT_CURSOR *cursor, ws_split_queue *queue)
{
	cursor->queue = queue;
	cursor->slots = queue->slots;
	cursor->mask = queue->mask;
	cursor->bottom_at = ws_split_at(queue, bottom);
	cursor->peer_at = ws_split_bounds(queue);
	cursor->bottom = ws_split_load(cursor->bottom_at);
	cursor->limit = ~0ULL;
}

WS_SPLIT_INLINE ws_split_word *ws_split_cursor_slot(const WS_SPLIT_CURSOR *cursor, size_t size)
{
	return cursor->slots + (cursor->bottom & cursor->mask) * WS_SPLIT_WORDS(size);
}

/* The slot at bottom must be free. */
WS_SPLIT_INLINE void ws_split_cursor_put(WS_SPLIT_CURSOR *cursor, const void *task, size_t size)
{
	ws_split_put(ws_split_cursor_slot(cursor, size), task, size);
	ws_split_raise(cursor->bottom_at, ++cursor->bottom);
}

/*
 * Owner: push the @size bytes at @task. Return false if the ring is full. It then counts as full
 * until a pop, a thief's request or a new cursor, even if steals have made room.
 */
WS_SPLIT_INLINE bool ws_split_cursor_push(WS_SPLIT_CURSOR *cursor, const void *task, size_t size)
{
	const ws_split_word limit = ws_split_load(&cursor->peer_at[1]);

	if (ws_split_unlikely(cursor->bottom >= limit)) {
		if (limit == cursor->limit)
			return false;
		if (!ws_split_has_room(cursor->queue, cursor->bottom)) {
			cursor->limit = cursor->bottom;
			return false;
		}
		ws_split_put(ws_split_cursor_slot(cursor, size), task, size);
		ws_split_append(cursor->queue, 1);
		/* Reading it back keeps the compiler from merging this path into the fast one. */
		cursor->bottom = ws_split_load(cursor->bottom_at);
		return true;
	}
	ws_split_cursor_put(cursor, task, size);
	return true;
}

/* Owner: pop the newest task into the @size bytes at @task. Return false if there is none. */
WS_SPLIT_INLINE bool ws_split_cursor_pop(WS_SPLIT_CURSOR *cursor, void *task, size_t size)
{
	ws_split_store(cursor->bottom_at, --cursor->bottom);
	/* Lower bottom before reading floor. Pairs with the heavy barrier in ws_split_rescue(). */
	ws_split_light_barrier();
	if (ws_split_unlikely(cursor->bottom < ws_split_load(&cursor->peer_at[0])) &&
	    !ws_split_claim(cursor->queue, cursor->bottom)) {
		cursor->bottom++;
		return false;
	}
	ws_split_get(ws_split_cursor_slot(cursor, size), task, size);
	return true;
}

/* Any thread: count the tasks. This is exact only while no thread is changing the queue. */
static inline ws_split_word ws_split_length(ws_split_queue *queue)
{
	const ws_split_word state = ws_split_read(queue, state);

	return ws_split_checked_length(queue, state, ws_split_read(queue, bottom));
}

/* Thief: count the tasks from the top in @state on, and see them. */
static inline ws_split_word ws_split_length_from(ws_split_queue *queue, ws_split_word state)
{
#ifndef WS_SPLIT_PORT
	if (queue->length)
		return queue->length(queue, state);
#endif
	/* Pairs with the release in ws_split_raise(). */
	return ws_split_checked_length(queue, state, ws_split_acquire(ws_split_at(queue, bottom)));
}

/* Thief: publish the tasks of a queue whose pops are fenced, and return how many. */
static inline ws_split_word ws_split_publish(ws_split_queue *victim, ws_split_word state)
{
	const ws_split_word count = ws_split_min(ws_split_length_from(victim, state),
						 WS_SPLIT_MAX_PUBLIC);
	const ws_split_word next = ws_split_with_offer(state, count | WS_SPLIT_OPEN);

	return count && ws_split_change(victim, state, next) ? count : 0;
}

/* Thief: publish the private region of an owner that does not answer. */
static inline void ws_split_rescue(ws_split_queue *victim, WS_SPLIT_THEFT *theft)
{
	const ws_split_word state = ws_split_state(victim);

	if (ws_split_count(state) || state & WS_SPLIT_OPEN)
		return;
	ws_split_invalidate(victim);
	/*
	 * Either we see a pop's lower bottom, or that pop sees the invalid floor. Pairs with the
	 * light barrier in ws_split_cursor_pop().
	 */
	if (ws_split_heavy_barrier(victim))
		theft->rescued += (unsigned int)ws_split_publish(victim, state);
}

/* Return true if less than @wait has passed since @then, which may be a little later than @now. */
static inline bool ws_split_too_soon(ws_split_word now, ws_split_word then, ws_split_word wait)
{
	const long long passed = (long long)(now - then);

	return passed < (long long)wait && passed >= -WS_SPLIT_SKEW_NS;
}

/* Where a heavy barrier interrupts every CPU, the rescues of all queues must keep apart. */
static inline bool ws_split_take_turn(ws_split_queue *victim, ws_split_word now)
{
	const ws_split_word gap = ws_split_setting(victim, rescue_gap_ns);
	ws_split_word last;

	if (!gap)
		return true;
	last = ws_split_load(ws_split_last_rescue(victim));
	return !ws_split_too_soon(now, last, gap) &&
	       ws_split_cas(ws_split_last_rescue(victim), last, now) == last;
}

/* Thief: return asked. First mark it as overdue, if the owner has been away for that long. */
static inline ws_split_word ws_split_age_request(ws_split_queue *victim, ws_split_word state,
						 ws_split_word now)
{
	const ws_split_word asked = ws_split_read(victim, asked), marked = asked | WS_SPLIT_OVERDUE;

	if (!asked || asked == marked || !ws_split_is_overdue(asked, now) ||
	    !(state & WS_SPLIT_OPEN || ws_split_bounds_invalid(victim)))
		return asked;
	return ws_split_cas(ws_split_at(victim, asked), asked, marked) == asked ? marked : asked;
}

/*
 * Thief: ask the owner for work, by invalidating its bounds. However many thieves there are,
 * at most one disturbs the owner in each rescue_ns. If a request is that old and the bounds
 * are still invalid, the owner has not touched its queue, so the thief rescues its tasks.
 *
 * If the bounds are valid, the thief asks again, even where rescues are off. The owner may have
 * had nothing to spare. Or it may have overwritten the invalid bounds and missed the request,
 * which can happen where a CAS is not a full barrier, as with Clang's for ARMv8.0.
 *
 * At an open queue, a request only tells the owner that workers are still idle.
 */
static inline void ws_split_ask(ws_split_queue *victim, WS_SPLIT_THEFT *theft)
{
	const ws_split_word now = ws_split_now(theft), state = ws_split_read(victim, state);
	const ws_split_word rescue_ns = ws_split_setting(victim, rescue_ns);
	const ws_split_word asked = ws_split_age_request(victim, state, now);
	bool silent;

	if (asked && (state & WS_SPLIT_OPEN ||
		      ws_split_too_soon(now, asked, rescue_ns ? rescue_ns : WS_SPLIT_RESCUE_NS)))
		return;
	silent = asked && ws_split_bounds_invalid(victim);
	if (silent && (!rescue_ns || !ws_split_length_from(victim, state) ||
		       !ws_split_take_turn(victim, now)))
		return;
	if (ws_split_cas(ws_split_at(victim, asked), asked,
			 (now & ~WS_SPLIT_OVERDUE) | WS_SPLIT_ASKED) != asked)
		return;

	if (silent)
		ws_split_rescue(victim, theft);
	else if (!(state & WS_SPLIT_OPEN))
		ws_split_invalidate(victim);
}

/*
 * Thief: return the victim's state. If no task is public, first publish those of an open queue, or
 * else ask. A busy owner answers at once, so the first thief to ask waits a moment for that.
 */
static inline ws_split_word ws_split_request(ws_split_queue *victim, WS_SPLIT_THEFT *theft)
{
	ws_split_word state = ws_split_state(victim);
	unsigned int polls = 0;

	if (ws_split_count(state))
		return state;
	if (!(state & WS_SPLIT_OPEN) && !ws_split_read(victim, asked))
		polls = WS_SPLIT_ANSWER_POLLS;
	if (!(state & WS_SPLIT_OPEN) || !ws_split_publish(victim, state))
		ws_split_ask(victim, theft);
	while (!ws_split_count(state = ws_split_state(victim)) && polls--) {
		for (int i = 0; i < WS_SPLIT_POLL_PAUSES; i++)
			ws_split_relax();
	}
	return state;
}

/*
 * Thief: claim up to @wanted tasks that it copied under @seen, and return how many it got. If
 * only the offer has changed since then, the copies are still good, so it tries again.
 */
static inline ws_split_word ws_split_take(ws_split_queue *victim, ws_split_word seen,
					  ws_split_word wanted)
{
	for (;;) {
		const ws_split_word taken = ws_split_min(wanted, ws_split_count(seen));
		ws_split_word found;

		if (!taken)
			return 0;
		found = ws_split_cas(ws_split_at(victim, state), seen,
				     seen + (taken << WS_SPLIT_TOP_SHIFT) - taken);
		if (found == seen)
			return taken;
		if ((found ^ seen) & ~WS_SPLIT_OFFER_MASK)
			return 0;
		seen = found;
	}
}

/* Thief: try once to take the oldest task. The bytes at @task may change even if that fails. */
WS_SPLIT_INLINE enum ws_split_outcome ws_split_try_one(ws_split_queue *victim, void *task,
						       size_t size, WS_SPLIT_THEFT *theft)
{
	const ws_split_word state = ws_split_request(victim, theft);

	if (!ws_split_count(state))
		return WS_SPLIT_EMPTY;
	/* Copy the task before the CAS lets the owner reuse its slot. */
	ws_split_get(ws_split_slot(victim, ws_split_top(state)), task, size);
	return ws_split_take(victim, state, 1) ? WS_SPLIT_STOLEN : WS_SPLIT_BEATEN;
}

/* Thief: try once to take a batch. The newest goes to @task, and the rest to its empty queue. */
WS_SPLIT_INLINE enum ws_split_outcome ws_split_try_half(ws_split_queue *victim, ws_split_queue *own,
							void *task, size_t size,
							WS_SPLIT_THEFT *theft)
{
	const ws_split_word state = ws_split_request(victim, theft);
	ws_split_word taken = ws_split_count(state), bottom;

	if (!taken)
		return WS_SPLIT_EMPTY;
	taken = ws_split_min(state & WS_SPLIT_ANSWER ? taken : (taken + 1) / 2, own->mask + 1);

	/*
	 * Copy the tasks before the CAS lets the owner reuse their slots. The copies lie above
	 * our own bottom, so no other thread can see them yet.
	 */
	bottom = ws_split_read(own, bottom);
	ws_split_copy(own, bottom, victim, ws_split_top(state), taken);
	taken = ws_split_take(victim, state, taken);
	if (!taken)
		return WS_SPLIT_BEATEN;

	theft->moved = (unsigned int)taken - 1;
	ws_split_get(ws_split_slot(own, bottom + theft->moved), task, size);
	if (!theft->moved)
		return WS_SPLIT_STOLEN;
	/* The victim shared all that it had, so other workers are probably idle too. */
	if (!(state & WS_SPLIT_ANSWER))
		ws_split_expect_thieves(own);
	ws_split_append(own, theft->moved);
	return WS_SPLIT_STOLEN;
}

#ifndef WS_SPLIT_PORT

/*
 * Make an empty queue for tasks of @size bytes, before any other thread can see it. Every later
 * call takes that same @size. A task is copied as bytes.
 *
 * @slots is @capacity * WS_SPLIT_WORDS(@size) words, and must outlive every call on the queue. A
 * @rescue_ns of 0 turns rescues off. Return false, and do nothing, unless @capacity is a power of
 * two from 2 to WS_SPLIT_MAX_CAPACITY.
 */
static inline bool ws_split_init(struct ws_split *queue, ws_split_word *slots, size_t capacity,
				 size_t size, ws_split_word rescue_ns)
{
	if (capacity < 2 || capacity > WS_SPLIT_MAX_CAPACITY || (capacity & (capacity - 1)))
		return false;
	queue->slots = slots;
	queue->mask = capacity - 1;
	queue->words = WS_SPLIT_WORDS(size);
	queue->rescue_ns = rescue_ns;
	queue->fenced = rescue_ns && !ws_split_membarrier(REGISTER_PRIVATE_EXPEDITED);
	queue->rescue_gap_ns = 0;
	queue->length = NULL;
	if (rescue_ns && !queue->fenced)
		queue->rescue_gap_ns = WS_SPLIT_RESCUE_GAP_NS *
				       (ws_split_word)(ws_split_cpus() - 1);
	ws_split_reset(queue, 0);
	return true;
}

/*
 * Owner: push a task. Return false if the ring is full; the caller still has the task.
 *
 * A push is no barrier. A caller that goes on to look for sleeping thieves needs a full barrier
 * in between, and so does a thief between saying that it will sleep and its last look at
 * ws_split_length(). Otherwise each can miss the other.
 */
WS_SPLIT_INLINE bool ws_split_push(struct ws_split *queue, const void *task, size_t size)
{
	struct ws_split_cursor cursor;

	ws_split_open(&cursor, queue);
	if (ws_split_unlikely(cursor.bottom >= ws_split_load(&queue->bounds[1]))) {
		if (!ws_split_has_room(queue, cursor.bottom))
			return false;
		/* Reading the queue again spares the fast path from saving registers. */
		ws_split_open(&cursor, queue);
		ws_split_put(ws_split_cursor_slot(&cursor, size), task, size);
		ws_split_append(queue, 1);
		return true;
	}
	ws_split_cursor_put(&cursor, task, size);
	return true;
}

/*
 * Owner: pop the newest task. Return false only if the queue is empty. A caller that knows which
 * task is the newest, as a join does, may pass NULL and 0.
 */
WS_SPLIT_INLINE bool ws_split_pop(struct ws_split *queue, void *task, size_t size)
{
	struct ws_split_cursor cursor;

	ws_split_open(&cursor, queue);
	return ws_split_cursor_pop(&cursor, task, size);
}

/*
 * Any thread but the owner: steal the oldest task. A failure does not mean that the queue is
 * empty, so try again while ws_split_length() is not 0. It leaves the bytes at @task undefined.
 */
WS_SPLIT_INLINE bool ws_split_steal(struct ws_split *victim, void *task, size_t size)
{
	struct ws_split_theft theft = { 0, 0 };

	return ws_split_try_one(victim, task, size, &theft) == WS_SPLIT_STOLEN;
}

/*
 * The same, but steal about half of the tasks, or up to three quarters from an owner that keeps
 * pushing: one to @task, and the rest to @own. The caller must own that queue, which must be empty
 * and have tasks of the same size. To sleeping thieves, this is a push to @own.
 */
WS_SPLIT_INLINE bool ws_split_steal_half(struct ws_split *victim, struct ws_split *own, void *task,
					 size_t size)
{
	struct ws_split_theft theft = { 0, 0 };

	return ws_split_try_half(victim, own, task, size, &theft) == WS_SPLIT_STOLEN;
}

#endif /* WS_SPLIT_PORT */

#endif
