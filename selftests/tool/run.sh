#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench run on user threads: usage, exit statuses, Ctrl-C and saving.

. "$(dirname "$0")/../lib/tool.sh"

run() {
	wsbench run --backend user workload=fib:12 workers=2 "$@"
}

capture run
check_equal "a run is ok, and says nothing on standard error" 0 "$status$err"
check_match "the table leads with the verdict" "^verdict +ok$" "$(echo "$out" | head -n 1)"
check_match "and has the answer" "^answer +value 144 \(as expected\)" "$out"
check_match "and the backend" "^backend +user" "$out"
check_match "and the total of the queues" "^total +465 " "$out"
check_match "--version" "^wsbench [0-9]+\.[0-9]+" "$(wsbench --version)"

exits 2 "size=1000: must be a power of two" run size=1000
exits 2 "sise" run sise=4
exits 2 "size: a parameter is written NAME=VALUE" run size
exits 2 "steal=half: deque=abp" run deque=abp steal=half
exits 2 "--backend gpu: must be kernel, user or sim" run --backend gpu
exits 2 "--format xml: must be one of table, json" run --format xml
exits 2 "--colour: no such option" run --colour
exits 2 "-x: no such option" run -x
exits 2 "-o: must be followed by FILE" run -o
exits 2 "--runs 0: must be a whole number from 1" run -r 0
exits 2 "cannot save there" run -o "$tmp/missing/result.json"
exits 2 "is a folder" run -o "$tmp"
exits 2 "no such command" wsbench walk
exits 2 "try 'wsbench run size=4'" wsbench size=4
exits 2 "b: one argument too many" wsbench plot a b

says "a time-out is status 1" "^1 verdict aborted: timeout" run workload=fib:60 timeout_ms=20
run > /dev/full 2> "$tmp/err"
check_match "a full standard output is an error" "^4 .*cannot write" "$? $(cat "$tmp/err")"

first=$(sed -n 's/^Cpus_allowed_list:\t\([0-9]*\).*/\1/p' /proc/self/status)
check_equal "the default CPUs are the allowed ones" "[\"$first\",1]" "$(taskset -c "$first" \
	wsbench run --backend user workload=fib:5 --format json |
	jq -c '.runs[0].config | [.cpus, .workers]')"

# in_background FILE: a run that saves there, and lasts until it is stopped.
in_background() {
	wsbench run --backend user workload=fib:12 workers=1 duration_ms=100000 -o "$1" \
		> "$tmp/out" 2>&1 &
	pid=$!
	until_true sh -c "grep -qs wsbench/0 /proc/$pid/task/*/comm"
}

for signal in INT TERM; do
	in_background "$tmp/$signal.json"
	kill -$signal $pid
	wait $pid
	check_match "SIG$signal prints what the run has" "^1 verdict +aborted: interrupted" \
		"$? $(cat "$tmp/out")"
	check_equal "and saves it as cut short" "aborted true" \
		"$(jq -r '"\(.runs[0].verdict) \(.cut_short)"' "$tmp/$signal.json")"
done

mkdir "$tmp/saved"
file=$tmp/saved/result.json
run -o "$file" > "$tmp/live"
check_same "a saved run shows as it did live" "$(cat "$tmp/live")" "$(wsbench show "$file")"
check_equal "and nothing else is left" result.json "$(ls "$tmp/saved")"

cp "$file" "$tmp/old"
in_background "$file"
exits 2 "another wsbench is writing it" run -o "$file"
kill -KILL $pid
wait $pid 2> /dev/null
check "a killed run leaves the old file whole" cmp "$file" "$tmp/old"

limited() (
	ulimit -f 40
	run -L size=4,8 -r 50 -o "$file" > /dev/null
)
capture limited
check "an earlier partial file is kept" test -s "$file.partial.old"
check_match "no space to save is status 4" "^4 .*partial keeps [1-9]" \
	"$status $(echo "$err" | tail -n 1)"
check "and the old file is whole" cmp "$file" "$tmp/old"
kept=$(echo "$err" | sed -n 's/.*keeps \([0-9]*\).*/\1/p')
check_same "and the partial file has those runs" "$kept" \
	"$(wsbench show "$file.partial" --format json 2> /dev/null | jq '.runs | length')"
check_match "of each variant" 'runs of 2 variants, all ok' "$(wsbench show "$file.partial")"

ln -s result.json "$tmp/saved/link.json"
chmod 600 "$file"
run seed=9 -o "$tmp/saved/link.json" > /dev/null
check_equal "a link stays a link, and a private file private" "9 600" \
	"$(jq '.runs[0].config.seed' "$file") $(stat -c %a "$file")"

capture wsbench doctor
check_match "doctor reports on the module" "^0 module +[a-z]" \
	"$status $(echo "$out" | grep ^module)"
check_match "and on noise" "^noise +[a-zA-Z]" "$out"

tap_done
