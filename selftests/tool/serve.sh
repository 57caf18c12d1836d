#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The workload serve: what it times, and how the views, the gate and the plot report it. Every
# time here is simulated.
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/results.sh"
cd "$tmp" || exit 1

# simulate FILE WORD...: saves FILE.json, and sets $out to what was printed, with single spaces.
simulate() {
	file=$1.json
	shift
	capture wsbench run --backend sim --warmup 0 "$@" -o "$file"
	out=$(squeeze "$out")
}

# holds NAME CONDITION: the jq CONDITION is true of the first run of the latest simulation.
holds() {
	check "$1" jq -e "def within(low; high): . >= low and . <= high; .runs[0] | if $2 then true
		else {elapsed_ns, load, wait, finish, spawn_wait, late, total}, false end" "$file"
}

simulate steady workers=2 workload=serve:1000:spawn=3:respawn=2 work=100
holds "each task runs once" '.verdict == "ok" and .answer.items == 10000 and .tasks == 10000'
holds "each request is timed once" 'all(.wait, .finish, .spawn_wait, .late; .samples == 1000)'
holds "arrivals keep their pace" '(.elapsed_ns | within(9.99e6; 10.1e6)) and .late.max_ns < 5000'
holds "a light load is sustained" \
	'(.unsustained | not) and all(.load | .offered_per_s, .achieved_per_s; . == 100000)'
holds "a request finishes with the last of its tasks" '.finish.p50_ns > .wait.p50_ns + 5 * 130'
check_match "the table has every percentile" '^finish( [0-9.]+ [nu]s){4} 1,000 ' "$out"

simulate shared workers=2 producers=3 rounds=2 workload=serve:100
holds "producers share one schedule, which each round repeats" \
	'.late.samples == 200 and (.elapsed_ns | within(1.98e6; 2.05e6)) and .wait.max_ns < 10000'

# Each request takes 1.3 us.
simulate burst workers=1 workload=serve:1000:burst=100 work=1000
holds "a burst is due at once, so its last request waits for the others" \
	'(.wait.p50_ns | within(60e3; 80e3)) and (.wait.max_ns | within(125e3; 150e3))'
holds "bursts keep the mean rate" '(.elapsed_ns | within(9e6; 9.2e6)) and (.unsustained | not)'

# All are due within 0.8 ms, and take 11 ms. None spends over 2 ms in the producer's full inbox.
simulate held workers=1 workload=serve:8000:rate=10000000 work=1000
holds "a producer is held back" '.total.ext_held > 0 and .late.max_ns > 5e6'
holds "but cannot hide the queue" \
	'(.wait.max_ns + 0.8e6) / .elapsed_ns | within(0.99; 1.01)'
holds "the rate achieved is the workers' own" \
	'.unsustained and (.load.achieved_per_s * .elapsed_ns / 8000e9 | within(0.99; 1.01))'
check_match "the table says that it was not sustained" \
	'^load 10,000,000 requests a second offered, 7[0-9,]{6} achieved .*unsustained' "$out"
simulate long workers=4 workload=serve:10:rate=10000:linger_us=200
holds "long requests are not taken for a backlog" \
	'(.finish.p50_ns | within(200e3; 230e3)) and (.unsustained | not)'

# Each of a request's two chains takes 68 us.
chains="workers=1 work=500 workload=serve:100:rate=5000:spawn=2:respawn=100"
simulate lifo $chains deque=split
holds "under LIFO, a task waits for the whole of a newer chain" '.spawn_wait.p99_ns > 60000'
holds "100 samples give p99 but not p99.9" '.wait.p99_ns > 0 and .wait.p999_ns == null'
simulate fifo $chains deque=lanes
holds "under FIFO it waits for one task" '.spawn_wait.max_ns < 2000'

simulate few workers=1 workload=serve:99
holds "99 samples give neither, and the file says why" \
	'.finish.p99_ns == null and .finish.max_ns > 0 and (.unknown.p99_ns | test("100 samples"))'
check_match "the table has n/a for them" '^finish [0-9.]+ .s n/a n/a [0-9.]+ .s 99 ' "$out"
holds "without spawn, no spawned task is timed" '.spawn_wait == null'

simulate spin workers=2 workload=serve:10:rate=1000 terminate=spin
holds "spinning workers burn their CPUs, and never wake" \
	'.total.wakeups == 0 and (.total.idle_cpu_ns | within(17.9e6; 18.1e6))'
simulate sleep workers=1 cpus=0 workload=serve:10:rate=1000
holds "a sleeping worker wakes for each request, and burns little" \
	'.total.wakeups >= 9 and .total.idle_cpu_ns < 1e6'

simulate load workers=1 workload=serve:200 work=2000 -L deque=split,go -L rate=250000,1000000 -r 4
check_match "a sweep names the variants that fell behind" \
	'unsustained: .* 8 of 16 runs, with workload=serve:200:rate=1000000\.' "$(unfold "$out")"
wsbench show load.json --format markdown > load.md
check_match "and has a column for it" '^1.00M, 3[0-9]{2}k .*, NO$' \
	"$(cells "go serve:200:rate=1000000" offered/s achieved/s sustained < load.md)"
check_match "which clears the others" '^250k, 250k .*, yes$' \
	"$(cells "go serve:200:rate=250000" offered/s achieved/s sustained < load.md)"
check_equal "--where takes a workload's key" "8 1000000" \
	"$(wsbench show load.json --where rate=1000000 --format json |
		jq -r '[.runs[].load.offered_per_s] | "\(length) \(unique[])"')"
check "even at its default" wsbench show load.json --where burst=1
exits 2 'they have (250000, 1000000|1000000, 250000)$' wsbench show load.json --where rate=5
check_match "the summary has the latencies" '^1[0-9]{2} us base, 3[0-9]{2} us base, n/a$' \
	"$(cells "split serve:200:rate=1000000" "wait p50" "wait p99" "wait p99.9" < load.md)"
check_equal "CSV has the caveat" 8 \
	"$(wsbench show load.json --format csv | column caveats |
		grep -o 'simulated unsustained' | wc -l)"
wsbench show load.json --format gobench > load.txt 2> /dev/null
check_same "gobench has the latencies" "$(jq '.runs[].finish.p99_ns' load.json | sort -n)" \
	"$(sed -n 's/.* \([0-9]*\) finish-p99-ns .*/\1/p' load.txt | sort -n)"
check_no_match "but none that is n/a" p999 "$(cat load.txt)"
wsbench replay load.json -o again.json > /dev/null 2>&1
check "a replay gives the same file" cmp load.json again.json

wsbench plot load.json -o load.gp
check_same "a sweep of rates is drawn as latency, with its unsustained points marked" \
	"$(jq -r '[.runs[] | select(.config.deque == "split")] | group_by(.load.offered_per_s)[] |
		(map(.wait.p50_ns) | sort | (.[1] + .[2]) / 2) as $ns |
		"\(.[0].load.offered_per_s) \($ns) \(if $ns > 1e5 then 1 else 0 end)"' load.json)" \
	"$(grep -m1 -A2 '^.curve0_' load.gp | sed 1d | cut -d' ' -f1,2,5)"
check_match "its axis names the rates" "^set xtics \('250k' 250000, '1M' 1000000\)" "$(cat load.gp)"
capture wsbench plot load.json -o load.svg
check_equal "gnuplot draws it, empty panels included" "0 2" \
	"$status $err$(grep -cE '(wait|finish) p99\.9' load.svg)"

simulate old workers=1 workload=serve:200 work=1000 -r 4
simulate new workers=1 workload=serve:200 work=4000 -r 4

# gate NAME PATTERN OLD NEW OPTION...: the status and messages of that comparison.
gate() {
	name=$1 pattern=$2 old=$3 new=$4
	shift 4
	capture wsbench compare $old.json $new.json --ignore work --fail-if-slower "$@"
	check_match "$name" "$pattern" "$status $(unfold "$err")"
}

gate "the gate fails on a worse latency" '^3 .*finish_p99 \+[0-9.]+% is slower' \
	old new 10 --metric finish_p99
check_match "compare shows both sides" '^ ?2\.[0-9]+ us -> [56]\.[0-9]+ us \+1[0-9.]+%' \
	"$(squeeze "$out")"
gate "it passes one within the limit" '^0 ' old new 500 --metric finish_p99
gate "and a better one" '^0 ' new old 10 --metric finish_p99
gate "any of several metrics can fail it" '^3 .*idle_cpu \+' \
	new old 10 --metric finish_p99 --metric idle_cpu
gate "the time hides the change, so the gate warns" '^0 .*add --metric finish_p99' old new 10
gate "a metric that is n/a does not pass" '^2 .*n/a in some runs' old new 10 --metric finish_p999
gate "an unknown metric is refused" '^2 .*--metric finish: must be' old new 10 --metric finish

exits 2 'add :spawn=1' wsbench run --backend sim workload=serve:5:respawn=1
exits 2 'give workload= too' wsbench run --backend sim -L rate=5,6
exits 2 'add :rate=5 to workload=' wsbench run --backend sim workload=serve:5 rate=5

file=user.json
wsbench run --backend user workers=2 workload=serve:200:burst=10:spawn=3:respawn=1 -o $file \
	> /dev/null 2>&1
holds "user threads time every request too" '.verdict == "ok" and .answer.items == 1400 and
	all(.wait, .finish, .spawn_wait, .late; .samples == 200)'
tap_done
