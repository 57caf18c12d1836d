// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Copyright 2026 The wsbench developers
 *
 * How <wsbench/fork_join.h> carries a C++ exception to the join. A task that ran from its frame
 * leaves the exception there, in place of a result. A task's spawns may be using its local
 * variables, so they are stopped before an exception from a call or a join can destroy those.
 */
#ifndef WSBENCH_EXCEPTIONS_HPP
#define WSBENCH_EXCEPTIONS_HPP
#ifdef __cpp_exceptions

#include "team.h"

extern "C++" {

#include <exception>
#include <new>
#include <vector>

/* clang-format off */
#define WS_TRY try
#define WS_CATCH(action) catch (...) { action; }
#define WS_RETHROW(frame) (ws_split_unlikely((frame)->thrown) ? ws_frame_throw(frame) : (void)0)
#define WS_GUARD(handle, place) ws_guard<handle> ws_guarded = { place }
#define WS_DROP(place) ws_handle_spawns(ws_drop_spawns, place)
#define WS_RELEASE() (ws_guarded.place = nullptr)
/* clang-format on */

WS_TEAM_COLD void ws_frame_catch(ws_frame *frame) noexcept
{
	new (frame->data) std::exception_ptr(std::current_exception());
	frame->thrown = true;
}

static inline std::exception_ptr ws_frame_take_exception(ws_frame *frame) noexcept
{
	auto *kept = std::launder(reinterpret_cast<std::exception_ptr *>(frame->data));
	const std::exception_ptr exception = *kept;

	kept->~exception_ptr();
	frame->thrown = false;
	return exception;
}

/* Move a spawn's arguments or its result, but not the words that a thief may be reading. */
static inline void ws_frame_move(ws_frame *to, ws_frame *from, ws_split_word deferred) noexcept
{
	memcpy(to->data, from->data, sizeof(to->data));
	to->thrown = from->thrown;
	to->deferred = deferred;
	from->thrown = false;
	from->deferred = 0;
}

/*
 * Take a task's unjoined spawns out of the thieves' reach, and wait for those that are running.
 * Keep them in blocks, since the task may still catch the exception and join them.
 */
WS_TEAM_COLD ws_frame *ws_withdraw_spawns(ws_team_worker *worker, ws_frame *next,
					  size_t spawns) noexcept
{
	ws_place place = { worker, next, spawns, 0 };
	std::vector<ws_frame> kept;

	if (spawns <= worker->kept)
		return next;
	while (place.spawns) {
		const ws_split_word function = ws_split_load(&place.next[-1].function);
		ws_split_word deferred = function;

		if (worker->block) {
			place.spawns--;
			place.next[-1].function = 0;
			place.next = ws_worker_release(worker, place.next - 1);
			deferred = place.next->deferred;
		} else if (ws_join(&place)) {
			deferred = 0;
		}
		kept.emplace_back();
		ws_frame_move(&kept.back(), place.next, deferred);
	}
	for (; !kept.empty(); kept.pop_back()) {
		ws_frame_move(place.next, &kept.back(), kept.back().deferred);
		place.next = ws_worker_keep(worker, place.next);
	}
	return place.next;
}

/* An exception has ended a task. Wait for the spawns that have started, and drop the others. */
WS_TEAM_COLD ws_frame *ws_drop_spawns(ws_team_worker *worker, ws_frame *next,
				      size_t spawns) noexcept
{
	ws_place place = { worker, next, spawns, 0 };

	while (place.spawns) {
		const ws_frame_block *block = worker->block;

		if (block)
			(place.next - 1 == block->frames ? block->link : place.next - 1)->deferred =
				0;
		if (ws_join(&place) && place.next->thrown)
			ws_frame_take_exception(place.next);
	}
	return place.next;
}

[[noreturn]] WS_TEAM_COLD void ws_frame_throw(ws_frame *frame)
{
	std::rethrow_exception(ws_frame_take_exception(frame));
}

using ws_spawn_handler = ws_frame *(ws_team_worker *worker, ws_frame *next, size_t spawns);

WS_SPLIT_INLINE void ws_handle_spawns(ws_spawn_handler *handle, ws_place *place)
{
	if (!place->spawns)
		return;
	place->next = handle(place->worker, place->next, place->spawns);
	place->withdrawn = place->spawns;
}

/* Unless it is released, this calls @handle on a task's spawns as an exception passes. */
template <ws_spawn_handler *handle> struct ws_guard {
	ws_place *place;

	__attribute__((__always_inline__)) ~ws_guard()
	{
		if (place)
			ws_handle_spawns(handle, place);
	}
};

struct ws_local_guard {
	ws_place *place;
	const int exceptions = std::uncaught_exceptions();

	~ws_local_guard()
	{
		if (std::uncaught_exceptions() > exceptions)
			ws_handle_spawns(ws_withdraw_spawns, place);
	}
};
}

/*
 * In a task, after the local variables that its spawns use: stop the spawns before any exception
 * destroys those. WS_CALL() and WS_JOIN() do that anyway for their own exceptions.
 */
#define WS_GUARD_LOCALS const ws_local_guard ws_locals_guarded = { ws_here }

#endif
#endif
