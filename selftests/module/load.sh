#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Loading: the published answer for UTS T3, what an idle module holds, and each file's mode. This
# is the smoke test of every kernel.
# test-ci: 6.12 6.1 5.10 latest arm64 debug
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

check "insmod starts a run" insmod "$WS_MODULE" deque=abp size=1024 workload=uts:T3 \
	timeout_ms=600000
check_verdict "T3 is ok" ok
check_value "T3 has its published nodes" status answer.nodes 4112897
check_value "T3 has its published depth" status answer.depth 1572
check_value "T3 has its published leaves" status answer.leaves 3599034
check_value "each node was a task" status tasks 4112897
check_match "stats has the total" '^total +- +4112897 ' "$(cat $debugfs/stats)"
check "with no thread left, an idle module uses no CPU" until_true no_threads

control arm deque=auto size=auto workers=8
get status memory_bytes
check "a default run takes under 4 MiB for each worker" test "$value" -lt $((8 * 4 << 20))
check "and the figure includes the rings" test "$value" -gt $((8 * 8192 * 3 * 8))
control stop
get status memory_bytes
check "a run that is done has freed its rings" test "$value" -lt $((8 * 8192 * 3 * 8))

check_run "a run with parameters of its own" workload=queens:6 deque=chase-lev pad=64 seed=7
config=$(cat $debugfs/config)
check_match "config has them" 'deque=chase-lev size=1k pad=64 .*queens:6.* seed=7 ' "$config"
check_unload "rmmod"
check "insmod accepts the line in config" insmod "$WS_MODULE" $config
finish
check_equal "and it means the same" "ok $config" "$verdict $(cat $debugfs/config)"
rmmod wsbench

insmod "$WS_MODULE" $endless
check_value "insmod does not wait for the run" status state running
rmmod wsbench

load
check_verdict "wait says that nothing has run" idle
check_value "so does status" status state idle
check_value "total starts at zero" total push 0
check_equal "config, threads, layout and queues are empty" "" \
	"$(cat $debugfs/config $debugfs/threads $debugfs/layout; ls $debugfs/queues)"
capture cat $debugfs/record
check_match "there is no record" 'No data' "$err"
check "autostart=0 makes no thread" no_threads
check_equal "what shows addresses or thread ids is for root" "400 400 400 600 600" \
	"$(stat -c %a $debugfs/record $debugfs/threads $debugfs/layout $sysfs/control \
		$sysfs/graph | xargs)"
check "flock(1) can hold control" flock $sysfs/control true
check_unload "rmmod"
tap_done
