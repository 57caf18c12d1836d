#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench compare: pairing by configuration, warnings, and the gate.
. "$(dirname "$0")/../lib/tap.sh"
. "$(dirname "$0")/../lib/results.sh"
cd "$tmp" || exit

result 'runs({}; around(100)), runs({deque: "split"}; around(80))' > old.json

# compare RUNS [OPTION...]: against old.json.
compare() {
	result "$1" > new.json
	shift
	capture wsbench compare old.json new.json --format markdown "$@"
}

mixed='runs({deque: "split"}; around(88)), runs({}; around(50))'
compare "$mixed"
check_equal "without a gate, a loss is no error" "0 " "$status $err"
check_cells "a loss" "80.0 ms +-4%, 88.0 ms +-4%, +10.0%, <0.001, 10+10, SLOWER" split \
	old new change p n "new is"
check_cells "a win" "100 ms +-4%, 50.0 ms +-4%, -50.0%, <0.001, 10+10, faster" abp \
	old new change p n "new is"
check_same "plain text has the same cells" "$(echo "$out" | grep '^| split' | tr -d '|\134' | xargs)" \
	"$(wsbench compare old.json new.json | grep ^split | xargs)"

compare "$mixed" --fail-if-slower 9.5%
check_equal "the gate closes past its limit" 3 "$status"
check_match "and names the variant" 'deque=split: \+10.0%' "$err"
compare "$mixed" --fail-if-slower 11
check_equal "and not within it" 0 "$status"
compare "$mixed" --fail-if-slower 0 --where deque=abp
check_equal "nor on what --where leaves out" 0 "$status"
compare 'runs({}; around(101))' --fail-if-slower 0 --where deque=abp
check_equal "nor on noise" 0 "$status"
compare 'runs({deque: ("abp", "split", "lanes")}; around(80))' --fail-if-slower 0
check_equal "nor on a variant that only the new has" 0 "$status"
compare 'runs({}; around(101))' --fail-if-slower 3
check_match "a variant that the new lacks does not pass" '^2 .*new.json lacks 1 variant of old' \
	"$status $(unfold "$err")"
compare 'runs({}; around(200))' --fail-if-slower 3
check_equal "though a loss is still a loss" 3 "$status"
jq '.cut_short = true' old.json > cut.json
for files in "old.json cut.json" "cut.json old.json" "cut.json --baseline deque=abp"; do
	# shellcheck disable=SC2086
	capture wsbench compare $files --fail-if-slower 3
	check_match "nor does $files" '^2 .*cut.json was cut short' "$status $(unfold "$err")"
done
capture wsbench compare old.json cut.json
check_equal "without a gate, that is only told" 0 "$status"
compare 'runs({}; around(101))'
check_match "so are missing variants" "^0 .*The new lacks 1 of the old's 2" \
	"$status $(unfold "$out")"
check_match "a variant without a partner is named" 'only the old file has it: deque=split' "$err"
compare 'runs({}; 500)' --fail-if-slower 3 --where deque=abp
check_equal "too few runs do not pass the gate" 2 "$status"
check_cells "though their change is shown" "+400.0%?, untested, 10+1" "" change p n
compare 'runs({}; around(0))' --fail-if-slower 3 --where deque=abp
check_equal "nor do times of 0, which are no times" "2 n/a, n/a, 10+0/10" \
	"$status $(echo "$out" | cells "" new change n)"
compare 'runs({}; 0, around(100))' --fail-if-slower 3 --where deque=abp
check_equal "nor does one among others" 2 "$status"
compare 'runs({}; around(1)) | .verdict = "failed"' --fail-if-slower 3
check_equal "nor do fast, failed runs" 1 "$status"
check_cells "which have no time" "100 ms +-4%, failed, n/a" "" old new change

# gate OLD NEW [OPTION...]: the status of a gate at 3% between files of those runs.
gate() {
	result "$1" > before.json
	result "$2" > after.json
	shift 2
	capture wsbench compare before.json after.json --fail-if-slower 3 "$@"
}

four='runs({work: range(6)}; 100, 100.1, 100.2, 100.3)'
gate "$four" "$four | .elapsed_ns *= 2"
check_match "six rows need more runs than one" '^2 .* 6 rows, each side needs 5' \
	"$status $(unfold "$err")"
gate "$four" "$four | .elapsed_ns *= 2" --where work=0
check_equal "for which four are enough" 3 "$status"
gate 'runs({}; around(100))' 'runs({}; around(106))'
check_match "a change within the scatter may be drift" '^0 .*\+6.0% .*drift' \
	"$status $(unfold "$err")"
gate 'runs({}; around(100)) | .simulated = true' 'runs({}; around(106)) | .simulated = true'
check_equal "but a simulation does not drift" 3 "$status"
result 'runs({}; around(100)), runs({deque: "split"}; around(106))' > both.json
capture wsbench compare both.json --baseline deque=abp --fail-if-slower 3
check_equal "nor do the variants of one sweep" 3 "$status"
gate 'runs({}; around(100))' 'runs({}; around(200))' --metric throughput
check_match "a fall fails a metric that should be high" '^3 .*throughput -50.0%' "$status $err"
gate 'runs({}; around(200))' 'runs({}; around(100))' --metric throughput
check_equal "and a rise does not" 0 "$status"
busy='.queues[] += {preemptions: 9, cpu_ns: (.elapsed_ns / 2 | floor)}'
gate 'runs({}; around(100))' "runs({}; around(200)) | $busy"
check_match "time that the host took is no slowdown" '^0 .* slowdown of 32% could pass' \
	"$status $(unfold "$err")"
gate "runs({}; around(200)) | $busy" 'runs({}; around(150))'
check_match "nor does it hide one" '^3 .*\+50.0% is slower' "$status $(unfold "$err")"

sticky='runs({victim: "sticky", terminate: "master"}; around(100))'
chain='runs({victim: "local", terminate: "chain"}; around(200))'
gate "$sticky" "$chain"
check_match "the gate pairs no different policies, although each was once the default" \
	'^2 .*--ignore victim --ignore terminate' "$status $(unfold "$err")"
gate "$sticky" "$chain" --ignore victim --ignore terminate
check_equal "unless it is told to" 3 "$status"
for percent in "" -1 nan 3x % 3%%; do
	compare "$mixed" --fail-if-slower "$percent"
	check_equal "--fail-if-slower '$percent' is refused" 2 "$status"
done

compare 'runs({workload: "fib:30"}; around(200))'
check_equal "other work is nothing to compare" "2 " "$status $out"
check_match "the difference is named" 'workload=fib:20 .* workload=fib:30.*--ignore workload' "$err"
compare 'runs({workload: "fib:30"}; around(200))' --ignore workload
check_cells "--ignore pairs them" +100.0% "" change
check_match "and says so" 'old has workload=fib:20 where the new has workload=fib:30' "$out"

result 'runs({cpus: "4-5"}; around(50)) | .backend = "kernel" | .emulated = true' |
	jq '.machine.cpu = "Other CPU"' > other.json
result 'runs({cpus: "0-1"}; around(100))' > here.json
capture wsbench compare here.json other.json
check_match "other CPUs and another backend still pair" ' -50.0% ' "$out"
check_match "machines that differ are told" 'machines differ, in: cpu$' "$err"
check_match "so are backends" 'backends differ' "$err"
check_match "and an emulated CPU" 'other.json has caveats: emulated' "$err"
jq '.machine.wsbench = "0.1.0"' here.json > earlier.json
jq '.machine.wsbench = "0.2.0"' here.json > later.json
capture wsbench compare earlier.json later.json
check_match "and another release" 'different releases' "$err"

sed 's/"cpus": 8/&.0/' old.json > resaved.json
check_same "8.0 CPUs are 8" "$(wsbench compare old.json old.json 2>&1)" \
	"$(wsbench compare old.json resaved.json 2>&1)"

result 'runs({size: 1024}; around(100))' > here.json
for size in 1024 1k 1K; do
	result "runs({size: \"$size\"}; around(50))" > other.json
	capture wsbench compare here.json other.json
	check_match "a size of 1024 pairs with \"$size\"" ' -50.0% ' "$out"
done

compare "$mixed" --baseline deque=abp --fail-if-slower 5
check_cells "--baseline compares within the first file" "100 ms +-4%, -20.0%" split base change
check_equal "and within the second" "50.0 ms +-4%, +76.0%" \
	"$(echo "$out" | sed -n '/In new.json/,$p' | cells split base change)"
check_equal "under the same gate" 3 "$status"
capture wsbench compare old.json --baseline deque=abp --fail-if-slower 5
check_equal "one file is then enough" 0 "$status"
result 'runs({deque: ("abp", "split"), size: 4}; 1), runs({deque: "split", size: 8}; 1)' > new.json
capture wsbench compare new.json --baseline deque=abp
check_match "a variant without a baseline is named" 'was not run: deque=split size=8$' "$err"
capture wsbench compare old.json
check_equal "but not otherwise" 2 "$status"
tap_done
