// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Copyright 2026 The wsbench developers
 *
 * The calls of <wsbench/fork_join.h> that take lambdas, or anything else that can be called. A
 * lambda stays on its caller's stack, and a frame holds only its address. On a thread that is no
 * team's worker, ws::invoke() and ws::for_each() run everything themselves, in order.
 */
#ifndef WSBENCH_LAMBDAS_HPP
#define WSBENCH_LAMBDAS_HPP

#include "fork_join.h"

extern "C++" {

#include <optional>
#include <type_traits>
#include <utility>

template <class Function>
static void ws_call_lambda(ws_frame *frame, ws_team_worker *worker, ws_frame *) noexcept
{
	void *function;

	ws_this_worker = worker;
	memcpy(&function, frame->data, sizeof(function));
	WS_TRY
	{
		(*static_cast<Function *>(function))();
	}
	WS_CATCH(ws_frame_catch(frame))
}

/* Put the address of @function in @frame, and return the function that runs that frame. */
template <class Function>
WS_SPLIT_INLINE ws_frame_function *ws_put_lambda(ws_frame *frame, Function *function)
{
	memcpy(frame->data, &function, sizeof(function));
	return ws_call_lambda<Function>;
}

namespace ws
{
/* Call each function, perhaps in parallel, and return when all have. */
template <class First, class... Rest> static inline void invoke(First &&first, Rest &&...rest)
{
	if constexpr (!sizeof...(rest)) {
		first();
	} else {
		auto others = [&] { ws::invoke(rest...); };
		ws_team_worker *worker = ws_this_worker;

		if (!worker) {
			first();
			return others();
		}

		ws_place place = ws_find_place(worker);

		ws_spawn(&place, ws_put_lambda(place.next, &others));
		worker->recent = place.next;
		WS_GUARD(ws_drop_spawns, &place);
		first();
		WS_RELEASE();

		const bool done = ws_join(&place);

		worker->recent = place.next;
		if (done)
			WS_RETHROW(place.next);
		else
			others();
	}
}

/* Call @body with each integer from @begin up to @end, which has the index's type. */
template <class Index, class Body>
static inline void for_each(std::common_type_t<Index> begin, Index end, Body &&body)
{
	static_assert(std::is_integral_v<Index>, "the index of a loop must be an integer");
	const auto at = [&](ws_split_word from, ws_split_word to, ws_team_worker *worker) {
		Index index = static_cast<Index>(static_cast<ws_split_word>(begin) + from);

		WS_ITERATE(from, to, worker, body(Index(index++)));
		return from;
	};
	const auto stretch = [](const void *loop, ws_split_word from, ws_split_word to,
				ws_team_worker *worker, ws_frame *) {
		return (*static_cast<decltype(at) *>(loop))(from, to, worker);
	};

	if (begin < end && ws_this_worker) {
		ws_place place = ws_find_place(ws_this_worker);

		ws_run_loop(stretch, &at,
			    static_cast<ws_split_word>(end) - static_cast<ws_split_word>(begin),
			    &place);
		return;
	}
	for (Index index = begin; index < end; index++)
		body(Index(index));
}

/* From any thread: have @team call @function, and return its result by value. */
template <class Function> static inline auto run(ws_team *team, Function &&function)
{
	using Result = std::decay_t<decltype(function())>;

	if constexpr (std::is_void_v<Result>) {
		auto call = [&] { function(); };
		ws_frame frame = {};

		frame.function = reinterpret_cast<uintptr_t>(ws_put_lambda(&frame, &call));
		ws_team_run(team, &frame);
		WS_RETHROW(&frame);
	} else {
		std::optional<Result> result;

		ws::run(team, [&] { result.emplace(function()); });
		return Result(std::move(*result));
	}
}
} // namespace ws
}

#endif
