#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# With 1,024 busy workers on two CPUs, a run can still be read, stopped and timed out.
# test-suite: all
# test-timeout: 600
# test-vm: --cpus 2 --strip
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

load workload=fib:60 workers=1024 timeout_ms=3600000
control start
until_true exceeds status tasks 0
read -r began _ < /proc/uptime
check_value "status can be read during the run" status state running
read -r between _ < /proc/uptime
check_equal "so can stats" 1024 "$(grep -c '^[0-9]' $debugfs/stats)"
read -r ended _ < /proc/uptime
diag "uptime before status, before stats and after it: $began $between $ended"
check_equal "the workers give way to other processes" 1024 \
	"$(cat /proc/[0-9]*/stat 2> /dev/null | awk '$2 ~ /^.wsbench\// && $19 == 19' | wc -l)"
check_stop "stop"
check_aborts "the time-out" 'timeout*' timeout_ms=1000
control start
check_unload "rmmod"
tap_done
