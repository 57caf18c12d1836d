#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# test-on: 6.12 debug hosted
# A sweep, its replay and their comparison, on the module's kthreads.
. "$(dirname "$0")/../lib/module.sh"

load
capture wsbench run workload=fib:10 -L deque=abp,split -L steal=one,half -r 2 -o "$tmp/a.json"
check_match "a sweep uses the loaded module" '^0 6 runs of 3 variants, all ok, on the kernel' \
	"$status $out"
check_match "and skips what a design cannot do" 'skipping deque=abp steal=half' "$err"
check_value "each variant was warmed up once" status run 9

capture wsbench replay "$tmp/a.json" --backend user -o "$tmp/b.json"
check_match "it replays on user threads" '^0 6 runs of 3 variants, all ok, on the user' \
	"$status $out"
capture wsbench compare "$tmp/a.json" "$tmp/b.json"
check_equal "every variant finds its partner" "0 3" "$status $(echo "$out" | grep -c '2+!*2$')"
check_match "with a warning" 'backends differ' "$err"
tap_done
