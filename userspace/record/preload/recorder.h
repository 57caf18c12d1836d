/* SPDX-License-Identifier: GPL-2.0 */
/* The library that wsbench record loads into a program. recorder.c keeps its clock and its log. */
#ifndef WS_RECORDER_H
#define WS_RECORDER_H

#include "record/log.h"

#define WS_EXPORT __attribute__((__visibility__("default")))

/* NULL until this process has claimed the log. */
extern struct ws_log *ws_log;

/* How many regions this thread is in, and whether its events are recorded. */
extern __thread u32 ws_regions;
extern __thread bool ws_recording;

/* The program's own time, up to the latest stop of the clock. */
extern u64 ws_program_ns;

/* The next four are for a thread that is recording. What it does in between is not timed. */
void ws_stop_clock(void);
void ws_start_clock(void);
void ws_log_add(enum ws_log_kind kind, u64 value);

/* Before the first region: leave out the time since a reading of the clock. */
u64 ws_read_clock(void);
void ws_leave_out(u64 since_ns);

/* Whether @site is in OpenMP's own library. */
bool ws_is_runtime(u64 site);

/* Any thread may call this. If it is then recording, the clock is stopped. */
void ws_region_begin(enum ws_log_kind kind, u64 site);

/* Its end leaves the clock running, for the serial code that follows. */
void ws_region_end(void);

#endif
