#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The views of one run: table, CSV and HotSpot's tables.

. "$(dirname "$0")/../lib/results.sh"
. "$(dirname "$0")/../lib/tables.sh"

saved=$WS_DATA/format-1.json

# show INDEX EDIT [OPTION...]: one saved run, changed by that jq.
show() {
	filter=".runs |= [.[$1] | $2]"
	shift 2
	jq "$filter" "$saved" | wsbench show - "$@"
}

# shellcheck disable=SC2016
figures='.elapsed_ns = 2000000 | .tasks = 1000 | .queues[] |= map_values(numbers |= 0)
	| .queues[0] += {push: 900, pop: 746, pop_slow: 12, steal: 4, steal_call: 30,
		steal_attempt: 9, steal_empty: 3, steal_contended: 2, steal_contended_max: 2,
		overflow_push: 100, overflow_refill: 60, overflow_pop: 10, overflow_max: 70,
		chunk_push: 20, arrays_chunked: 1, array_chunks: 19, exec_ns: 3, idle_ns: 1}
	| .queues[1] += {cpu: 1, push: 100, pop: 244, steal: 6, steal_moved: 40, steal_attempt: 6,
		steal_contended_max: 1, steal_bias_drop: 5, overflow_steal: 30, chunk_steal: 1,
		array_chunks: 1, exec_ns: 4}
	| .total = (reduce (.queues[] | del(.events) | to_entries[]) as $at
		({}; .[$at.key] += $at.value)) + {steal_contended_max: 2}'

out=$(show 0 "$figures")
check_match "the rate" "^tasks +1,000 at 500k " "$out"
check_match "the stolen share and the imbalance" "stolen 5.0%.* imbalance 1.50" "$out"
check_match "a queue's row" "^ +0 +0 +900 +746 +4 +0 +100 +75.0% +0% +25.0%$" "$out"
check_no_match "a group that the run lacks is not shown" \
	'chunk_push|ext_push|packets_|^wait|fenced|emulated' "$out"
check_match "chunks are" "^array_chunks +21 " "$(show 5 .)"
check_match "and packets" "^packets_acquired +[0-9]" "$(show 2 .)"
out=$(show 1 '.wait = {samples: 5, p50_ns: 1500, p99_ns: 25000, max_ns: 1e9} | .overshoot = .wait')
check_match "and producers' pushes" "^ext_push +2,000 " "$out"
check_match "and their wait" "^wait +p50 1.50 us, p99 25.0 us, .*max 1.00 s" "$out"
check_match "and the overshoot" "^overshoot p50 1.50 us" "$out"
check_match "counters=off is n/a, with the reason" "^tasks +n/a \(counters=off\)" "$(show 3 .)"
check_match "a wrong answer is set beside the right one" "value 54 \(expected 55\)" \
	"$(show 3 '.answer.value = 54 | .verdict = "failed"')"
check_match "an emulated time is marked" "^time .*\(emulated\)" "$(show 0 '.emulated = true')"
check_equal "a file cannot drive the terminal" "verdict   aborted: ?[2J?x" \
	"$(show 4 '.reason = "\u001b[2J\nx"' | head -n 1)"

for run in 0 1 2 3 4 5; do
	show $run '(.emulated, .fenced, .throttled, .paused, .moved) = true'
done > "$tmp/tables"
show 0 '(.queues[], .total) += {push: 4e14, pop: 4e14, steal: 4e12, steal_moved: 4e12,
	overflow_push: 4e14}' >> "$tmp/tables"
check_no_match "the table fits 100 columns" '.{101}' "$(cat "$tmp/tables")"

check_equal "HotSpot's tables of 2010" "\
== GC Task Stats (Depth-First), GC   1
thr      qpush       qpop     qpop-s   qattempt     qsteal      opush       omax
--- ---------- ---------- ---------- ---------- ---------- ---------- ----------
  0        860        736         12         30          4        100         70
  1        100        244          0          0          6          0          0
    --------masked-------     arrays      array
thr       push      steal    chunked     chunks
--- ---------- ---------- ---------- ----------
  0         20          0          1         19
  1          0          1          0          1
verify: 960 push + 30 stolen from overflow lists = 980 pop + 10 steal: ok
wsbench: user backend; verdict ok" "$(show 0 "$figures" --format hotspot-2010)"
out=$(show 0 "$figures" --format hotspot)
check_match "today's total" "^tot {9}960 {9}980 +12 +15 +3 +2 +10 +2 +5 +100 +70$" "$out"
check_match "and array table" "^ total {9}20 +1 +1 +20$" "$out"
check_match "verify can fail" "^verify: .*FAILED" \
	"$(show 0 "$figures | .total.pop += 1 | .verdict = \"failed\"" --format hotspot)"
check_match "and is not applied to a stopped run" "^verify: n/a" \
	"$(show 4 '.total.left = 1' --format hotspot)"

for design in $designs "abp overflow=private size=4" "chase-lev overflow=refill size=4" \
	"split size=4"; do
	for workload in wide:20k stream:5k; do
		# shellcheck disable=SC2086
		check_match "verify holds for $workload on $design" "^verify: .*: ok$" \
			"$(wsbench run --backend user workers=3 deque=$design workload=$workload \
				--format hotspot)"
	done
done

jq '.runs[4].reason = "=1+1,\"é\"\n@x" | .runs[0].config["+a"] = " -2"' "$saved" \
	> "$tmp/text.json"
wsbench show "$tmp/text.json" --format csv > "$tmp/runs.csv"
wsbench show "$tmp/text.json" --format csv-queues > "$tmp/queues.csv"
check "pandas reads the CSV, and no text is a formula" /usr/bin/python3 - "$tmp" <<-'END'
	import sys, pandas
	runs = pandas.read_csv(sys.argv[1] + "/runs.csv")
	queues = pandas.read_csv(sys.argv[1] + "/queues.csv")
	assert list(runs.run) == [1, 2, 3, 4, 5, 6] and runs.emulated.dtype == bool
	assert runs.answer_nodes[0] == runs.tasks[0] == runs["pop"][0] + runs.steal[0] == 3443
	assert runs.steal_policy[0] == "one" and runs.cpus[0] == "[0-1]" and runs["size"][1] == 8192
	assert runs.seed[3] == 2**64 - 1 and pandas.isna(runs.push[3])
	assert pandas.isna(runs.event_cycles[0]) and runs["event_task-clock"][0] > 0
	assert runs.reason[4] == "'=1+1,\"\u00e9\"\n@x" and runs["'+a"][0] == "' -2"
	assert list(queues[queues.run == 2].role) == ["worker", "worker", "producer"]
	assert queues[queues.run == 1].push.sum() == 3443
END
check_equal "a cell cannot drive the terminal" "a?b?c" "$(show 4 '.reason = "a\u009bb\u202ec"' \
	--format csv | column reason)"

tap_done
