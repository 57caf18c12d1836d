/* SPDX-License-Identifier: GPL-2.0 */
/* A progress bar on standard error, if that is a terminal. */
#ifndef WS_PROGRESS_H
#define WS_PROGRESS_H

#include "base/platform.h"

/* Whether @fd is a terminal that understands escape codes. TERM must name one that is not dumb. */
bool ws_takes_escapes(int fd);

/*
 * Draw the bar, or erase it if @doing is NULL. Call this only between runs, because
 * drawing wakes the terminal, which would disturb a run.
 */
void ws_progress_show(u64 done, u64 total, u64 spent_ns, const char *doing);

/* Say how much of a large file has been read, or erase that if @done is unknown. */
void ws_progress_show_reading(u64 done, u64 total);

/* Say how far one long simulation has come, or erase that if @simulated_ns is unknown. */
void ws_progress_show_simulation(u64 simulated_ns, u64 spent_ns);

#endif
