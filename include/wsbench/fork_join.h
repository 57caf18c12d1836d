/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Copyright 2026 The wsbench developers
 *
 * Fork-join for C11 and C++17, under GCC or Clang. There is nothing to link but threads.
 *
 *	WS_TASK(long, fib, long, n)
 *	{
 *		if (n < 2)
 *			return n;
 *		WS_SPAWN(fib, n - 1);
 *		long right = WS_CALL(fib, n - 2);
 *		return WS_JOIN(fib) + right;
 *	}
 *
 *	struct ws_team *team = ws_team_start(0);
 *	long value = WS_RUN(team, fib, 40);
 *	ws_team_stop(team);
 *
 * This file gives tasks their types, and adds loops. team.h schedules them, and lambdas.hpp has
 * what only C++ needs. As in van Dijk and van de Pol's Lace, a join that finds its task still there
 * calls it directly.
 */
#ifndef WSBENCH_FORK_JOIN_H
#define WSBENCH_FORK_JOIN_H

#include "team.h"

/* clang-format off */

/*
 * WS_TASK(result, name, type, argument, ...) { body } defines a task for this source file. It has
 * up to eight arguments, and its result may be void.
 *
 * For a task that several files use, or that is used above its body, put WS_DECLARE_TASK(...); in a
 * header, and WS_DEFINE_TASK(...) { body } in one file.
 */
#define WS_TASK(...) WS_APPLY(WS_DECLARE, static inline, WS_HEAD(__VA_ARGS__), (__VA_ARGS__));	\
		     WS_APPLY(WS_DEFINE, static inline, WS_HEAD(__VA_ARGS__), (__VA_ARGS__))
#define WS_DECLARE_TASK(...) WS_APPLY(WS_DECLARE, extern, WS_HEAD(__VA_ARGS__), (__VA_ARGS__))
#define WS_DEFINE_TASK(...) WS_APPLY(WS_DEFINE, , WS_HEAD(__VA_ARGS__), (__VA_ARGS__))

/*
 * In the body of a task: let another worker run a task, call one, or get the result of the newest
 * spawn that has not been joined. Those left when the body returns are joined then.
 */
#define WS_SPAWN(...) WS_USE(_ws_spawn, __VA_ARGS__, WS_HERE_TO_SPAWN)
#define WS_CALL(...) WS_USE(_ws_call, __VA_ARGS__, WS_HERE_TO_CALL)
#define WS_JOIN(name) WS_USE(_ws_join, name, WS_HERE_TO_SPAWN)

/* From any thread: have @team run a task, and return its result. */
#define WS_RUN(team, ...) WS_USE(_ws_run, __VA_ARGS__, team)

/*
 * WS_LOOP(name, type, index, type, argument, ...) { body } defines the void task
 * name(begin, end, argument, ...), which runs the body for each integer from begin up to end. It
 * has up to six arguments besides those two.
 */
#define WS_LOOP(name, ...)									\
	WS_LOOP_OF(name, WS_HEAD(__VA_ARGS__), (void, name, __VA_ARGS__), __VA_ARGS__)

/* The rest of this file is not for programs. A list is (result, name, type, argument, ...). */

#define WS_APPLY(macro, ...) macro(__VA_ARGS__)
#define WS_LOOP_OF(...) WS_DEFINE_LOOP(__VA_ARGS__)
#define WS_USE(suffix, name, ...) name##suffix(__VA_ARGS__)
#define WS_FIRST_TWO(first, second, ...) first, second
#define WS_HEAD(...) WS_FIRST_TWO(__VA_ARGS__, ~)
#define WS_OPEN(...) __VA_ARGS__

/* Give @yes if @type is void, and otherwise @no. With a star in between, the probe is no call. */
#define WS_IF_VOID(type, yes, no) WS_THIRD_OF(WS_PROBE_##type(), yes, no, ~)
#define WS_PROBE_void() ~, ~
#define WS_THIRD_OF(...) WS_THIRD(__VA_ARGS__)
#define WS_THIRD(first, second, third, ...) third

/* Apply @each to every type and argument in @list. */
#define WS_EACH(each, list) WS_EACH_OF(each, WS_OPEN list)
#define WS_EACH_OF(each, ...) WS_PICK(__VA_ARGS__, WS_EACH_8, ~, WS_EACH_7, ~, WS_EACH_6, ~,	\
	WS_EACH_5, ~, WS_EACH_4, ~, WS_EACH_3, ~, WS_EACH_2, ~, WS_EACH_1, ~, WS_EACH_0, ~)	\
	(each, __VA_ARGS__)
#define WS_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, picked, ...) picked
#define WS_EACH_0(each, r, n)
#define WS_EACH_1(each, r, n, type, a) each(type, a)
#define WS_EACH_2(each, r, n, type, a, ...) each(type, a) WS_EACH_1(each, r, n, __VA_ARGS__)
#define WS_EACH_3(each, r, n, type, a, ...) each(type, a) WS_EACH_2(each, r, n, __VA_ARGS__)
#define WS_EACH_4(each, r, n, type, a, ...) each(type, a) WS_EACH_3(each, r, n, __VA_ARGS__)
#define WS_EACH_5(each, r, n, type, a, ...) each(type, a) WS_EACH_4(each, r, n, __VA_ARGS__)
#define WS_EACH_6(each, r, n, type, a, ...) each(type, a) WS_EACH_5(each, r, n, __VA_ARGS__)
#define WS_EACH_7(each, r, n, type, a, ...) each(type, a) WS_EACH_6(each, r, n, __VA_ARGS__)
#define WS_EACH_8(each, r, n, type, a, ...) each(type, a) WS_EACH_7(each, r, n, __VA_ARGS__)

#define WS_AS_PARAMETER(type, name) __typeof__(type) name,
#define WS_AS_MEMBER(type, name) WS_DECAYED(type) name; WS_ASSERT_PLAIN(type);
#define WS_AS_NAME(type, name) name,
#define WS_AS_LOAD(type, name) (*ws_arguments).name,
#define WS_AS_STORE(type, name)									\
	__builtin_memcpy(&(*ws_arguments).name, (const void *)&(name), sizeof(WS_DECAYED(type)));

#define WS_ARGUMENTS_IN(frame, name)								\
	struct name##_ws_arguments *ws_arguments WS_UNUSED =					\
		(struct name##_ws_arguments *)(void *)(frame)->data
#define WS_RESULT_IN(frame, name) (((struct name##_ws_result *)(void *)(frame)->data)->value)
#define WS_KEEP(result) WS_IF_VOID(result, , result ws_value =)
#define WS_KEPT(result) WS_IF_VOID(result, , ws_value)

/* Built without optimization, a join checks that it matches the newest spawn. */
#ifdef __OPTIMIZE__
#define WS_CHECK(condition, why) ((void)0)
#else
#define WS_CHECK(condition, why) ((condition) ? (void)0 : ws_team_abort(why))
#endif

#define WS_DECLARE(linkage, result, name, list)							\
	struct __attribute__((__may_alias__)) name##_ws_arguments {				\
		WS_EACH(WS_AS_MEMBER, list)							\
		char ws_end;									\
	};											\
	struct __attribute__((__may_alias__)) name##_ws_result {				\
		WS_AS_MEMBER(WS_IF_VOID(result, char, result), value)				\
	};											\
	linkage result name##_ws_task(WS_EACH(WS_AS_PARAMETER, list)				\
				      struct ws_team_worker *ws_worker, struct ws_frame *ws_next); \
												\
	static inline void name##_ws_frame(struct ws_frame *ws_frame,				\
					   struct ws_team_worker *ws_worker,			\
					   struct ws_frame *ws_next)				\
	{											\
		WS_ARGUMENTS_IN(ws_frame, name);						\
												\
		ws_this_worker = ws_worker; /* for a library that has its own */		\
		WS_TRY {									\
			WS_KEEP(result) name##_ws_task(WS_EACH(WS_AS_LOAD, list)		\
						       ws_worker, ws_next);			\
			WS_IF_VOID(result, , __builtin_memcpy(ws_frame->data, &ws_value,	\
							      sizeof(result)));			\
		} WS_CATCH(ws_frame_catch(ws_frame))						\
	}											\
												\
	WS_TASK_INLINE result name##_ws_call(WS_EACH(WS_AS_PARAMETER, list)			\
					     struct ws_place *ws_here)				\
	{											\
		WS_GUARD(ws_withdraw_spawns, ws_here);						\
		WS_KEEP(result) name##_ws_task(WS_EACH(WS_AS_NAME, list)			\
					       ws_here->worker, ws_here->next);			\
		WS_RELEASE();									\
		return WS_KEPT(result);								\
	}											\
												\
	WS_TASK_INLINE void name##_ws_spawn(WS_EACH(WS_AS_PARAMETER, list)			\
					    struct ws_place *ws_here)				\
	{											\
		WS_ARGUMENTS_IN(ws_here->next, name);						\
												\
		WS_EACH(WS_AS_STORE, list)							\
		ws_spawn(ws_here, name##_ws_frame);						\
	}											\
												\
	WS_TASK_INLINE result name##_ws_join(struct ws_place *ws_here)				\
	{											\
		WS_CHECK(ws_may_join(ws_here, name##_ws_frame),					\
			 "WS_JOIN(" #name ") does not match the task's newest spawn");		\
		if (ws_join(ws_here)) {								\
			WS_GUARD(ws_withdraw_spawns, ws_here);					\
			WS_RETHROW(ws_here->next);						\
			WS_RELEASE();								\
			return WS_IF_VOID(result, , WS_RESULT_IN(ws_here->next, name));		\
		}										\
		WS_ARGUMENTS_IN(ws_here->next, name);						\
												\
		WS_KEEP(result) name##_ws_call(WS_EACH(WS_AS_LOAD, list) ws_here);		\
		return WS_KEPT(result);								\
	}											\
												\
	WS_TASK_INLINE result name##_ws_run(WS_EACH(WS_AS_PARAMETER, list)			\
					    struct ws_team *ws_runner)				\
	{											\
		struct ws_frame ws_root = { (uintptr_t)name##_ws_frame, 0, 0, false, { 0 } };	\
		WS_ARGUMENTS_IN(&ws_root, name);						\
												\
		WS_EACH(WS_AS_STORE, list)							\
		ws_team_run(ws_runner, &ws_root);						\
		WS_RETHROW(&ws_root);								\
		return WS_IF_VOID(result, , WS_RESULT_IN(&ws_root, name));			\
	}											\
	WS_ASSERT(offsetof(struct name##_ws_arguments, ws_end) <= WS_FRAME_DATA_BYTES &&	\
		  sizeof(struct name##_ws_result) <= WS_FRAME_DATA_BYTES,			\
		  "the arguments of a task, and its result, must each fit in 96 bytes")

#define WS_DEFINE(linkage, result, name, list)							\
	WS_TASK_INLINE result name##_ws_task_body(WS_EACH(WS_AS_PARAMETER, list)		\
						  struct ws_place *ws_here);			\
												\
	linkage result name##_ws_task(WS_EACH(WS_AS_PARAMETER, list)				\
				      struct ws_team_worker *ws_worker, struct ws_frame *ws_next) \
	{											\
		struct ws_place ws_own = { ws_worker, ws_next, 0, 0 };				\
												\
		WS_GUARD(ws_drop_spawns, &ws_own);						\
		WS_KEEP(result) name##_ws_task_body(WS_EACH(WS_AS_NAME, list) &ws_own);		\
		ws_join_rest(&ws_own);								\
		WS_RELEASE();									\
		return WS_KEPT(result);								\
	}											\
												\
	WS_TASK_INLINE result name##_ws_task_body(WS_EACH(WS_AS_PARAMETER, list)		\
						  struct ws_place *ws_here WS_UNUSED)

/* The body of a ws_stretch. A group has a fixed length, so that the compiler can vectorize it. */
#define WS_ITERATE(from, to, worker, ...)							\
	const bool ws_grouped = (to) - (from) >= WS_GROUPED_STRETCH;				\
												\
	do {											\
		if (ws_grouped && (to) - (from) >= WS_GROUP_ITERATIONS) {			\
			for (int ws_i = 0; ws_i < WS_GROUP_ITERATIONS; ws_i++)			\
				__VA_ARGS__;							\
			(from) += WS_GROUP_ITERATIONS;						\
		} else {									\
			__VA_ARGS__;								\
			(from)++;								\
		}										\
	} while ((from) < (to) && !ws_split_unlikely(ws_split_load(&(worker)->queue.asked)))

/*
 * The loop's task has an argument of the index's name, which is the end of the range. It passes a
 * struct of its arguments to the stretches, in which that name holds the beginning instead.
 */
#define WS_DEFINE_LOOP(name, type, index, list, ...)						\
	WS_ASSERT(__builtin_classify_type((type)0) == 1, "a loop's index must be an integer");	\
	struct name##_ws_loop { WS_EACH(WS_AS_MEMBER, list) char ws_end; };			\
	WS_TASK_INLINE void name##_ws_loop_body(WS_EACH(WS_AS_PARAMETER, list)			\
						struct ws_place *ws_here);			\
												\
	static inline ws_split_word name##_ws_stretch(const void *ws_loop, ws_split_word ws_from, \
						      ws_split_word ws_to,			\
						      struct ws_team_worker *ws_worker,		\
						      struct ws_frame *ws_next)			\
	{											\
		struct name##_ws_loop ws_copy = *(const struct name##_ws_loop *)ws_loop;	\
		struct name##_ws_loop *ws_arguments = &ws_copy;					\
		struct ws_place ws_own = { ws_worker, ws_next, 0, 0 };				\
												\
		ws_copy.index = (type)((ws_split_word)ws_copy.index + ws_from);			\
		WS_GUARD(ws_drop_spawns, &ws_own);						\
		WS_ITERATE(ws_from, ws_to, ws_worker,						\
			   name##_ws_loop_body(WS_EACH(WS_AS_LOAD, list) &ws_own),		\
			   ws_join_rest(&ws_own), ws_copy.index++);				\
		WS_RELEASE();									\
		return ws_from;									\
	}											\
												\
	WS_TASK(void, name, type, ws_begin, __VA_ARGS__)					\
	{											\
		struct name##_ws_loop ws_loop = { WS_EACH(WS_AS_NAME, list) 0 };		\
												\
		ws_loop.index = ws_begin;							\
		if (ws_begin < index)								\
			ws_run_loop(name##_ws_stretch, &ws_loop,				\
				    (ws_split_word)index - (ws_split_word)ws_begin, ws_here);	\
	}											\
												\
	WS_TASK_INLINE void name##_ws_loop_body(WS_EACH(WS_AS_PARAMETER, list)			\
						struct ws_place *ws_here WS_UNUSED)

#define WS_UNUSED __attribute__((__unused__))
#define WS_TASK_INLINE WS_SPLIT_INLINE WS_UNUSED

/* What differs between the languages. WS_DECAYED() makes an array a pointer, as a call does. */
#ifdef __cplusplus
#include "exceptions.hpp"

extern "C++" {
#include <type_traits>

template <bool in_lambda> WS_TASK_INLINE ws_place *ws_place_to_spawn(ws_place *place)
{
	static_assert(!in_lambda, "a lambda cannot spawn or join for its task; use ws::invoke()");
	return place;
}

/* A lambda has captured its task's place, but may be running above it, or on another worker. */
template <bool in_lambda>
WS_TASK_INLINE ws_place *ws_place_to_call(ws_place *place, ws_place &&found = {})
{
	if (!in_lambda)
		return place;

	const bool same_thread = pthread_equal(place->worker->thread, pthread_self());

	if (!same_thread && !ws_this_worker)
		ws_team_abort("WS_CALL() on a thread outside the team; use WS_RUN()");
	found = ws_find_place(same_thread ? place->worker : ws_this_worker);
	return same_thread && found.next == place->next ? place : &found;
}

} /* extern "C++" */

/* A body's name is longer than a lambda's. */
#define WS_IN_LAMBDA (sizeof(__func__) == sizeof("operator()"))
#define WS_HERE_TO_SPAWN ws_place_to_spawn<WS_IN_LAMBDA>(ws_here)
#define WS_HERE_TO_CALL ws_place_to_call<WS_IN_LAMBDA>(ws_here)
#define WS_DECAYED(type) std::decay_t<type>
#define WS_ASSERT static_assert
#define WS_ASSERT_PLAIN(type) static_assert(__is_trivially_copyable(type) && alignof(type) <= 32, \
	"a task copies its arguments and result as bytes; pass a pointer, or use ws::invoke()")
#else
#define WS_HERE_TO_SPAWN ws_here
#define WS_HERE_TO_CALL ws_here
#define WS_DECAYED(type) __typeof__((void)0, *(__typeof__(type) *)0)
#define WS_ASSERT _Static_assert
#define WS_ASSERT_PLAIN(type) _Static_assert(_Alignof(type) <= 32, "a frame is aligned to 32 bytes")
#endif

#ifndef WS_TRY
#define WS_TRY
#define WS_CATCH(action)
#define WS_RETHROW(frame) ((void)0)
#define WS_GUARD(handle, place) ((void)0)
#define WS_DROP(place) ((void)0)
#define WS_RELEASE() ((void)0)
#endif

/* clang-format on */

/*
 * Join the spawns that a body has left, and return the next frame. A body that caught an exception
 * has given up on those that were @withdrawn then.
 */
WS_TEAM_COLD struct ws_frame *ws_join_all(struct ws_team_worker *worker, struct ws_frame *next,
					  size_t spawns, size_t withdrawn)
{
	struct ws_place place = { worker, next, spawns, 0 };

	WS_GUARD(ws_drop_spawns, &place);
	while (place.spawns > withdrawn) {
		const ws_split_word function = ws_split_load(&place.next[-1].function);

		if (!ws_join(&place))
			ws_frame_run(function, place.next, worker, place.next);
		WS_RETHROW(place.next);
	}
	WS_RELEASE();
	WS_DROP(&place);
	return place.next;
}

WS_TASK_INLINE void ws_join_rest(struct ws_place *place)
{
	const struct ws_place left = *place;

	place->spawns = 0;
	place->withdrawn = 0;
	if (ws_split_unlikely(left.spawns))
		place->next = ws_join_all(left.worker, left.next, left.spawns, left.withdrawn);
}

static inline bool ws_may_join(const struct ws_place *place, ws_frame_function *function)
{
	return place->spawns && (place->worker->block ||
				 ws_split_load(&place->next[-1].function) == (uintptr_t)function);
}

/*
 * A loop halves its range down to stretches, which are plain loops over a small part of a worker's
 * share. A stretch ends early if a thief has asked for work, and its rest is split more finely. It
 * looks for that after each iteration or, if it is long, after each group of them.
 */
#define WS_GROUP_ITERATIONS 16
#define WS_GROUPED_STRETCH 256
#define WS_STRETCHES_PER_WORKER 64
#define WS_LONGEST_STRETCH 1024

/* Run the iterations numbered @from up to @to, or at least one. Return the number of the next. */
typedef ws_split_word ws_stretch(const void *loop, ws_split_word from, ws_split_word to,
				 struct ws_team_worker *worker, struct ws_frame *next);

WS_TASK(void, ws_range, ws_stretch *, run, const void *, loop, ws_split_word, from, ws_split_word,
	to, ws_split_word, longest)
{
	unsigned int spawns = 0;

	for (; from < to; longest = longest / WS_GROUP_ITERATIONS + 1) {
		for (; to - from > longest; spawns++) {
			const ws_split_word middle = from + (to - from) / 2;

			WS_SPAWN(ws_range, run, loop, middle, to, longest);
			to = middle;
		}
		ws_worker_report(ws_here->worker, WS_TEAM_STRETCH, (uintptr_t)run + 1, to - from);
		ws_worker_report(ws_here->worker, WS_TEAM_RESUME, 0, 0);
		from = run(loop, from, to, ws_here->worker, ws_here->next);
		ws_worker_report(ws_here->worker, WS_TEAM_STRETCH_END, 0, 0);
		ws_worker_report(ws_here->worker, WS_TEAM_RESUME, 0, 0);
	}
	while (spawns--)
		WS_JOIN(ws_range);
}

WS_TASK_INLINE void ws_run_loop(ws_stretch *run, const void *loop, ws_split_word iterations,
				struct ws_place *ws_here)
{
	const ws_split_word share = iterations / ws_here->worker->team->size;

	WS_CALL(ws_range, run, loop, 0, iterations,
		ws_split_min(share / WS_STRETCHES_PER_WORKER + 1, WS_LONGEST_STRETCH));
}

#ifdef __cplusplus
#include "lambdas.hpp"
#endif

#endif
