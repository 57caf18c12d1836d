/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the checker and the simulator supply in order to watch a compiled queue.
 *
 *   the queue's object             this folder              check/, sim/
 *   a load or a store        -->   hooks.c            -->   struct ws_observer
 *   an atomic, a fence       -->   atomics.c          -->
 *   a mutex, a sleep         -->   threads.c          -->
 *   memcpy(), malloc(), new  -->   memory.c           -->   struct ws_allocator
 *
 * custom/instrument.c puts a call before each load and store. The linker sends a call of the
 * library's function NAME to the tool's __wrap_NAME. A queue that does anything else is refused.
 */
#ifndef WS_OBSERVER_H
#define WS_OBSERVER_H

#include "base/platform.h"

#define WS_WRAP(name) __wrap_##name
#define WS_WRAP_LIKE(name, other) \
	__typeof__(WS_WRAP(other)) WS_WRAP(name) __attribute__((alias("__wrap_" #other)))
#define WS_SITE __builtin_return_address(0)

/* An @order is this, or one of the compiler's __ATOMIC_* constants. */
#define WS_NOT_ATOMIC (-1)

/* No atomic object is larger, and neither is what one instruction touches. */
#define WS_WIDEST_TOUCH 64

/* One access to memory. @site is the address to which the hook that reports it returns. */
struct ws_touch {
	void *at;
	size_t size;
	int order;
	const void *site;
};

/* What an instruction does. Its hook gets this in the low byte, and a size or an order above. */
enum ws_effect {
	WS_NO_EFFECT,
	WS_READS,
	WS_WRITES,
	WS_MODIFIES, /* reads and then writes, and is not atomic */
	WS_PREFETCHES,
	WS_FENCES,
	WS_PAUSES,
	WS_READS_THREAD_POINTER,
	WS_UNSEEN, /* something for which there is no hook */
};

/* A read-modify-write. */
struct ws_update {
	enum {
		WS_EXCHANGE,
		WS_ADD,
		WS_SUB,
		WS_AND,
		WS_OR,
		WS_XOR,
		WS_NAND
	} operation;
	const void *operand;

	/* The rest is for a CAS, which is an exchange that may fail. */
	const void *expected;
	int failure_order;
	bool weak;
};

/* An observer may leave out any hook that returns nothing, but for the first three. */
struct ws_observer {
	/* The queue makes this access itself, with its next instruction. */
	void (*instruction)(const struct ws_touch *touch, enum ws_effect effect);

	/* These make the access. update() gives the @old value, and returns whether it wrote. */
	void (*load)(const struct ws_touch *touch, void *value);
	void (*store)(const struct ws_touch *touch, const void *value);
	bool (*update)(const struct ws_touch *touch, const struct ws_update *update, void *old);

	void (*fence)(int order, const void *site);
	void (*pause)(void);

	/* With 0 nanoseconds, this only yields. */
	void (*sleep)(u64 ns);

	/* A futex. A wait may end early. */
	void (*wait)(u32 *word, u32 seen);
	void (*wake)(u32 *word, int waiters);

	/* The thread enters a basic block, enters a function, or leaves one. */
	void (*block)(const void *site);
	void (*enter)(void);
	void (*leave)(void);

	/* The running thread's number, and its own copy of the thread-local variables. */
	u32 (*thread)(void);
	void *(*thread_locals)(void);

	/* The queue aborts, as a failed assertion does, or uses an @index that its array lacks. */
	void (*abort)(const void *site);
	void (*out_of_bounds)(long index, const void *site);
};

/* take() ends the process if there is no memory, and release() and size() get no NULL. */
struct ws_allocator {
	void *(*take)(size_t size, size_t align, bool zeroed, const void *site);
	void (*release)(void *memory, const void *site);
	size_t (*size)(void *memory, const void *site);

	/* Without this, realloc() always moves the block. With it, size() is not needed. */
	void *(*resize)(void *memory, size_t size);
};

/* It is NULL while nobody watches. Accesses then go straight to memory. */
extern const struct ws_observer *ws_observer;
extern const struct ws_allocator *ws_allocator;

/* Call the observer's hook for that @type of event, if there is an observer that has one. */
#define ws_notify(type, ...) \
	(ws_observer && ws_observer->type ? ws_observer->type(__VA_ARGS__) : (void)0)

/* Make an access, through the observer if there is one. */
void ws_touch_load(const struct ws_touch *touch, void *value);
void ws_touch_store(const struct ws_touch *touch, const void *value);
bool ws_touch_update(const struct ws_touch *touch, const struct ws_update *update, void *old);

/* Do what an observer's update() does, straight to the memory at @at. */
bool ws_update_apply(void *at, size_t size, const struct ws_update *update, void *old);

/* The distance from the host thread's thread-local variables to those of the running thread. */
ptrdiff_t ws_thread_locals_shift(void);

/* Whether @at is one of the queue's constants, which are no business of an observer's. */
bool ws_is_constant(const void *at);

/* Say that the queue does @what at @site, and that this cannot be seen. The process ends. */
__attribute__((__noreturn__)) void ws_refuse_unseen(const void *site, const char *what);

#endif
