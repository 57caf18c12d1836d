/* SPDX-License-Identifier: GPL-2.0 */
/* What keeps a run bounded: its stop flag, its deadline and its memory limit. */
#ifndef WS_LIMITS_H
#define WS_LIMITS_H

#include "base/text.h"

struct ws_limits {
	u32 stop;
	u32 explained; /* @reason is complete */
	u64 deadline_ns;
	u64 timeout_ms;
	u64 limit_bytes;
	u64 used_bytes;
	struct ws_error reason;
	struct ws_signal stopped; /* far from @stop, which every worker keeps reading */
};

/* There is no deadline until ws_limits_start(). */
void ws_limits_init(struct ws_limits *limits, u64 limit_bytes);

/* Time out @timeout_ms after @from_ns. No other thread may be checking the limits. */
void ws_limits_start(struct ws_limits *limits, u64 from_ns, u64 timeout_ms);

/* Tell every thread to stop. Only the first reason is kept. This never sleeps. */
__printf(2, 3) void ws_limits_stop(struct ws_limits *limits, const char *format, ...);

/* Why the run was stopped. Call this only once it has been. */
const char *ws_limits_reason(const struct ws_limits *limits);

static inline bool ws_limits_stopped(const struct ws_limits *limits)
{
	return READ_ONCE(limits->stop);
}

/* Stop the run if @now is past its deadline. True if it has stopped, for whatever reason. */
bool ws_limits_check(struct ws_limits *limits, u64 now);

/* Set-up and verification call this about once a millisecond. It yields, then checks as above. */
bool __must_check ws_limits_poll(struct ws_limits *limits);

/* Sleep for up to @length_ns, or until the run is stopped. */
void ws_limits_sleep(struct ws_limits *limits, u64 length_ns);

/* Count @bytes against the limit. If they do not fit, stop the run and return false. */
bool __must_check ws_limits_charge(struct ws_limits *limits, u64 bytes);

/* Allocate within the limit. After NULL, the run has been stopped. Free with ws_free(). */
void *__must_check ws_limits_alloc(struct ws_limits *limits, size_t bytes, int node);
void *__must_check ws_limits_alloc_spread(struct ws_limits *limits, size_t bytes, u64 nodes);

/* For memory that the run can do without: NULL does not stop it. Only one thread may allocate. */
void *__must_check ws_limits_alloc_spare(struct ws_limits *limits, size_t bytes, int node);

#endif
