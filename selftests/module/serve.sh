#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every request is timed, and a run can be ended while it waits for the next or lingers in one.
# test-on: 6.12 debug hosted
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

slowest=workload=serve:3600:rate=1

load
check_refused "respawn needs spawn" 'only spawned tasks respawn' \
	$sysfs/control start workload=serve:10:respawn=1

check_run "a run is ok" workload=serve:200:rate=10000:burst=4:spawn=3:respawn=1 workers=2
check_value "each task ran once" status answer.items 1400
check_value "the offered rate is shown" status load.offered_per_s 10000
for latency in wait finish spawn_wait late; do
	check_value "$latency has a sample for each request" status $latency.samples 200
done
check "200 samples give p99" exceeds status finish.p99_ns 0
check_value "but not p99.9" status finish.p999_ns n/a

for deque in $designs; do
	check_run "$deque serves on a shared CPU" deque=$deque workload=serve:100:spawn=2 \
		workers=2 producers=2 cpus=1
done

# However fast the machine is, one worker needs ten times as long as the schedule.
check_run "an overload is ok" workload=serve:20:rate=10000:linger_us=1000 workers=1
check "but is not sustained" grep -q unsustained $debugfs/status

check_aborts "time-out" '*timeout_ms*' $slowest timeout_ms=100

control start workload=serve:1:spawn=1:linger_us=60000000 timeout_ms=3600000 workers=1
until_true exceeds status elapsed_ns 200000000
check_stop "stop"

control start $slowest timeout_ms=3600000
until_true exceeds status elapsed_ns 200000000
check_unload "rmmod"
tap_done
