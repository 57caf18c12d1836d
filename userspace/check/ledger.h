/* SPDX-License-Identifier: GPL-2.0 */
/* The tasks that have been made and have yet to run. Changes to it go through the journal. */
#ifndef WS_LEDGER_H
#define WS_LEDGER_H

#include "check/trace.h"

/* No queue is given more tasks than this, and then a script's worth. */
#define WS_MOST_TASKS ((1U << 20) + 2)

void ws_ledger_reset(void);

/* The running thread makes a new @task, and with it writes the memory that the task refers to. */
void ws_ledger_make(u64 task[WS_CHECK_WORDS]);

/*
 * It runs a @task of so many @words. That is a fault unless the task is whole, pending and visible.
 */
void ws_ledger_run(const u64 task[WS_CHECK_WORDS], u32 words);

/* Any task that is still pending has been lost. */
void ws_ledger_close(void);

u32 ws_ledger_pending(void);

/* The number of the first task that was made since none was pending. */
u64 ws_ledger_oldest(void);

#endif
