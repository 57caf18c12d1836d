/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Producers are threads that own no queue. They push through an inbox of their
 * own, unless the design has its own way in.
 */
#ifndef WS_PRODUCER_H
#define WS_PRODUCER_H

#include "task/worker.h"

/* From produce(): queue a task, and wait while the workers are behind. False means stop. */
bool __must_check ws_submit(struct ws_worker *producer, const struct ws_task *task);

/*
 * From produce(): the same, but not before @due_ns, and wake a worker for the task. The next
 * one is due at @next_ns, or WS_FOREVER. The job must measure WS_LATENCY_LATE.
 */
bool __must_check ws_submit_at(struct ws_worker *producer, const struct ws_task *task, u64 due_ns,
			       u64 next_ns);

/* After produce(): wait until workers have taken all that was queued. False means stop. */
bool __must_check ws_producer_await_workers(struct ws_worker *producer);

#endif
