#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every design with 1, 2, 3 and 8 workers, checked through the queues' files.

. "$(dirname "$0")/../lib/module.sh"

# Prints what is wrong with the counters of a run of $1 workers.
audit() {
	awk -v workers="$1" '
		FILENAME ~ /status$/ { status[$1] = $2; next }
		FNR == 1 { queues++ }
		{ sum[$1] += $2 }
		END {
			if (queues != workers)
				print queues, "queues"
			if (!sum["push"] || sum["push"] != sum["pop"] + sum["steal"])
				print "push is not pop + steal"
			if (sum["push"] != status["tasks"])
				print "the queues do not add up to the run"
			if (sum["steal_attempt"] != sum["steal"] + sum["steal_empty"] + \
						    sum["steal_contended"])
				print "the attempts do not add up"
			if (status["answer.value"] != 6765)
				print "fib(20) is not", status["answer.value"]
		}' $debugfs/status $debugfs/queues/*/stats
}

load timeout_ms=600000
for deque in $designs; do
	for workers in 8 1 3 2; do
		run deque="$deque" workers=$workers workload=fib:20
		check_equal "$deque with $workers workers" ok "$verdict$(audit $workers)"
	done
done

# Only the first task pushes others, but a thief may take it before worker 0 does.
for overflow in shared refill private; do
	run size=4 overflow=$overflow workload=wide:20k workers=3
	check_equal "overflow=$overflow spills from one queue" "ok 1" \
		"$verdict $(cat $debugfs/queues/*/stats | grep -cE '^overflow_push +[1-9]')"
done
check_run "terminate=spin, with more workers than CPUs" terminate=spin workers=16 workload=fib:20
# On a busy host, an emulated worker may get through only one task in each slice.
check_run "slices" slice_us=200 workload=fib:15 rounds=2
check_run "rescues, which interrupt the owner's CPU" deque=split rescue_us=1 workload=fib:20 \
	rounds=20
check_unload "rmmod"
tap_done
