/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Defines what calls.h declares. It follows that header and a user's queue, which may be C++. The
 * includer defines WS_HAS_DESTROY and WS_HAS_BATCH as 1 or 0, for the queue's optional functions.
 */
#ifndef WS_CUSTOM_ENTRY_H
#define WS_CUSTOM_ENTRY_H

/* However long the user's functions are, they are inlined as the built-in designs' are. */
#ifdef WS_NOT_INLINED
#define WS_HOT WS_ENTRY
#define WS_INLINED 0
#else
#define WS_HOT WS_ENTRY __attribute__((__always_inline__, __flatten__))
#define WS_INLINED 1
#endif

/*
 * Word by word, a task stays in registers. A wide copy would wait for the narrow stores before it.
 */
#define WS_COPY_WORD(to, from, i) \
	((to).word[(i) % (sizeof(wsq_task) / 8)] = (from).word[(i) % (sizeof(wsq_task) / 8)])
#define WS_COPY_TASK(to, from)                                                            \
	(WS_COPY_WORD(to, from, 0), WS_COPY_WORD(to, from, 1), WS_COPY_WORD(to, from, 2), \
	 WS_COPY_WORD(to, from, 3))

#ifdef __cplusplus

#define WS_CAST(type, pointer) static_cast<type *>(pointer)
#define WS_ASSERT static_assert
#define WS_CPLUSPLUS __cplusplus

struct wsbench_place {
};

inline void *operator new(size_t, void *at, wsbench_place) noexcept
{
	return at;
}

/* A struct with no default constructor is left for wsq_init() to construct. */
template <class T> static auto wsbench_construct(T *at, int) -> decltype(void(T()))
{
	::new (at, wsbench_place()) T;
}

template <class T> static auto wsbench_destruct(T *at, int) -> decltype(void(T()))
{
	at->~T();
}

template <class T> static void wsbench_construct(T *, long)
{
}

template <class T> static void wsbench_destruct(T *, long)
{
}

#else

#define WS_CAST(type, pointer) (pointer)
#define WS_ASSERT _Static_assert
#define WS_CPLUSPLUS 0
#define wsbench_construct(at, overload) ((void)(at))
#define wsbench_destruct(at, overload) ((void)(at))

#endif

/* If the compiler stops at one of these, the queue lacks that definition. */
#define WS_NEED(function) WS_ASSERT(sizeof(__typeof__(function) *) > 0, #function)

WS_NEED(wsq_init);
WS_NEED(wsq_push);
WS_NEED(wsq_pop);
WS_NEED(wsq_steal);
WS_NEED(wsq_size);
WS_ASSERT(__alignof__(struct wsq) <= 256, "struct wsq may be aligned to at most 256 bytes");

#ifndef __KERNEL__
const struct wsbench_shape wsbench_shape = { sizeof(struct wsq), __alignof__(struct wsq),
					     WS_CPLUSPLUS, WS_INLINED };
#endif

WS_ENTRY void wsbench_init(void *queue, void *slots, unsigned long long size)
{
	wsbench_construct(WS_CAST(struct wsq, queue), 0);
	wsq_init(WS_CAST(struct wsq, queue), WS_CAST(wsq_task, slots), size);
}

WS_ENTRY void wsbench_destroy(void *queue)
{
#if WS_HAS_DESTROY
	wsq_destroy(WS_CAST(struct wsq, queue));
#else
	wsbench_destruct(WS_CAST(struct wsq, queue), 0);
#endif
}

WS_HOT int wsbench_push(void *queue, struct wsbench_task task)
{
	wsq_task copy;

	WS_COPY_TASK(copy, task);
	return !!wsq_push(WS_CAST(struct wsq, queue), copy);
}

static __attribute__((__always_inline__)) inline struct wsbench_taken
wsbench_give(unsigned long long count, const wsq_task *task)
{
	struct wsbench_taken taken = { { { 0 } }, 0 };

	WS_COPY_TASK(taken.task, *task);
	taken.count = count;
	return taken;
}

WS_HOT struct wsbench_taken wsbench_pop(void *queue)
{
	wsq_task task = { { 0 } };

	return wsbench_give(!!wsq_pop(WS_CAST(struct wsq, queue), &task), &task);
}

WS_HOT struct wsbench_taken wsbench_steal(void *queue)
{
	wsq_task task = { { 0 } };

	return wsbench_give(!!wsq_steal(WS_CAST(struct wsq, queue), &task), &task);
}

#if WS_HAS_BATCH
WS_HOT struct wsbench_taken wsbench_steal_batch(void *queue, void *own)
{
	wsq_task task = { { 0 } };

	return wsbench_give(wsq_steal_batch(WS_CAST(struct wsq, queue), WS_CAST(struct wsq, own),
					    &task),
			    &task);
}
#endif

WS_HOT unsigned long long wsbench_size(void *queue)
{
	return wsq_size(WS_CAST(struct wsq, queue));
}

#endif
