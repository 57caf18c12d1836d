#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The step of a survey that calibrates the simulator, and sets it against real runs.
# test-suite: all
# test-may-skip: two CPUs
# test-timeout: 600

. "$(dirname "$0")/../lib/tool.sh"

[ "$(nproc)" -ge 2 ] || skip_all "a survey needs two CPUs"
cd "$tmp" || exit

says "the simulator is set against real runs" \
	"^0 .* short tasks.* over [0-9]+ of [0-9]+ cases the model's median error is [0-9]+%" \
	wsbench survey --step simulator --minutes 3 -o real.html
check_equal "which have the same parameters" '[] ["sim","user"]' "$(jq -jc '
	def configs($step): [.runs[] | select(.step == $step) | .config | del(.cpus)] | unique;
	configs("simulator") - configs("short-tasks"), " ", ([.runs[].backend] | unique)' real.json)"
tap_done
