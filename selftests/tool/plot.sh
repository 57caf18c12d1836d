#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench plot: what each picture is drawn from, and that users' text stays text.
. "$(dirname "$0")/../lib/results.sh"

# gnuplot warns when its script is UTF-8 and its locale is not.
export LC_ALL=C
cd "$tmp" || exit

kinds=$(wsbench plot --help | sed -n 's/^  \([a-z]*\): .*/\1/p')
check_match "the help lists the kinds" 'speedup elapsed latency time steals lines' \
	"$(unfold "$kinds")"

# words SVG: its text, on one line. It is empty unless the file is well-formed XML.
words() {
	/usr/bin/python3 -S -X utf8 -c '
import sys, xml.etree.ElementTree as tree
print(*" ".join(tree.parse(sys.argv[1]).getroot().itertext()).split())' "$1"
}

# drawn RESULT [OPTION...]: the words of its picture, which is left in drawn.svg.
drawn() {
	rm -f drawn.svg
	wsbench plot "$@" -o drawn.svg
	words drawn.svg
}

# data NAME SCRIPT: the lines of its first block of data with that name.
data() {
	sed -n "/^.$1 << END/,/^END/{/^END/q;/<</!p}" "$2"
}

# served: gives each run on standard input what the picture of latency needs.
served() {
	jq '.runs[] += {load: {offered_per_s: 1000}, wait: {samples: 10, p50_ns: 500}}'
}

result 'runs({deque: ("abp", "split"), workers: 1}; around(100)),
	(runs({deque: ("abp", "split")}; around(80))
	| worker(1; {exec_ns: 40e6, search_ns: 20e6, idle_ns: 20e6, hidden_idle_ns: 20e6}))
	| .lines = [{name: "queue 0: top", transfers: 8, false_transfers: 6, wait_ns: 400},
		{name: "settings", transfers: 1, wait_ns: 50}]
' | served > r.json

for kind in $kinds; do
	capture wsbench plot r.json --kind "$kind" -o "$kind.svg"
	check_equal "$kind is drawn without complaint" "0 " "$status $err"
	check_match "and names its variants" 'deque=split' "$(cat "$kind.svg")"
	wsbench plot r.json --kind "$kind" -o "$kind.gp"
done
check_match "a speed-up has its interval" '^2 1.25 1.20773 1.29534$' "$(cat speedup.gp)"
check_match "a worker's bands add up" '^1 50.000 50.000 75.000 87.500( 100.000){3}$' \
	"$(cat time.gp)"
check_equal "a line's bar is false sharing, then true, or else not examined" \
	"300 400 400,0 0 50" "$(data lines lines.gp | head -n 2 | cut -d ' ' -f 2- | paste -sd,)"
check_equal "a row of the matrix is a thief" "0 2,1 0," \
	"$(data steals steals.gp | tr '\n' ,)"
result 'runs({workers: (1, 2, 4)}; around(100)) | .queues[].cpu %= 2' > shared_cpus.json
check_match "the ideal stops at the CPUs that there were" 'ideal on 2 CPUs' \
	"$(drawn shared_cpus.json)"

# Have gnuplot say where it puts the markers, and how far its axis reaches.
result 'runs({work: range(9), workers: (1, 2, 64)}; 100)' > poor.json
wsbench plot poor.json -o poor.gp
{
	echo 'set table "points"'
	cat poor.gp
	echo 'set print "axis"; print GPVAL_Y_MAX'
} | gnuplot > /dev/null 2>&1
check_equal "nine curves have their markers at the workers that ran" "9 1 9 2 9 64" \
	"$(sed '1,/^# Curve 1 /d' points | awk '/^ / { print $1 }' | sort -n | uniq -c | xargs)"
check_match "and poor scaling fills the picture" '^1\.[0-9]+$' "$(cat axis)"
wsbench plot r.json -o default.PNG
check_equal "a PNG is one" PNG "$(head -c 4 default.PNG | tail -c 3)"

check_equal "the bars of elapsed time are grouped by workers, with a colour for each design" \
	"100 96.5 103.5 0x0072b2
100 96.5 103.5 0xd55e00
80 77.2 82.8 0x0072b2
80 77.2 82.8 0xd55e00" "$(data elapsed elapsed.gp | cut -d ' ' -f 2-)"
check_match "and start at zero" '^set xrange \[0:' "$(cat elapsed.gp)"
result 'runs({deque: "abp"}; 250, 260, 270),
	runs({deque: "split"}; 90), (runs({deque: "split"}; 100) | .verdict = "aborted")' > few.json
capture wsbench plot few.json --kind elapsed -o few.svg
check_equal "a bad run gives status 1, and no warning from gnuplot" "1 1" \
	"$status $(echo "$err" | wc -l)"
check_match "few runs have no interval, and a variant with a bad run has no time" \
	'1 of 5 runs failed.* 260 ms \(3 runs, no interval\) deque=split n/a \(aborted\)' \
	"$(words few.svg)"

result 'runs({}; 100) | worker(0; {cpu_ns: 50e6, preemptions: 9})
	| worker(1; {exec_ns: 60e6, search_ns: 20e6, idle_ns: 20e6, cpu_ns: 60e6})' > preempted.json
wsbench plot preempted.json -o preempted.gp
check_equal "preempted time is a band of its own, taken from running and searching" \
	"0 50.000 50.000 50.000 50.000 50.000 50.000 100.000
1 45.000 45.000 45.000 60.000 80.000 80.000 100.000" "$(data time preempted.gp)"
result 'runs({}; 100) | worker(0; {exec_ns: 20e6, block_ns: 80e6, lock_wait_ns: 70e6})
	| .groups = ["lock"]' > locked.json
wsbench plot locked.json -o locked.gp
check_equal "and so is waiting for a lock" "0 20.000 90.000 90.000 90.000 90.000 100.000 100.000" \
	"$(data time locked.gp | head -n 1)"
check_equal "four panels have one legend" "1 1" \
	"$(grep -c 'running tasks' time.svg) $(grep -c preempted time.svg)"

jq '.cut_short = true | .runs[].emulated = true
	| (.runs[] | select(.config.deque == "split")) += {fenced: true, throttled: true}
	| .runs[0] += {paused: true, moved: true}' r.json > caveats.json
all='emulated: .* fenced \(20 of 40 runs\): .* throttled \(20 of 40 runs\): '
all="$all"'.* paused \(1 of 40 runs\): .* moved \(1 of 40 runs\): .* cut short'
for kind in $kinds; do
	text=$(drawn caveats.json --kind "$kind")
	check_match "$kind: every caveat is in the heading" "$all" "$text"
	check_match "$kind: and beside the variant that has it" \
		'deque=split [^[]*\[fenced, throttled\]' "$text"
	check_no_match "$kind: a clean result has none" \
		'emulated|fenced|throttled|paused|moved|cut short' \
		"$(tr '[:upper:]' '[:lower:]' < "$kind.svg")"
done

result 'runs({workers: 1024}; 100)' > large.json
wsbench plot large.json --kind steals -o large.gp
check_equal "a large matrix is binned, and a cell is the mean of its pairs" "64 8.5 24.5" \
	"$(data steals large.gp | awk 'NR == 1 { row = $1 " " $2 } END { print NR, row }')"
for kind in time steals; do
	check_match "$kind: 1,024 workers are binned" 'bins of 16 workers' \
		"$(drawn large.json --kind $kind)"
	check "$kind: and take under 1 MB" test "$(wc -c < drawn.svg)" -lt 1000000
done
result 'runs({work: range(51), workers: (1, 2)}; 100)
	| .lines = [{name: "top", transfers: 1, wait_ns: 50}]' | served > many.json
for kind in $kinds; do
	check_match "$kind: a large sweep is drawn whole" 'work=0 .*work=50 ' \
		"$(drawn many.json --kind "$kind" 2>&1)"
done
check_match "where each matrix has its own scale" 'own scale' "$(drawn many.json --kind steals)"
result 'runs({size: (4, 8, 16), deque: "q\(range(5))", workers: (1, 2)}; 100)' > speedup.json
jq '.runs |= map(select(.config.workers == 2))' speedup.json | served > latency.json
each="q0 q1 q2 q3 q4"
for kind in speedup latency; do
	check_equal "$kind: many curves get panels, each with every design" \
		"4 $each 8 $each 16 $each" \
		"$(drawn $kind.json --kind $kind | grep -oE '=[^ ]+' | sed '/fib/d; s/=//' | xargs)"
	wsbench plot $kind.json --kind $kind -o split.gp
	check_equal "$kind: which keeps its colour" 1 \
		"$(grep 'deque=q4' split.gp | grep -o '#......' | sort -u | wc -l)"
done
result 'runs({deque: ("abp", "split"), workload: ("fib:1", "fib:2")}; 100)' > groups.json
check_match "bars are grouped by workload" 'abp workload=fib:1 [^=]*=split workload=fib:1' \
	"$(drawn groups.json --kind elapsed)"
result 'runs({work: range(1400)}; 100)' > vast.json
exits 2 'pixels: choose fewer variants with --where' \
	wsbench plot vast.json --kind elapsed -o vast.png

# shellcheck disable=SC2016
text='`touch a` "; system("touch b") # '\'' @x x_1^2 <i>&amp; 1+1 "1 #7 \n \101 %s% {~} é1 日本'
jq --arg text "$text" '.machine.cpu = "\u001b1\u009b\u202e\uffff]]>\nsystem(\"touch c\")" |
	(.runs[].config | select(.deque == "abp")).deque = $text |
	.runs[].lines[0].name = $text' r.json > odd.json
for kind in $kinds; do
	drawn odd.json --kind "$kind" > odd.txt
	check "$kind: odd text stays text" grep -F "deque=$text" odd.txt
	check "$kind: what cannot be drawn is spelt out" \
		grep -F '\x1b1\u009b\u202e\uffff]]\x3e\x0asystem' odd.txt
done

# A character that the font lacks would cover the PNG with a box, so it must not reach gnuplot.
jq '.machine.cpu = "日"' r.json > rare.json
jq '.machine.cpu = "\\u65e5"' r.json > spelt.json
wsbench plot rare.json -o rare.png
wsbench plot spelt.json -o spelt.png
check "a PNG spells out a rare character" cmp rare.png spelt.png
jq '.machine.cpu = "x" * 100000' r.json > long.json
check_match "endless text is cut" '( x{100,110}){6}\.\.\. ' "$(drawn long.json)"
check_equal "and runs nothing" ./drawn.svg "$(find . -name '[abc]' -o -name drawn.svg)"

echo old > kept.svg
exits 2 '-L workers=1,2' wsbench plot r.json --where workers=2 --kind speedup -o kept.svg
exits 4 'cannot run gnuplot' env PATH=/nowhere "$(command -v wsbench)" plot r.json -o kept.svg
exits 2 'one of speedup elapsed' wsbench plot r.json --kind pie -o kept.svg
check_equal "none of these harms the old picture" old "$(cat kept.svg*)"
# Only a picture's name is written.
exits 2 '' wsbench plot r.json -o r.json
tap_done
