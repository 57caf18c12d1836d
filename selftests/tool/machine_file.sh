#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Machine files: what is accepted, and that a bad one is refused by key.
. "$(dirname "$0")/../lib/tap.sh"

builtins=$(basename -s .json userspace/machine/models/*.json)
cd "$tmp" || exit

# simulate MACHINE
simulate() {
	capture wsbench run --machine "$1" workers=2 workload=fib:8 --format json
}

for name in $builtins; do
	simulate "$name"
	check_equal "$name is built in" "0 $name" "$status $(echo "$out" | jq -r .model.name)"
done
echo "$out" | jq '.model | .name = "mine"' > whole.json
runs=$(echo "$out" | jq -c '.runs[0].total')
{
	printf '\357\273\277'
	jq -S '.description = null | .constants[] |= (.value? // .)' whole.json | sed 's/$/\r/'
} > saved.json
simulate saved.json
check_same "a byte order mark, CRLF and bare numbers change nothing" "$runs" \
	"$(echo "$out" | jq -c '.runs[0].total')"

while read -r key edit; do
	jq "$edit" whole.json > bad.json
	simulate bad.json
	check_match "$edit is refused" "^2 .*bad.json: .*\"$key\"" "$status $err"
done << 'END'
machine_format .machine_format = 2
name del(.name)
name .name = "x" * 41
base .base = "whole.json"
heavy_barrier .heavy_barrier = 1
constants .constants = []
remarks .remarks = 1
fence .constants.fence = 1
fence_ns .fence_ns = 1
fence_ns del(.constants.fence_ns)
fence_ns .constants.fence_ns = -1
fence_ns .constants.fence_ns = null
fence_ns .constants.fence_ns = {value: 1e30}
fence_ns .constants.fence_ns = {value: 1, source: 2}
nodes .constants.nodes = 0
nodes .constants.nodes = 1.5
cores_per_node .constants += {nodes: 64, cores_per_node: 1024}
END

# refuses NAME PATTERN TEXT
refuses() {
	printf %s "$3" > bad.json
	simulate bad.json
	check_match "$1 is refused" "^2 .*$2" "$status $err"
}

start='{"name": "x", "base": "large", "constants": {"nodes": 1, "fence_ns":'
refuses "a number in quotes" '"fence_ns".*without quotes' "$start \"5\"}}"
refuses "a number out of range" '"fence_ns" is -0.1, but must be a number from' "$start -0.1}}"
refuses "an unknown base" '"base" is "milan", but must be one of .*epyc-milan' '{"base": "milan"}'
refuses "an unknown barrier" '"heavy_barrier" is "IPI", but must be "ipi" or "membarrier"' \
	'{"name": "x", "base": "large", "heavy_barrier": "IPI"}'
refuses NaN 'line 1, after "fence_ns"' "$start NaN}}"
refuses "a number beyond a double" 'after "fence_ns"' "$start {\"value\": 1e999}}}"
refuses "a repeated key" 'duplicate.*"nodes"' "$start 1, \"nodes\": 2}}"
refuses "an empty file" 'is empty' ''
refuses "an array" 'is a JSON object' '[]'
simulate .
check_match "a folder is refused" '^2 .*Is a directory' "$status $err"
simulate /dev/zero
check_match "and input with no end" '^2 .*at most 1 MiB' "$status $err"
simulate milan
check_match "an unknown name gets the list" '^2 .*one of .*epyc-milan' "$status $err"
tap_done
