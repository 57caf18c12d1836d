#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A sweep over workers ends with the number past which more gain under 10%, and claims no more.
. "$(dirname "$0")/../lib/results.sh"
cd "$tmp" || exit

# show RUNS [OPTION...]. In RUNS, curve(CONFIG; TIMES) runs 1, 2, 4... workers six times each.
show() {
	# shellcheck disable=SC2016
	result 'def curve($config; $times): range($times | length) as $i
		| runs($config + {workers: pow(2; $i)}; $times[$i] * (1 + range(6) / 1000));
		'"$1" > r.json
	shift
	capture wsbench show r.json "$@"
	ending=$(unfold "$(echo "$out" | sed -n '/^\(- \)\?Scaling/,$p')")
}

# concludes NAME PATTERN RUNS [OPTION...]
concludes() {
	name=$1 pattern=$2
	shift 2
	show "$@"
	check_match "$name" "$pattern" "$ending"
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
concludes "lists of CPUs are a sweep over workers too" '^Scaling: past 2 workers' \
	'curve({}; [100, 50, 49]) | .config |= (.cpus = "0-\(.workers - 1)" | del(.workers))'
concludes "Markdown has it" '^- Scaling: past 2 ' 'curve({}; [100, 50, 49])' --format markdown

concludes "noise widens the answer" 'past 2 workers.* from 2 to 4 or beyond' \
	'runs({workers: 1}; around(100)), runs({workers: 2}; around(50)),
	runs({workers: 4}; around(47))'
concludes "single simulated runs are untested" '\(simulated, untested\): past 2 ' \
	'runs({workers: 1}; 100), runs({workers: (2, 4)}; 50) | .simulated = true'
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
