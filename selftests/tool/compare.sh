#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench compare: pairing by configuration, warnings, and the gate.
. "$(dirname "$0")/../lib/results.sh"
cd "$tmp" || exit

result 'runs({}; around(100)), runs({deque: "split"}; around(80))' > old.json

# compare RUNS [OPTION...]: against old.json.
compare() {
	result "$1" > new.json
	shift
	capture wsbench compare old.json new.json --format markdown "$@"
}

# ends STATUS NAME RUNS [OPTION...]: the same, which must end with that status.
ends() {
	wanted=$1 name=$2
	shift 2
	compare "$@"
	check_equal "$name" "$wanted" "$status"
}

mixed='runs({deque: "split"}; around(88)), runs({}; around(50))'
compare "$mixed"
check_equal "without a gate, a loss is no error" "0 " "$status $err"
check_cells "a loss" "80.0 ms +-4%, 88.0 ms +-4%, +10.0%, <0.001, 10+10, SLOWER" split \
	old new change p n "new is"
check_cells "a win" "100 ms +-4%, 50.0 ms +-4%, -50.0%, <0.001, 10+10, faster" abp \
	old new change p n "new is"
check_same "plain text has the same cells" \
	"$(echo "$out" | grep '^| split' | tr -d '|\134' | xargs)" \
	"$(wsbench compare old.json new.json | grep ^split | xargs)"

ends 3 "the gate closes past its limit" "$mixed" --fail-if-slower 9.5%
check_match "and names the variant" 'deque=split: \+10.0%' "$err"
ends 0 "and not within it" "$mixed" --fail-if-slower 11
ends 0 "nor on what --where leaves out" "$mixed" --fail-if-slower 0 --where deque=abp
ends 0 "nor on noise" 'runs({}; around(101))' --fail-if-slower 0 --where deque=abp
ends 0 "nor on a variant that only the new has" \
	'runs({deque: ("abp", "split", "lanes")}; around(80))' --fail-if-slower 0
compare 'runs({}; around(101))' --fail-if-slower 3
check_match "a variant that the new lacks does not pass" '^2 .*new.json lacks 1 variant of old' \
	"$status $(unfold "$err")"
ends 3 "though a loss is still a loss" 'runs({}; around(200))' --fail-if-slower 3
jq '.cut_short = true' old.json > cut.json
for files in "old.json cut.json" "cut.json old.json" "cut.json --baseline deque=abp"; do
	# shellcheck disable=SC2086
	capture wsbench compare $files --fail-if-slower 3
	check_match "nor does $files" '^2 .*cut.json was cut short' "$status $(unfold "$err")"
done
says "without a gate, that is only told" '^0 ' wsbench compare old.json cut.json
compare 'runs({}; around(101))'
check_match "so are missing variants" "^0 .*The new lacks 1 of the old's 2" \
	"$status $(unfold "$out")"
check_match "a variant without a partner is named" 'only the old file has it: deque=split' "$err"
ends 2 "too few runs do not pass the gate" 'runs({}; 500)' --fail-if-slower 3 --where deque=abp
check_cells "though their change is shown" "+400.0%?, untested, 10+1" "" change p n
compare 'runs({}; around(0))' --fail-if-slower 3 --where deque=abp
check_equal "nor do times of 0, which are no times" "2 n/a, n/a, 10+0/10" \
	"$status $(echo "$out" | cells "" new change n)"
ends 2 "nor does one among others" 'runs({}; 0, around(100))' --fail-if-slower 3 --where deque=abp
ends 1 "nor do fast, failed runs" 'runs({}; around(1)) | .verdict = "failed"' --fail-if-slower 3
check_cells "which have no time" "100 ms +-4%, failed, n/a" "" old new change

# gate NAME PATTERN OLD NEW [OPTION...]: the status and messages of a gate at 3% between those runs.
gate() {
	name=$1 pattern=$2
	result "$3" > before.json
	result "$4" > after.json
	shift 4
	capture wsbench compare before.json after.json --fail-if-slower 3 "$@"
	check_match "$name" "$pattern" "$status $(unfold "$err")"
}

four='runs({work: range(6)}; 100, 100.1, 100.2, 100.3)'
gate "six rows need more runs than one" '^2 .* 6 rows, each side needs 5' \
	"$four" "$four | .elapsed_ns *= 2"
gate "for which four are enough" '^3 ' "$four" "$four | .elapsed_ns *= 2" --where work=0
gate "a change within the scatter may be drift" '^0 .*\+6.0% .*drift' \
	'runs({}; around(100))' 'runs({}; around(106))'
gate "but a simulation does not drift" '^3 ' \
	'runs({}; around(100)) | .simulated = true' 'runs({}; around(106)) | .simulated = true'
one='runs({}; 100) | .simulated = true' ten='runs({}; around(100)) | .simulated = true'
gate "a simulation that repeats exactly passes on one run" '^0 ' "$one" "$one"
gate "which a measurement does not" '^2 .*each side needs 4' 'runs({}; 100)' 'runs({}; 100)'
gate "nor a simulation that differs" '^2 .*each side needs 4' "$one" "$one | .elapsed_ns *= 2"
gate "a simulation is not judged against a measurement" '^2 .*only against the same model' \
	"$ten" 'runs({}; around(200))'
gate "nor against another model" '^2 .*only against the same model' \
	"$ten | .model = \"large\"" "$ten | .model = \"small\""
result 'runs({}; around(100)), runs({deque: "split"}; around(106))' > both.json
capture wsbench compare both.json --baseline deque=abp --fail-if-slower 3
check_equal "nor do the variants of one sweep" 3 "$status"
gate "a fall fails a metric that should be high" '^3 .*throughput -50.0%' \
	'runs({}; around(100))' 'runs({}; around(200))' --metric throughput
gate "and a rise does not" '^0 ' 'runs({}; around(200))' 'runs({}; around(100))' --metric throughput
gate "a figure with no better direction is not judged" '^2 .*stolen: neither more nor less' \
	'runs({}; around(100))' 'runs({}; around(100))' --metric stolen
for size in rounds_done elapsed tasks wait_samples; do
	gate "nor is $size, which says how much ran" "^2 .*$size: neither more nor less" \
		'runs({}; around(100))' 'runs({}; around(100))' --metric $size
done
busy='.queues[] += {preemptions: 9, cpu_ns: (.elapsed_ns / 2 | floor)}'
gate "time that the host took is no slowdown" '^0 .* slowdown of 32% could pass' \
	'runs({}; around(100))' "runs({}; around(200)) | $busy"
gate "nor does it hide one" '^3 .*\+50.0% is slower' \
	"runs({}; around(200)) | $busy" 'runs({}; around(150))'
gate "nor is it one in throughput" '^0 .* slowdown of 32% could pass' \
	'runs({}; around(100))' "runs({}; around(200)) | $busy" --metric throughput
gate "nor does it hide a fall" '^3 .*throughput -33.3% .* without the time that the host took' \
	"runs({}; around(200)) | $busy" 'runs({}; around(150))' --metric throughput

sticky='runs({victim: "sticky", terminate: "master"}; around(100))'
chain='runs({victim: "local", terminate: "chain"}; around(200))'
gate "the gate pairs no different policies, although each was once the default" \
	'^2 .*--ignore victim --ignore terminate' "$sticky" "$chain"
gate "unless it is told to" '^3 ' "$sticky" "$chain" --ignore victim --ignore terminate
for percent in "" -1 nan 3x % 3%%; do
	ends 2 "--fail-if-slower '$percent' is refused" "$mixed" --fail-if-slower "$percent"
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
says "but not otherwise" '^2 ' wsbench compare old.json

# json NAME EXPECTED FILTER RUNS [OPTION...]: the status, and that part of the comparison as JSON.
json() {
	name=$1 wanted=$2 filter=$3
	result "$4" > new.json
	shift 4
	capture wsbench compare old.json new.json --format json "$@"
	check_equal "JSON: $name" "$wanted" "$status $(printf %s "$out" | jq -r "[$filter] | @csv" |
		tr -d '"')"
}
json "a row" "0 split,new.json,time,time_ns_per_round,80000000,88000000,84920000,10,1.1,true" \
	'.rows[0] | .labels.deque, .file, .metric, .figure, .old.median,
	(.new | .median, .low, .runs), .ratio, .p < 0.001' "$mixed"
json "no gate, no verdict" "0 ,," '.gate, .rows[].slower' "$mixed"
verdicts='.gate.verdict, .missing, .rows[].slower'
json "a pass" "0 passed,0,false,false" "$verdicts" "$mixed" --fail-if-slower 11
json "a loss" "3 slower,0,true,false" "$verdicts" "$mixed" --fail-if-slower 3
json "too few runs have no p and no interval" "2 undecided,1,,,,5" \
	"$verdicts, (.rows[0] | .p, .new.low, .ratio)" 'runs({}; 500)' --fail-if-slower 3
json "failed runs have no median" "1 bad_runs,1,,failed," \
	"$verdicts, (.rows[0].new | .verdict, .median)" \
	'runs({}; around(1)) | .verdict = "failed"' --fail-if-slower 3
json "caveats" "0 simulated,simulated" '.files[].caveats[], (.rows[] | .old, .new).caveats[]' "$ten"
json "a baseline in each file" "0 old.json,abp,0.8,new.json,abp,1.76" \
	'.rows[] | .file, .old.settings.deque, .ratio' "$mixed" --baseline deque=abp
tap_done
