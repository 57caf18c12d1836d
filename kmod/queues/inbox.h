/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An inbox: a bounded FIFO from one producer to all workers.
 *
 *    head               tail
 *     v                   v
 *     [ oldest ... newest ]      workers take a batch at head; the producer adds at tail
 *
 * Both indices only rise, and the producer never takes back, so one CAS on head
 * can claim a whole batch. A thread that stops anywhere holds nobody up.
 */
#ifndef WS_INBOX_H
#define WS_INBOX_H

#include "queues/queue.h"

#define WS_INBOX_SLOTS 1024

/* Only its fields, init() and length() are set. */
extern const struct ws_design ws_inbox_design;

/* Producer: false if the inbox is full. */
bool __must_check ws_inbox_push(const struct ws_queue *inbox, const struct ws_task *task);

/* Worker: take half of the tasks, up to @most, into @tasks, the oldest last. 0 if it is empty. */
u32 ws_inbox_take(const struct ws_queue *inbox, u64 *tasks, u32 most);

#endif
