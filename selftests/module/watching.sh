#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench top and wsbench trace on the module.

. "$(dirname "$0")/../lib/tool.sh"
. "$(dirname "$0")/../lib/timeline.sh"

control=/sys/module/wsbench/control

exits 4 module wsbench top -n 1

insmod "$WS_MODULE" autostart=0
says "top says when nothing has run" '^0 .*nothing has run' wsbench top -n 1 -d 0.1

echo start workers=2 workload=fib:60 timeout_ms=600000 > $control
capture wsbench top -n 2
check_match "top shows a live rate" '^all +[1-9][0-9.]*[kMG]? ' "$out"
check_equal "a pipe gets each frame, and no escapes" "2 0" \
	"$(echo "$out" | grep -c '^queue') $(echo "$out" | grep -c "$(printf '\033')")"
check "a closed pipe ends it" timeout 60 sh -c 'wsbench top -d 0.1 | head -n 1'
check "it leaves the run alone" grep -q 'state running' /sys/kernel/debug/wsbench/status
echo stop > $control

echo arm workers=256 size=4 workload=fib:5 > $control
capture wsbench top -n 1 -d 0.1
check_equal "a pipe gets all of 256 queues" 256 "$(echo "$out" | grep -c '^[0-9]')"
echo stop > $control

check_timelines kernel

tap_done
