#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Results that release 0.1.0 saved, from both backends, still open and replay.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
cd "$WS_DATA/release-0.1.0" || exit 1

# What a replay must reproduce. The CPUs depend on the machine, and a stopped run has no answer.
# The release had no pauses and always chunked from the tail, and its collect took no chunk.
outcomes() {
	jq -cS '[.runs[] | .config |= (del(.cpus) | del(.chunking | select(. == "tail")) |
			del(.pause_us | select(. == 0)) |
			if .workload | startswith("collect") then del(.chunk) else . end) |
		{ config, verdict } +
		if .verdict == "ok" then { expected } else {} end] | sort' "$1"
}

# wide:1M ran within memory=4M only because its thief kept up. If the thief is preempted, all the
# tasks wait at once, and they take 8M. 16M holds them, and is still not the default.
with_room() {
	if [ "$1" = kernel-uncounted.json ]; then
		jq '.runs[].config.memory = 16777216' "$1"
	else
		cat "$1"
	fi
}

for file in *.json; do
	name=${file%.json}
	check_equal "$name as json" "$(jq -cS . "$file")" \
		"$(wsbench show "$file" --format json 2> /dev/null | jq -cS .)"

	with_room "$file" > "$tmp/saved.json"
	wsbench replay --backend user "$tmp/saved.json" --format json \
		> "$tmp/replay.json" 2> /dev/null
	check_equal "$name replays" "$(outcomes "$tmp/saved.json")" "$(outcomes "$tmp/replay.json")"
done
tap_done
