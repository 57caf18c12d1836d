/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A clock that runs only while work is hidden from thieves. A worker reads it as it starts and
 * stops looking for work, and the difference is the time that it lost to hidden work.
 */
#ifndef WS_HIDDEN_CLOCK_H
#define WS_HIDDEN_CLOCK_H

#include "base/platform.h"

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

#endif
