#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Sweeps, replays and comparisons in which the module and user threads take turns.
# test-on: 6.12 debug hosted host
# shellcheck disable=SC2016

. "$(dirname "$0")/../lib/module.sh"

# sweep FILTER ARGUMENT...
sweep() {
	filter=$1
	shift
	measure ".runs | $filter" -L backend=kernel,user "$@"
}

check_equal "each pass has a run on each" '[["kernel","user"]]' \
	"$(sweep '[range(0; length; 2) as $i | [.[$i, $i + 1].backend] | sort] | unique' \
		workload=fib:12 -r 6 -o "$tmp/saved")"
check_equal "with the same parameters and answer" '[[144,"ok"]] 1' \
	"$(jq -jc '.runs | (map([.answer.value, .verdict]) | unique), " ",
		(map(.config) | unique | length)' "$tmp/saved")"
check "the module is unloaded afterwards" test ! -e $sysfs
check_equal "a replay keeps each variant's backend" '["kernel","user"]' \
	"$(wsbench replay "$tmp/saved" -r 1 --format json | jq -c '[.runs[].backend] | sort')"
check_equal "unless it is given one" '["user"]' \
	"$(wsbench replay "$tmp/saved" -r 1 --backend user --format json |
		jq -c '[.runs[].backend]')"

check_equal "both mark a graph that comes from a pipe" '[3,3]' \
	"$(printf '1 2\n2 3\n' | sweep 'map(.answer.reachable)' --graph - -r 1)"
check_equal "under taskset, both get the same CPUs" '[["1",1]]' \
	"$(taskset -c 1 wsbench run -L backend=kernel,user workload=fib:5 -r 1 --format json |
		jq -c '.runs | map([.config.cpus, .queues[0].cpu]) | unique')"
check_equal "only the module runs a workqueue" '["kernel split","kernel workqueue","user split"]' \
	"$(sweep 'map("\(.backend) \(.config.deque)") | sort' -L deque=split,workqueue \
		workload=fib:5 -r 1)"
check_match "and the tool says so" 'skipping backend=user deque=workqueue: .*only the module' \
	"$(cat "$tmp/err")"

capture wsbench run -L backend=kernel,user -L workers=1,2 workload=fib:12 -r 2
check_equal "by default they are compared on the same workers" "kernel kernel" \
	"$(echo "$out" | awk '/ base/ { print $1 }' | xargs)"
capture wsbench run -L backend=kernel,user --baseline backend=user workload=fib:12 -r 2
check_match "either can be the baseline" '^user .* base' "$out"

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
