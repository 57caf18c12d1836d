#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Results that release 0.1.0 saved from the module replay in the module, as they were configured.
# One of them counts events, which makes the kernel patch its own text.
# test-vm: --cpus 4 --single-thread --strip

# shellcheck source=selftests/lib/module.sh
. "$(dirname "$0")/../lib/module.sh"

# The release had no pauses and always chunked from the tail, and its collect took no chunk.
outcomes='[.runs[] | .config |= (del(.cpus) | del(.chunking | select(. == "tail")) |
		del(.pause_us | select(. == 0)) |
		if .workload | startswith("collect") then del(.chunk) else . end) |
	{ backend, config, verdict, expected }] | sort'

load
for file in "$WS_DATA"/release-0.1.0/kernel-*.json; do
	check_equal "${file##*/}" "$(jq -cS "$outcomes" "$file")" \
		"$(wsbench replay "$file" --format json 2> /dev/null | jq -cS "$outcomes")"
done
check_unload "nothing is left"
tap_done
