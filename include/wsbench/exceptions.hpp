// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Copyright 2026 The wsbench developers
 *
 * How <wsbench/fork_join.h> carries a C++ exception to the join. A task that ran from its frame
 * leaves the exception there, in place of a result. A task's spawns may be using its local
 * variables, so they are finished before an exception from a call or a join can destroy those.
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

/*
 * Run or wait for a task's unjoined spawns, and keep their results, since the task may still catch
 * the exception and join them. Return the next frame.
 */
WS_TEAM_COLD ws_frame *ws_finish_spawns(ws_team_worker *worker, ws_frame *next,
					size_t spawns) noexcept
{
	ws_place place = { worker, next, spawns };
	std::vector<ws_frame> results;

	if (spawns <= worker->kept)
		return place.next;
	while (place.spawns) {
		const ws_split_word function = ws_split_load(&place.next[-1].function);

		if (!ws_join(&place))
			ws_frame_run(function, place.next, worker, place.next);
		results.push_back(*place.next);
		place.next->thrown = false;
	}
	for (; !results.empty(); results.pop_back()) {
		memcpy(place.next->data, results.back().data, WS_FRAME_DATA_BYTES);
		place.next->thrown = results.back().thrown;
		place.next = ws_worker_keep(worker, place.next);
	}
	return place.next;
}

/* An exception leaves a task. Wait for the spawns that have started, and drop the others. */
WS_TEAM_COLD ws_frame *ws_drop_spawns(ws_team_worker *worker, ws_frame *next,
				      size_t spawns) noexcept
{
	ws_place place = { worker, next, spawns };

	while (place.spawns) {
		if (ws_join(&place) && place.next->thrown)
			ws_frame_take_exception(place.next);
	}
	return place.next;
}

[[noreturn]] WS_TEAM_COLD void ws_frame_throw(ws_frame *frame)
{
	std::rethrow_exception(ws_frame_take_exception(frame));
}

/* Unless it is released, this calls @handle on a task's spawns as an exception passes. */
template <ws_frame *(*handle)(ws_team_worker *, ws_frame *, size_t)> struct ws_guard {
	ws_place *place;

	__attribute__((__always_inline__)) ~ws_guard()
	{
		if (place && place->spawns)
			place->next = handle(place->worker, place->next, place->spawns);
	}
};
}

#endif
#endif
