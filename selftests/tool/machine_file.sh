#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Machine files: what is accepted, and that a bad one is refused by key.
# shellcheck disable=SC2086
. "$(dirname "$0")/../lib/tool.sh"

builtins=$(basename -s .json userspace/machine/models/*.json)
cd "$tmp" || exit

small="workers=2 workload=fib:8"

for name in $builtins; do
	capture wsbench run --machine "$name" $small --format json
	check_equal "$name is built in" "0 $name" "$status $(echo "$out" | jq -r .model.name)"
done
echo "$out" | jq '.model | .name = "mine"' > whole.json
{
	printf '\357\273\277'
	jq -S '.description = null | .constants[] |= (.value? // .)' whole.json | sed 's/$/\r/'
} > saved.json
check_same "a byte order mark, CRLF and bare numbers change nothing" \
	"$(echo "$out" | jq -c '.runs[0].total')" \
	"$(measure '.runs[0].total' --machine saved.json $small)"

while read -r key edit; do
	jq "$edit" whole.json > bad.json
	exits 2 "bad.json: .*\"$key\"" wsbench run --machine bad.json $small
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

start='{"name": "x", "base": "large", "constants": {"nodes": 1, "fence_ns":'
while IFS='|' read -r text pattern; do
	printf %s "$text" > bad.json
	exits 2 "$pattern" wsbench run --machine bad.json $small
done << END
$start "5"}}|"fence_ns".*without quotes
$start -0.1}}|"fence_ns" is -0.1, but must be a number from
$start NaN}}|line 1, after "fence_ns"
$start {"value": 1e999}}}|after "fence_ns"
$start 1, "nodes": 2}}|duplicate.*"nodes"
{"base": "milan"}|"base" is "milan", but must be one of .*epyc-milan
{"name": "x", "base": "large", "heavy_barrier": "IPI"}|"heavy_barrier" is "IPI", but must be \
"ipi" or "membarrier"
|is empty
[]|is a JSON object
END
exits 2 'Is a directory' wsbench run --machine . $small
exits 2 'at most 1 MiB' wsbench run --machine /dev/zero $small
exits 2 'one of .*epyc-milan' wsbench run --machine milan $small
tap_done
