#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The steps of a survey that need a minute of real runs: the simulator's error, and a user's queue.
# test-suite: all
# test-may-skip: two CPUs
# test-timeout: 600

. "$(dirname "$0")/../lib/planted.sh"

[ "$(nproc)" -ge 2 ] || skip_all "a survey needs two CPUs"

says "the simulator is set against real runs" \
	"^0 .* short tasks.* over [0-9]+ of [0-9]+ cases the model's median error is [0-9]+%" \
	wsbench survey --step simulator --minutes 3 -o real.html
check_equal "which have the same parameters" '[] ["sim","user"]' "$(jq -jc '
	def configs($step): [.runs[] | select(.step == $step) | .config | del(.cpus)] | unique;
	configs("simulator") - configs("short-tasks"), " ",
	([.runs[].backend] | unique)' real.json)"

says "a queue of one's own is timed" \
	'^0 How fast is your queue chase_lev\? .* [0-9.]+x the time' \
	wsbench survey --queue chase_lev.h --step own-queue --minutes 2
tap_done
