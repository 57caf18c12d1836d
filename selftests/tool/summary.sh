#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The summary of many runs, its lines on lost time and scaling, and markdown and gobench.
. "$(dirname "$0")/../lib/results.sh"
cd "$tmp" || exit

# show RUNS [OPTION...]
show() {
	result "$1" > r.json
	shift
	capture wsbench show r.json "$@"
	rows=$(squeeze "$out")
	text=$(unfold "$out")
}

# table RUNS [OPTION...]: the same as Markdown, whose cells can be found by their titles.
table() {
	show "$@" --format markdown
}

sweep='runs({workers: 1}; around(100)), runs({workers: 2}; around(50)),
	runs({deque: "split", workers: 1, steal: "half"}; around(101)),
	runs({deque: "split", workers: 2, steal: "half"}; around(75)) | .config.steal //= "one"'
show "$sweep"
plain=$(echo "$rows" | grep '^split 2 ')
table "$sweep"
check_equal "a summary succeeds" 0 "$status"
check_same "plain text has the cells of Markdown" "$plain" \
	"$(echo "$rows" | grep '^| split | 2 ' | tr -d '|\134' | xargs)"
check_cells "the first design is the baseline" "10, 100 ms +-4%, base" "abp 1" n time change
check_match "a change within the noise is ~" '^10, 101 ms \+-4%, ~, 0\.[1-9]' \
	"$(echo "$out" | cells "split 1" n time change p)"
check_cells "a loss shows, against the same worker count, with every figure" \
	"10, 75.0 ms +-4%, +50.0%, <0.001, 1.35x, 10.0%, 150 ms, 0%, 2.00 MiB" "split 2" \
	n time change p speed-up stolen cpu idle memory
check_match "a default that follows the design is told" 'steal=half with deque=split' "$text"
check_no_match "busy workers lose no time" 'Lost time' "$out"
check_match "designs that share such a default are told together" \
	'^steal=half with deque=split,go; steal=one with deque=abp$' \
	"$(wsbench run --machine large workload=fib:3 workers=1 -L deque=split,abp,go -r 1)"

# heading NAME SETTINGS CONFIG: one run and a summary both show just those parameters.
heading() {
	for times in 1 '1, 2'; do
		show "runs($3; $times)"
		check_equal "$1 ($times)" "$2" \
			"$(echo "$rows" | sed -n 's/^\(config \)\?deque=/deque=/p')"
	done
}
usual='{size: 8192, victim: "local", steal: "one", terminate: "chain", cpus: "0-7", seed: 1}'
heading "a heading leaves out the defaults" "deque=abp workers=2 workload=fib:20" "$usual"
heading "but not those of another release, nor a choice of CPUs" \
	"deque=abp victim=sticky terminate=master cpus=0 workers=2 workload=fib:20" \
	"$usual"' + {victim: "sticky", terminate: "master", cpus: "0"}'
heading "nor those of another design" "deque=go size=8k steal=one workers=2 workload=fib:20" \
	"$usual"' + {deque: "go"}'
show 'runs({deque: ("abp", "go"), size: 8192}; 1)'
check_match "nor one that is the default of only some variants" '^size=8k ' "$out"

table "$sweep" --baseline deque=SPLIT
check_cells "--baseline turns the comparison round" "50.0 ms +-4%, -33.3%" "abp 2 10" time change
table "$sweep" --baseline deque=split --baseline workers=1
check_cells "--baseline may be repeated" "50.0 ms +-4%, -50.5%" "abp 2 10" time change
table "$sweep" --where workers=2
check_cells "--where drops runs and a column" "10, 75.0 ms +-4%, +50.0%, " \
	split n time change workers
show "$sweep" --baseline deque=lanes
check_equal "a baseline that was not run is refused" "2 " "$status $out"

show 'runs({}; around(100)), runs({workload: "fib:30"}; around(900))'
check_no_match "different work is not compared" change "$out"
table '(runs({size: 8}; around(100)) | .rounds_done = 10),
	(runs({size: 4}; around(100)) | .rounds_done = 5)'
check_cells "equal durations are compared by the round" "20.0 ms +-4%, +100.0%" 4 time change
table 'runs({}; 10, 11, 12), runs({deque: "split"}; 1, 2, 3)'
check_cells "three runs give no interval, and an untested change" "3, 2.00 ms, -81.8%?, untested" \
	split n time change p
check_match "and a remedy" 'Too few runs' "$text"
table 'runs({}; 1), runs({deque: "split"}; 235)'
check_cells "one run shows its change" "1, 235 ms, 235x?, untested" split n time change p
check_no_match "and does not call it noise" '~' "$out"
table 'runs({}; 1), runs({deque: "split"}; 2) | .wait = {samples: 1000, p50_ns: .elapsed_ns}'
check_cells "so does a latency" "2.00 ms +100.0%?" split "wait p50"
table 'runs({pause_us: 0}; 10), runs({pause_us: 50}; 15)'
check_cells "and a pause" "10.0 ms, +50.0%?, untested" 50 unpaused slowdown p

bad='runs({}; around(100)), runs({deque: "split"}; around(10)),
	(runs({deque: "split"}; 1) | .verdict = "aborted" | .reason = "timed out")'
table "$bad"
check_equal "an aborted run sets the status" 1 "$status"
check_cells "the runs that beat a time-out win nothing" "10/11, aborted, n/a" split n time change
check_match "the reason is told" 'deque=split: no time, as 1 of 11 .* timed out' "$text"
show "$bad" --format gobench
check_equal "nor do they reach benchstat" "10 0" \
	"$(echo "$out" | grep -c deque=abp) $(echo "$out" | grep -c deque=split)"

preempted='worker(1; {preemptions: 1, cpu_ns: 50e6})'
for cause in "false:preempted or late" true:throttled; do
	table "runs({}; around(100)), (runs({}; 100) | $preempted | .throttled = ${cause%:*})"
	check_match "a disturbed run is flagged and counted" '^!11, 100 ms' \
		"$(echo "$out" | cells "" n time)"
	check_match "with its cause, ${cause#*:}" "1 of 11 .* disturbed \(${cause#*:}\)" "$text"
done

long='"uts:hybrid:b=2000:d=10:q=0.124875:m=8:seed="'
for workload in '"uts:T"' "$long"; do
	show "runs({deque: (\"abp\", \"chase-lev\"), overflow: (\"shared\", \"private\"),
		workers: (1, 2), workload: ($workload + (\"1\", \"3\"))}; around(100))"
	check_equal "long labels fit 100 columns" "0 " "$status $(echo "$out" | awk 'length > 100')"
	check_match "and cost no column" ' memory( |$)' "$out"
done

# lost NAME PATTERN CHANGE: a run of 100 ms, so changed, has this one line on lost time.
lost() {
	show "runs({overflow: \"private\"}; 100) | $3"
	check_match "$1" "Lost time: $2" "$text"
	check_equal "$1, and nothing else" 1 "$(echo "$out" | grep -c 'Lost time')"
}

waits='worker(1; {exec_ns: 10e6, idle_ns: 90e6})'
hides="$waits | worker(1; {hidden_idle_ns: 88e6}) | worker(0; {overflow_max: 4e6})"
lost "hidden work" '.* 44.0% .* hidden: worker 0 held up to 4.00M tasks .* Try overflow=shared' \
	"$hides"
lost "a list too short to steal from gets no advice" '.* 40 tasks in its overflow list. $' \
	"$hides | worker(0; {overflow_max: 40})"
lost "too little parallelism" 'too little parallelism.* 45.0% .* 1.10 of 2' "$waits"
show "runs({}; 100) | $waits | .unaccounted = true"
check_equal "but not if much of the heap was left out" "0 0" \
	"$status $(echo "$out" | grep -c 'Lost time')"
lost "contended steals" 'contended steals: 81.8% .* 30.0%' \
	'worker(1; {exec_ns: 40e6, search_ns: 60e6, steal_attempt: 100, steal_contended: 90})'
lost "thieves that crowd at one queue do not lack work" 'contended steals: 33.3% ' \
	'worker(1; {exec_ns: 10e6, search_ns: 90e6, pop: 0, steal: 190, steal_attempt: 4000,
		steal_empty: 3700, steal_contended: 100})'
lost "nor do thieves that are held back" '.* 40.0% .* restraint .* -L restraint=on,off' \
	"$waits | worker(1; {restrained_ns: 80e6, hidden_idle_ns: 80e6})
		| .groups = [\"restraint\"]"
lost "waiting for a lock is not being late" '.* locks took 25.0% ' \
	'worker(1; {exec_ns: 50e6, cpu_ns: 50e6, block_ns: 50e6, lock_wait_ns: 50e6})
		| .groups = ["lock"]'
lost "a preempted worker" 'worker 1 was preempted.* 50.0%' "$preempted"
lost "a worker that is late for a short round" '.* late.* run. Give each round more work. $' \
	'worker(1; {exec_ns: 50e6, cpu_ns: 50e6, block_ns: 50e6}) | .rounds_done = 100'
for caveat in 'throttled:quota throttled' 'paused:stopped or frozen' 'moved:moved off its CPU'; do
	lost "${caveat%:*} is not preempted" "[a-zA-Z' ]*${caveat#*:}.* 25.0% of their time" \
		"$preempted | .${caveat%:*} = true"
done
lost "a pause is no want of parallelism" 'the process was stopped or frozen. Repeat' \
	"$waits | .paused = true"
lost "throttling is told without counters" '.* throttled the threads. Raise' \
	'.queues[].cpu_ns = null | .throttled = true'
lost "a late worker" 'worker 1 was preempted or late' \
	'worker(1; {exec_ns: 50e6, cpu_ns: 50e6, block_ns: 50e6})'
lost "waiting for a preempted worker" 'worker 0 was preempted' \
	"$waits | worker(0; {preemptions: 1, cpu_ns: 10e6})"
lost "shared CPUs" '2 threads shared 1 CPU' "$preempted | worker(1; {cpu: 0})"
lost "a late start is no want of parallelism" 'all workers were idle at once for 80.0%' \
	"$waits | worker(0; {exec_ns: 10e6, idle_ns: 90e6})"

lost "a run too short for its workers" 'a round of 50.0 us is too short for 2 workers.* 100 us' \
	'.rounds_done = 2000'
chain="$waits | .config.chunk = 50 | worker(0; {arrays_chunked: 1, array_chunks: 4000})"
lost "a chain of chunks" '.* 45.0% .* serial chain of about 4.00k chunks. Try chunking=fanout' \
	"$chain"
lost "chunks that fan out are no chain" 'too little parallelism' \
	"$chain | .config.chunking = \"fanout\""

# lines NAME MS: threads waited that long for such lines, longer for some that they only read, and
# 7 ms for others.
lines() {
	echo ".line_groups = [{name: \"graph\", wait_ns: 190e6, sharing: null},
		{name: \"$1\", wait_ns: $2e6, sharing: \"true\"},
		{name: \"queues: slots\", wait_ns: 7e6, sharing: \"true\"}]"
}
lost "contended mark bits" '.*\(workload: mark bits\).* 200 ms .* 60.0 ms.* 7.00 ms' \
	"$(lines 'workload: mark bits' 60)"
lost "a contended queue" '.*\(queues: top\).* 60.0 ms' "$(lines 'queues: top' 60)"
lost "a short wait for lines is no cause" 'too little' "$waits | $(lines 'workload: cards' 40)"
lost "nor are the lines that idle workers poll" 'too little' "$waits | $(lines 'queues: top' 120)"
capture wsbench run --machine large workload=mark:random:20k -L workers=1,8 -r 1
check_match "a sweep of marking names the mark bits" '^Lost time with workers=8: .*mark bits' "$out"

# quota CPUS: the lost time of a throttled run on two CPUs.
quota() {
	unfold "$(result "runs({}; 100) | $preempted | .throttled = true" |
		jq ".machine.cpu_quota = $1" | wsbench show - | sed -n '/^Lost time/,$p')"
}
check_match "the quota is named" 'quota of 0.2 CPUs .* Raise or remove the quota \(cpu.max\). $' \
	"$(quota 0.2)"
check_match "and fewer threads, if they would fit it" 'or use at most 1 thread. $' "$(quota 1.5)"

# advice NAME PATTERN RUNS: what is said of hidden work at 100 ms, beside those runs.
advice() {
	show "(runs({overflow: \"private\", size: 4}; around(100)) | $hides), $3"
	check_match "$1" "overflow list. $2" "$text"
}
shared='{overflow: "shared", size: 4}'
advice "a remedy that the table has tried in vain is not advised" \
	'With overflow=shared it was not measurably faster' "runs($shared; around(99))"
advice "nor one that was slower" 'With overflow=shared it was not' "runs($shared; around(200))"
advice "one that worked has its gain" 'With overflow=shared it took 40.0% less time' \
	"runs($shared; around(60))"
advice "one run proves nothing" 'With overflow=shared .* 0.60 .* untested' "runs($shared; 60)"
advice "nor does another size" 'Try overflow=shared' "runs($shared + {size: 8}; around(99))"

show "runs({}; 100) | $waits | .queues[].exec_ns = null"
check_no_match "without counters, no story" 'Lost time' "$out"

for times in 100 'around(100)'; do
	show "runs({}; $times) | worker(0; {steal_moved: 181})"
	check_match "a stolen share past 100% is explained ($times)" 'move more than once' "$text"
	show "runs({}; $times) | worker(0; {steal_moved: 180})"
	check_no_match "nothing else is" 'more than once|shar[ei]' "$out"
done
show 'runs({}; 100) | worker(1; {cpu: 0})'
check_match "workers on one CPU are told" '^sharing 2 workers on 1 CPU,' "$rows"
show 'runs({workers: (2, 3, 4)}; around(100)) | .queues[].cpu %= 2'
check_match "in a summary too" 'with workers=3 \(the first of 2\): 3 workers on 2 CPUs' "$text"
cpu=$(wsbench run --backend user workload=fib:1 --format json | jq '.runs[0].queues[0].cpu')
capture taskset -c "$cpu" wsbench run --backend user workload=stream:9 producers=1
check_match "so is a producer on a worker's" '^sharing +1 worker and 1 producer on 1 CPU,' "$out"

show 'runs({workload: ("a|b", "<b>*x*\n# y")}; around(100))' --format markdown
check_match "markdown has a table" '^\| workload \| n \| time \|' "$rows"
check_match "a bar stays text" '^\| a\\\|b \| 10 \|' "$rows"
check_match "so does markup" '^\| \\<b\\>\\\*x\\\*\?\\# y \|' "$rows"

show 'runs({cpus: ("0-1", "2")}; 100)' --format gobench
check_match "gobench has what the runs share" '^workload: fib:20$' "$out"
check_match "and a line for each, with no suffix that reads as GOMAXPROCS" \
	'^BenchmarkWsbench/cpus=0\.\.1 1 ' "$out"
for value in "100000000 ns/op" "200000000 cpu-ns/op" "2097152 peak-B"; do
	check_match "which has $value" "^Benchmark.* $value( |$)" "$out"
done
show 'runs({deque: ("abp", "a b/c")}; 100)' --format gobench
check_match "a name is one word" '^BenchmarkWsbench/deque=a_b_c 1 ' "$out"

# concludes NAME PATTERN RUNS [OPTION...]: the end of a sweep over workers has the number past which
# more gain under 10%. In RUNS, curve(CONFIG; TIMES) runs 1, 2, 4... workers six times each.
concludes() {
	name=$1 pattern=$2 runs=$3
	shift 3
	# shellcheck disable=SC2016
	show 'def curve($config; $times): range($times | length) as $i
		| runs($config + {workers: pow(2; $i)}; $times[$i] * (1 + range(6) / 1000));
		'"$runs" "$@"
	check_match "$name" "$pattern" "$(unfold "$(echo "$out" | sed -n '/^\(- \)\?Scaling/,$p')")"
}

concludes "a curve that levels off" '^Scaling: past 4 workers[^.]* 16\). $' \
	'curve({}; [100, 50, 30, 29, 28])'
concludes "small gains add up" 'past 4 workers' 'curve({}; [100, 50, 47, 44, 43])'
concludes "a stall is not the end" 'past 8 workers' 'curve({}; [100, 50, 60, 30, 29])'
concludes "a curve that falls" 'past 1 worker,.* 4 take 3.00 times' 'curve({}; [100, 95, 300])'
concludes "one that still rises has no knee" '^Scaling: still gaining at 4 ' \
	'curve({}; [100, 50, 45])'
concludes "a last step too small to gain 10% is no knee" 'still gaining at 16 ' \
	'runs({workers: 8}; 30), runs({workers: 15}; 16), runs({workers: 16}; 15)'
concludes "but a flat one is" 'past 15 workers' \
	'runs({workers: 8}; 30), runs({workers: (15, 16)}; 16)'
concludes "one worker is not needed" 'past 2 workers' \
	'curve({}; [100, 50, 49]) | select(.config.workers > 1)'
concludes "each series has its own" 'deque=abp: past 2 .* deque=split: still gaining at 4 ' \
	'curve({}; [100, 50, 49]), curve({deque: "split"}; [100, 50, 25])'
concludes "many series share a table" \
	'notes 0 2 4 0.98x (. 2 4 0.98x ){3}4 4\+ 4 1.00x CPUs shared from 4 $' \
	'curve({work: range(4)}; [100, 50, 49]),
	(curve({work: 4}; [100, 50, 25]) | .queues[].cpu %= 2)'
concludes "or a reason to give no number" '^Scaling with work=0 \(emulated\) and 4 more: [^0-9]*$' \
	'curve({work: range(5)}; [100, 50, 49]) | .emulated = true'
concludes "lists of CPUs are a sweep over workers too" '^Scaling: past 2 workers' \
	'curve({}; [100, 50, 49]) | .config |= (.cpus = "0-\(.workers - 1)" | del(.workers))'
concludes "Markdown has it" '^- Scaling: past 2 ' 'curve({}; [100, 50, 49])' --format markdown

concludes "noise widens the answer" 'past 2 workers.* from 2 to 4 or beyond' \
	'runs({workers: 1}; around(100)), runs({workers: 2}; around(50)),
	runs({workers: 4}; around(47))'
concludes "single simulated runs are untested" '\(simulated, untested\): past 2 ' \
	'runs({workers: 1}; 100), runs({workers: (2, 4)}; 50) | .simulated = true | .unchecked = []'
concludes "emulated times give no number" '^Scaling \(emulated\): [^0-9]*$' \
	'curve({}; [100, 50, 49]) | .emulated = true'
concludes "nor does a part of a heap" '^Scaling \(unaccounted\): [^0-9]*$' \
	'curve({}; [100, 50, 49]) | .unaccounted = true'
concludes "shared CPUs are named" 'past 2 workers.* From 4 on, threads shared' \
	'curve({}; [100, 50, 50]) | .queues[].cpu %= 2'
concludes "an aborted count is not claimed" 'still gaining at 2 .* 1 variant without a time' \
	'curve({}; [100, 50, 50]) | if .config.workers == 4 then .verdict = "aborted" else . end'

show 'runs({deque: ("abp", "split")}; around(100))'
check_no_match "a sweep over something else has no such line" Scaling "$out"
capture wsbench run --machine large workload=serve:50 -L workers=2,4 -r 1
check_match "a schedule of requests gives no number" '^Scaling \([a-z, ]*\): [^0-9]*$' "$out"
tap_done
