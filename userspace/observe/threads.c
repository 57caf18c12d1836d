// SPDX-License-Identifier: GPL-2.0
/*
 * What a queue gets in place of the C library's locks, sleeps and thread-local variables. Its
 * threads are fibers of one host thread, so the real ones would block or confuse them all.
 *
 * A lock takes the same steps as glibc's, which is Drepper's third mutex in "Futexes Are Tricky".
 */
#include <pthread.h>
#include <threads.h>
#include <time.h>

#include "observe/image.h"

/* The states of a lock's word. That of a read-write lock adds READER for each reader instead. */
#define FREE 0
#define HELD 1
#define AWAITED 2
#define READER 4

/* The state of a one-time initialisation that has ended. */
#define DONE 3

static u32 load(void *word, int order, const void *site)
{
	u32 value;

	ws_touch_load(&(struct ws_touch){ word, sizeof(value), order, site }, &value);
	return value;
}

static void store(void *word, u32 value, int order, const void *site)
{
	ws_touch_store(&(struct ws_touch){ word, sizeof(value), order, site }, &value);
}

/* Write @value, if the word holds *@expected or that is NULL. Return what it held. */
static u32 swap(void *word, const u32 *expected, u32 value, int order, const void *site)
{
	u32 old;

	ws_touch_update(&(struct ws_touch){ word, sizeof(old), order, site },
			&(struct ws_update){ WS_EXCHANGE, &value, expected, __ATOMIC_RELAXED },
			&old);
	return old;
}

static bool try_lock(void *word, const void *site)
{
	return swap(word, &(u32){ FREE }, HELD, __ATOMIC_ACQUIRE, site) == FREE;
}

static int rest(u64 ns)
{
	ws_notify(sleep, ns);
	return 0;
}

static u32 self(void)
{
	return ws_observer ? ws_observer->thread() + 1 : U32_MAX;
}

static bool is_recursive(pthread_mutex_t *mutex, const void *site)
{
	return load(&mutex->__data.__kind, WS_NOT_ATOMIC, site) == PTHREAD_MUTEX_RECURSIVE;
}

static bool lock(pthread_mutex_t *mutex, bool may_wait, const void *site)
{
	const bool recursive = is_recursive(mutex, site);
	u32 *count = &mutex->__data.__count;

	if (recursive && load(&mutex->__data.__owner, __ATOMIC_RELAXED, site) == self()) {
		store(count, load(count, WS_NOT_ATOMIC, site) + 1, WS_NOT_ATOMIC, site);
		return true;
	}
	if (!try_lock(mutex, site)) {
		if (!may_wait)
			return false;
		while (swap(mutex, NULL, AWAITED, __ATOMIC_ACQUIRE, site) != FREE)
			ws_notify(wait, (u32 *)mutex, AWAITED);
	}
	if (recursive)
		store(&mutex->__data.__owner, self(), __ATOMIC_RELAXED, site);
	return true;
}

static int init_mutex(void *mutex, int kind, const void *site)
{
	const pthread_mutex_t fresh = { .__data.__kind = kind };

	ws_touch_store(&(struct ws_touch){ mutex, sizeof(fresh), WS_NOT_ATOMIC, site }, &fresh);
	return 0;
}

/* Add @share, which is HELD for a writer. Nobody sleeps on such a lock: a waiter yields. */
static int lock_shared(void *word, u32 share, bool may_wait, const void *site)
{
	for (u32 expected = FREE;;) {
		const u32 seen = swap(word, &expected, expected + share, __ATOMIC_ACQUIRE, site);
		const bool barred = share == HELD || seen == HELD;

		if (seen == expected || (barred && !may_wait))
			return seen == expected ? 0 : EBUSY;
		if (barred)
			rest(0);
		expected = barred ? FREE : seen;
	}
}

/* True if the caller must initialise, and then call end_once(). */
static bool begin_once(void *word, const void *site)
{
	while (load(word, __ATOMIC_ACQUIRE, site) != DONE) {
		if (try_lock(word, site))
			return true;
		ws_notify(wait, word, HELD);
	}
	return false;
}

static void end_once(void *word, const void *site)
{
	swap(word, NULL, DONE, __ATOMIC_RELEASE, site);
	ws_notify(wake, word, INT_MAX);
}

ptrdiff_t ws_thread_locals_shift(void)
{
	if (!ws_observer || !ws_image->thread_locals.size)
		return 0;
	return (u8 *)ws_observer->thread_locals() - ws_image->thread_locals.at;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,bugprone-macro-parentheses) */

void *WS_WRAP(__tls_get_addr)(const struct ws_tls_index *index)
{
	return __tls_get_addr(index) + ws_thread_locals_shift();
}

int WS_WRAP(pthread_mutex_init)(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes)
{
	int kind = PTHREAD_MUTEX_NORMAL;

	if (attributes)
		pthread_mutexattr_gettype(attributes, &kind);
	return init_mutex(mutex, kind, WS_SITE);
}

int WS_WRAP(mtx_init)(mtx_t *mutex, int type)
{
	return init_mutex(mutex, type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : 0, WS_SITE);
}

int WS_WRAP(pthread_mutex_lock)(pthread_mutex_t *mutex)
{
	return !lock(mutex, true, WS_SITE);
}

int WS_WRAP(pthread_mutex_trylock)(pthread_mutex_t *mutex)
{
	return lock(mutex, false, WS_SITE) ? 0 : EBUSY;
}

int WS_WRAP(mtx_trylock)(pthread_mutex_t *mutex)
{
	return lock(mutex, false, WS_SITE) ? thrd_success : thrd_busy;
}

int WS_WRAP(pthread_mutex_unlock)(pthread_mutex_t *mutex)
{
	if (is_recursive(mutex, WS_SITE)) {
		const u32 count = load(&mutex->__data.__count, WS_NOT_ATOMIC, WS_SITE);

		if (count) {
			store(&mutex->__data.__count, count - 1, WS_NOT_ATOMIC, WS_SITE);
			return 0;
		}
		store(&mutex->__data.__owner, 0, __ATOMIC_RELAXED, WS_SITE);
	}
	if (swap(mutex, NULL, FREE, __ATOMIC_RELEASE, WS_SITE) == AWAITED)
		ws_notify(wake, (u32 *)mutex, 1);
	return 0;
}

int WS_WRAP(pthread_mutex_destroy)(void *mutex)
{
	return load(mutex, __ATOMIC_RELAXED, WS_SITE) == FREE ? 0 : EBUSY;
}

int WS_WRAP(pthread_spin_lock)(void *word)
{
	while (!try_lock(word, WS_SITE)) {
		while (load(word, __ATOMIC_RELAXED, WS_SITE) != FREE)
			ws_notify(pause);
	}
	return 0;
}

int WS_WRAP(pthread_spin_trylock)(void *word)
{
	return try_lock(word, WS_SITE) ? 0 : EBUSY;
}

int WS_WRAP(pthread_spin_unlock)(void *word)
{
	store(word, FREE, __ATOMIC_RELEASE, WS_SITE);
	return 0;
}

/* clang-format off */
#define DEFINE_SHARED(name, share, may_wait)				\
	int WS_WRAP(pthread_rwlock_##name)(void *word)			\
	{								\
		return lock_shared(word, share, may_wait, WS_SITE);	\
	}

DEFINE_SHARED(rdlock, READER, true)
DEFINE_SHARED(wrlock, HELD, true)
DEFINE_SHARED(tryrdlock, READER, false)
DEFINE_SHARED(trywrlock, HELD, false)
/* clang-format on */

int WS_WRAP(pthread_rwlock_unlock)(void *word)
{
	const u32 share = load(word, __ATOMIC_RELAXED, WS_SITE) == HELD ? HELD : READER;
	u32 old;

	ws_touch_update(&(struct ws_touch){ word, sizeof(old), __ATOMIC_RELEASE, WS_SITE },
			&(struct ws_update){ WS_SUB, &share }, &old);
	return 0;
}

int WS_WRAP(pthread_once)(void *word, void (*initialise)(void))
{
	if (begin_once(word, WS_SITE)) {
		initialise();
		end_once(word, WS_SITE);
	}
	return 0;
}

/* These guard a C++ function's static variable. The compiler itself tests the first byte. */
int WS_WRAP(__cxa_guard_acquire)(u32 *guard)
{
	return begin_once(&guard[1], WS_SITE);
}

void WS_WRAP(__cxa_guard_release)(u32 *guard)
{
	store(guard, 1, __ATOMIC_RELEASE, WS_SITE);
	end_once(&guard[1], WS_SITE);
}

pthread_t WS_WRAP(pthread_self)(void)
{
	return self();
}

int WS_WRAP(sched_yield)(void)
{
	return rest(0);
}

int WS_WRAP(usleep)(u32 us)
{
	return rest(us * NSEC_PER_USEC);
}

int WS_WRAP(nanosleep)(struct timespec *length)
{
	struct timespec copy;

	ws_touch_load(&(struct ws_touch){ length, sizeof(copy), WS_NOT_ATOMIC, WS_SITE }, &copy);
	return rest(copy.tv_sec * NSEC_PER_SEC + copy.tv_nsec);
}

WS_WRAP_LIKE(mtx_lock, pthread_mutex_lock);
WS_WRAP_LIKE(mtx_unlock, pthread_mutex_unlock);
WS_WRAP_LIKE(mtx_destroy, pthread_mutex_destroy);
WS_WRAP_LIKE(pthread_spin_init, pthread_spin_unlock);
WS_WRAP_LIKE(pthread_spin_destroy, pthread_mutex_destroy);
WS_WRAP_LIKE(pthread_rwlock_init, pthread_spin_unlock);
WS_WRAP_LIKE(pthread_rwlock_destroy, pthread_mutex_destroy);
WS_WRAP_LIKE(call_once, pthread_once);
WS_WRAP_LIKE(thrd_current, pthread_self);
WS_WRAP_LIKE(thrd_yield, sched_yield);
WS_WRAP_LIKE(thrd_sleep, nanosleep);

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,bugprone-macro-parentheses) */
