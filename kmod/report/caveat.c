// SPDX-License-Identifier: GPL-2.0
/* The table of caveats, which debugfs and the tool share. */
#include "report/derived.h"

const struct ws_caveat_row ws_caveats[WS_NR_CAVEATS] = {
	[WS_CAVEAT_SIMULATED] = { "simulated", WS_RECORD_SIMULATED,
				  "these are a model's times; trust rankings and knees first" },
	[WS_CAVEAT_UNCHECKED] = { "unchecked", 0,
				  "the model was not checked against hardware for such a run" },
	[WS_CAVEAT_EMULATED] = { "emulated", WS_RECORD_EMULATED,
				 "the counters hold, but the times say nothing of real hardware" },
	[WS_CAVEAT_HOSTED] = { "hosted", WS_RECORD_HOSTED,
			       "tasks and queues ran natively; interrupts and scheduling did not" },
	[WS_CAVEAT_INFLATED] = { "inflated", WS_RECORD_INFLATED,
				 "times rest on wake-ups or rescues, which hosting slows down" },
	[WS_CAVEAT_FENCED] = { "fenced", WS_RECORD_FENCED,
			       "with no asymmetric barrier here, each pop paid for a fence" },
	[WS_CAVEAT_THROTTLED] = { "throttled", WS_RECORD_THROTTLED,
				  "a cgroup's CPU quota stopped the threads for part of the run" },
	[WS_CAVEAT_PAUSED] = { "paused", WS_RECORD_PAUSED,
			       "the process was stopped or frozen while the clock ran on" },
	[WS_CAVEAT_MOVED] = { "moved", WS_RECORD_MOVED,
			      "a thread was moved off its CPU, and may have shared another's" },
	[WS_CAVEAT_UNSUSTAINED] = { "unsustained", WS_RECORD_UNSUSTAINED,
				    "the offered rate was not sustained, so latency grows with N" },
	[WS_CAVEAT_SYNTHETIC] = { "synthetic", WS_RECORD_SYNTHETIC,
				  "tasks only spin, without the program's own cache traffic" },
	[WS_CAVEAT_UNACCOUNTED] = { "unaccounted", 0,
				    "no root leads to much of the heap, so that was not marked" },
	[WS_CAVEAT_CUT_SHORT] = { "cut_short", 0,
				  "the experiment was cut short, so runs or variants are missing" },
};

u32 ws_record_caveats(const struct ws_record *record)
{
	u32 set = 0;

	for (enum ws_caveat caveat = 0; caveat < WS_NR_CAVEATS; caveat++) {
		if (record->flags & ws_caveats[caveat].flag)
			set |= BIT(caveat);
	}
	return set;
}
