#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Results that a release saved from the module replay in the module, as they were configured.
# One of them counts events, which makes the kernel patch its own text.
# test-vm: --cpus 4 --single-thread --strip

. "$(dirname "$0")/../lib/module.sh"
. "$(dirname "$0")/../lib/replayed.sh"

load
for file in "$WS_DATA"/releases/*/kernel-*.json; do
	wsbench replay "$file" --format json > "$tmp/replay.json" 2> /dev/null
	check_equal "${file##*/}" '[] ["kernel"]' "$(not_replayed "$file" "$tmp/replay.json") $(
		jq -c '[.runs[].backend] | unique' "$tmp/replay.json")"
done
check_unload "nothing is left"
tap_done
