#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Reading result files. data/format-1.json is permanent: never write it again.

. "$(dirname "$0")/../lib/tool.sh"

saved=$WS_DATA/format-1.json

# Every view of standard input, and one run in full.
views() {
	cat > "$tmp/input"
	for format in table csv csv-queues hotspot; do
		wsbench show "$tmp/input" --format $format 2>&1
	done
	wsbench show "$tmp/input" --where deque=abp 2>&1
}

# same NAME COMMAND...: the file, saved again by that command, shows the same.
same() {
	name=$1
	shift
	"$@" < "$saved" | views > "$tmp/found"
	grep -q ^answer "$tmp/found" || : > "$tmp/found"
	check_same "$name" "$(cat "$tmp/expected")" "$(cat "$tmp/found")"
}

windows() {
	printf '\357\273\277'
	jq --tab . | sed 's/$/\r/'
}

# refused NAME PATTERN COMMAND...: what the command makes of the file is refused.
refused() {
	name=$1 pattern=$2
	shift 2
	"$@" < "$saved" > "$tmp/bad"
	capture wsbench show "$tmp/bad"
	check_match "refused: $name" "^2 wsbench: $tmp/bad: $pattern" "$status$out $err"
}

where() {
	wsbench show "${2:-$saved}" --where "$1" --format json | jq -c '[.runs[].config.workload]'
}

views < "$saved" > "$tmp/expected"
check_match "format 1 has its answers" "^answer +nodes 3,443, depth [0-9]+, leaves" \
	"$(cat "$tmp/expected")"
check_equal "and is passed on whole" "$(jq -S . "$saved")" \
	"$(wsbench show "$saved" --format json | jq -S .)"
says "its aborted run is status 1" '^1 ' wsbench show "$saved"

same "saved by jq, with sorted keys" jq -S .
same "saved on Windows" windows
same "with 1.0 for 1" sed 's/\("push": [0-9][0-9]*\)/\1.0/g; s/"size": 8192/"size": 8.192e3/g'
check_match "a 64-bit seed survives jq" "seed=18446744073709551615" \
	"$(jq . "$saved" | wsbench show - --where counters=off)"

jq '.later = [1] | .machine.later = 2 | .runs[0] |= (.later = {"a": "}\"]"} | .queues[1].later = 3
	| .total.later = 4 | .config.later = "yes" | .groups += ["later"])' "$saved" > "$tmp/later"
check_equal "unknown keys survive" "$(jq -S . "$tmp/later")" \
	"$(wsbench show "$tmp/later" --format json | jq -S .)"
check_equal "and an unknown parameter can be chosen by" '["uts:T6"]' \
	"$(where later=yes "$tmp/later")"

jq '.runs |= [.[0] | .config += {deque: "gone", size: 1099511627776, workload: "old:1"}
	| .queues = [range(1500) as $i | .queues[0] | {cpu, push}] | del(.steal_matrix)]' \
	"$saved" > "$tmp/limits"
capture wsbench show "$tmp/limits" --where size=1024G
check_match "today's limits do not apply to a saved run" "deque=gone size=1024G" "$out"
check_match "nor to its queues, and what is missing is n/a" "^ 1499 +[0-9]+ +[0-9,]+ +n/a" "$out"

check_equal "--where takes any spelling" '["stream:2000"]' "$(where workload=STREAM:02000)"
check_equal "and the verdict" '["fib:50"]' "$(where verdict=aborted)"
exits 2 "no run matches; they have abp, split, packets" wsbench show "$saved" --where deque=lanes

refused "empty" "the file is empty" true
refused "truncated" "truncated: the JSON breaks off in line 3" head -n 2
refused "another kind of file" "not a wsbench result" echo "a,b"
refused "another program's JSON" "not a wsbench result" echo '{"runs": [{"mean": 1}]}'
refused "UTF-16" "not a wsbench result.*UTF-8" iconv -t UTF-16
refused "newer" "format 2 is newer" jq -S '.format = 2 | .runs[0] = 5'
refused "two results" "more follows" jq '., .'
refused "no runs" "it holds no finished run" jq '.runs = []'
refused "a stray comma" "not valid JSON: line 8" sed '7s/$/,/'
refused "a lost quote" "not valid JSON: line 3" sed '3s/"verdict"/"verdict/'
refused "a repeated key" "not valid JSON: line 2: duplicate" sed '2s/^{/{"tasks": 1, /'
refused "a negative count" 'run 2: "pop" in "queues" must be' jq '.runs[1].queues[0].pop = -1'
refused "a fraction" 'run 1: "elapsed_ns" must be' jq '.runs[0].elapsed_ns = 1.5'
refused "no time" 'run 1: "elapsed_ns" must be' jq 'del(.runs[0].elapsed_ns)'
refused "an unknown verdict" 'run 1: "verdict" must be' jq '.runs[0].verdict = "fine"'
refused "a ragged matrix" 'run 1: "steal_matrix" must be' jq '.runs[0].steal_matrix[1] = [0]'
for key in machine.cpus machine.emulated machine.cpu_quota cut_short experiment experiment.runs \
	experiment.sweep experiment.planned_runs 'runs[0].config.cpus' 'runs[0].config.workers' \
	'runs[0].variant' 'runs[0].disturbed' 'runs[0].paused' 'runs[0].unknown' \
	'runs[0].timeline'; do
	refused "a word for $key" "(run 1: )?\"${key##*.}\" .*must be" jq ".$key = \"two\""
done
refused "a number for a word" 'run 1: "deque" in "config"' jq '.runs[0].config.deque = 2'
refused "a wrong answer" 'run 1: "verdict" is ok, but "nodes" is 7' jq '.runs[0].answer.nodes = 7'
refused "ok while running" 'run 1: "verdict" is ok, but "state"' jq '.runs[0].state = "running"'
refused "a lost task" 'run 1: .* 3444 tasks queued and 3443 run' jq '.runs[0].total.push += 1'
refused "other tasks" 'run 1: "tasks" is 5' jq '.runs[0].tasks = 5'
refused "other rows" 'run 1: .* 3444 in "queues"' jq '.runs[0].queues[0].pop += 1'
refused "other workers" 'run 1: "workers" in "config" is 3' jq '.runs[0].config.workers = 3'
refused "bad syntax in a row" "not valid JSON: line 2" sed '2s/"tid": /"tid": 1 /'
refused "a NUL within" ".* line 3 has a NUL byte" sed '3s/^/\x00/'
check_no_match "JSON output is ASCII" '[?]' "$(jq '.a = "\u009b" | .runs[0] |= (.a = "\u202e" |
	.queues[0].a = "\u009b")' "$saved" | wsbench show - --format json | tr -c '\n -~' '?')"
jq '.runs[0].queues[0].a = "\u00e9  \ud83d\ude00\n"' "$saved" | windows > "$tmp/spread"
wsbench show "$tmp/spread" --format json > "$tmp/joined"
check_equal "and has a line for each run, whose text is unchanged" "8 $(jq -cS . "$tmp/spread")" \
	"$(wc -l < "$tmp/joined") $(jq -cS . "$tmp/joined")"

# endless NAME START LINE: START, and then LINE for ever.
endless() {
	check_match "refused: endless $1" "past 256 MiB" \
		"$({ printf %s "$2" && yes "$3"; } 2> /dev/null | wsbench show /dev/stdin 2>&1)"
}

endless spaces "" " "
endless string '{"format": "' a
endless runs "$(head -n 1 "$saved")" "$(sed -n 2p "$saved")"
exits 2 "not a wsbench result" wsbench show /dev/zero

jq -c '(.runs = [] | .partial = true), .runs[]' "$saved" > "$tmp/partial"
check_equal "a partial file is the same result, cut short" "$(jq -S '.cut_short = true' "$saved")" \
	"$(wsbench show "$tmp/partial" --format json | jq -S .)"
head -c -100 "$tmp/partial" > "$tmp/cut"
capture wsbench show "$tmp/cut" --format json
check_equal "a cut one has its finished runs" 5 "$(echo "$out" | jq '.runs | length')"
check_match "and says what it lacks" "run 6 was cut short" "$err"

jq '.runs |= [range(200) as $i | .[0] | .elapsed_ns = $i]' "$saved" > "$tmp/many"
check_equal "many runs keep their order" true \
	"$(wsbench show "$tmp/many" --format json | jq '[.runs[].elapsed_ns] == [range(200)]')"

tap_done
