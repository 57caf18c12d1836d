/* SPDX-License-Identifier: GPL-2.0 */
/* The time that a run's workers lost because they had no CPU. Without counters, it is NaN. */
#ifndef WS_LOSSES_H
#define WS_LOSSES_H

#include "result/result.h"

/*
 * How much of a worker's exec_ns and search_ns passed while it had no CPU. It is a lower bound,
 * since cpu_ns also holds the time spent spinning while idle.
 */
double ws_preempted_ns(const struct ws_counters *worker);

/* The part of a thread's block_ns in which it waited for locks; 0 if that was not counted. */
double ws_lock_wait_ns(const struct ws_counters *thread);

bool ws_outcome_is_sliced(const struct ws_outcome *run);

/* A lower bound on the share of their time in which workers had something to do but no CPU. */
double ws_taken_share(const struct ws_outcome *run);

/* The share of the run that the worst preempted or late *@worker lost; 0 if none lost much. */
double ws_worst_preemption(const struct ws_outcome *run, u32 *worker);

/* Whether something outside the run kept one of its threads off its CPU. */
bool ws_disturbed(const struct ws_outcome *run);

/* The share of the workers' time that they lost in that way; 0 if the counters do not show it. */
double ws_host_share(const struct ws_outcome *run);

#endif
