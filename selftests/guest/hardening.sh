#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# An unprivileged user, enforced signatures and lockdown. The last two cannot be undone.
# test-order: last
# test-on: 6.12 6.1 5.10 latest arm64

. "$(dirname "$0")/../lib/module.sh"

as_nobody() {
	capture /usr/bin/setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

load workload=fib:15
run
# Some administrators open debugfs to all.
chmod 755 /sys/kernel/debug
for file in $sysfs/control $sysfs/graph $sysfs/parameters/workers $sysfs/parameters/fail_nth; do
	as_nobody sh -c "echo start > $file"
	check_match "a user cannot write ${file##*/}" 'Permission denied' "$err"
done
for file in $sysfs/control $sysfs/graph $debugfs/record $debugfs/threads $debugfs/layout; do
	as_nobody cat "$file"
	check_match "a user cannot read ${file##*/}" 'Permission denied' "$err"
done
as_nobody sh -c "cat $debugfs/* $debugfs/queues/*/stats $sysfs/parameters/*"
check_match "a user can read the counters" '^tasks 1973$' "$out"
check_equal "and sees no kernel address, in hex or decimal" "" \
	"$(echo "$out" | grep -E 'ffff[0-9a-f]{12}|1844[0-9]{16}')"
as_nobody wsbench run --backend kernel
check_match "the tool tells a user why not" '^4 .*root' "$status $err"
check_value "the user started nothing" status run 1

check "lockdown is raised" put /sys/kernel/security/lockdown integrity
check "parameters can be set under it" put $sysfs/parameters/workers 2
check_run "a run starts under it"
for file in stats queues/1/stats total status wait config threads layout record; do
	check "$file can be read under it" cat $debugfs/$file
done
check "the tool works under it" wsbench run --backend kernel workload=fib:10
check_recovery "lockdown"

capture insmod "$WS_MODULE"
check_match "lockdown refuses an unsigned module" 'not permitted|rejected' "$err"
exits 4 lockdown wsbench run --backend kernel workload=fib:10
check "signatures are enforced" put /sys/module/module/parameters/sig_enforce 1
capture insmod "$WS_MODULE"
check_match "which refuses it too" 'Key was rejected' "$err"
exits 4 'signature refused.*mokutil' wsbench run --backend kernel workload=fib:10
tap_done
