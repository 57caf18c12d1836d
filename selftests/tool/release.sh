#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Results that release 0.1.0 saved, from both backends, still open, export and replay.
#
# Beside each NAME.json, NAME.txt has what that release's `wsbench show --format FORMAT` printed,
# under a line "==> FORMAT: exit status N". Never make those files again with a later build.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
cd "$WS_DATA/release-0.1.0" || exit 1

# Takes out the only words that may differ from the release's: the caveat about emulation, the
# warning of a round that is too short, and the description of one counter.
without_caveats() {
	sed -E '/^wsbench: .* on an emulated CPU; verdict aborted/ { N; s/\n +/ / }
		/The CPU was emulated: |emulated: the counters hold/d
		/ is too short for 2 workers: it|^  mostly times their start and end/d
		s/ on an emulated CPU(: no time here reflects real hardware)?//
		s/ from an emulated CPU| \(emulated( CPU)?\)//
		s/^(packets_released +[0-9,]+) .*/\1/'
}

# The release hid a change that had too few runs for a test, and said nothing of scaling.
# The two cells that now show that change are wider, so spaces do not count in their table.
without_untested() {
	sed -Ez 's/\n\n(- )?Scaling[^\n]*//' |
		sed -E '/ change .* stolen /,/^$/ {
			s/(\\?~[ |]+0\.333|[-+][0-9.]+%\?[ |]+untested)/untested/
			s/ +/ /g
		}
		s/, (\\?~ cannot tell .*|\? untested\.)$//
		s/a change needs 4/a test needs 4/'
}

# without_new_columns OLD: a CSV line may have gained columns, but only at its end.
without_new_columns() {
	awk -v file="$1" '(getline old < file) > 0 && index($0, old ",") == 1 { $0 = old } 1'
}

# check_export NAME FORMAT
check_export() {
	sed -n "/^==> $2:/,/^==> /p" "$1.txt" | sed '2,${/^==> /d}' |
		without_caveats | without_untested > "$tmp/expected"
	wsbench show "$1.json" --format "$2" > "$tmp/output" 2> /dev/null
	echo "==> $2: exit status $?" | cat - "$tmp/output" | without_caveats |
		without_untested | case $2 in
		csv*) without_new_columns "$tmp/expected" ;;
		*) cat ;;
		esac > "$tmp/actual"
	check "$1 as $2" diff "$tmp/expected" "$tmp/actual"
}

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
	for format in table csv csv-queues markdown gobench hotspot hotspot-2010 steals; do
		check_export "$name" $format
	done
	check_equal "$name as json" "$(jq -cS . "$file")" \
		"$(wsbench show "$file" --format json 2> /dev/null | jq -cS .)"

	with_room "$file" > "$tmp/saved.json"
	wsbench replay --backend user "$tmp/saved.json" --format json \
		> "$tmp/replay.json" 2> /dev/null
	check_equal "$name replays" "$(outcomes "$tmp/saved.json")" "$(outcomes "$tmp/replay.json")"
done
tap_done
