#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# scripts/vm --kernel hosted, from outside: what reaches the host, what its results say, perf, the
# ways in which it ends, and falling back.
# test-suite: all
# test-timeout: 1800
# test-may-skip: x86-64|two CPUs
# shellcheck disable=SC2016,SC2317

. "$(dirname "$0")/../lib/tap.sh"

[ "$(uname -m)" = x86_64 ] || skip_all "the hosted kernel needs x86-64"
[ "$(nproc)" -gt 1 ] || skip_all "it needs two CPUs"
top=$PWD
last=$(taskset -cp $$ | sed 's/.*[-, ]//')
mkdir "$tmp/a folder" "$tmp/a folder/results" "$tmp/elsewhere" "$tmp/vm"
cd "$tmp/a folder" || exit
export TMPDIR="$tmp/vm"

hosted() {
	"$top/scripts/vm" --kernel hosted --cpus 2 --timeout 120 "$@"
}

# Only the processes of this test have that variable, or name the folder. A guest's processes are
# children of its kernel, and have neither.
ours() {
	{ grep -lsa "$tmp/vm" /proc/[0-9]*/cmdline; echo "${children-}" | xargs -r ls -d; } \
		2> /dev/null | cut -d/ -f3 | while read -r pid; do
		grep -qs '^State:.[^Z]' "/proc/$pid/status" && echo "$pid"
	done
}

# soon COMMAND...: tries for a minute.
soon() {
	for _ in $(seq 600); do
		! "$@" || return 0
		sleep 0.1
	done
	return 1
}

all_gone() {
	[ -z "$(ours)" ]
}

capture hosted -- 'seq 100000; echo oops >&2; sleep 1000 & exit 7'
check_equal "the output is the text's alone" "$(seq 100000 | md5sum)" "$(echo "$out" | md5sum)"
check_equal "errors stay apart, and the status is the text's" "7 oops" \
	"$status $(echo "$err" | tail -n 1)"
check "no process is left" all_gone
check_equal "input that is no terminal is the text" 42 "$(echo 'echo $((6 * 7))' | hosted)"
check_match "a terminal gets a shell" '^42' "$({ sleep 5; echo 'echo $((6 * 7)); exit'; } |
	script -qec "'$top/scripts/vm' --kernel hosted --timeout 60" /dev/null)"
check_equal "it ends although its reader has left" "1 0" \
	"$({ hosted -- 'seq 100000'; echo $? > status; } | head -n 1) $(cat status)"

ln -s "$tmp/elsewhere" linked
capture hosted -- "run='wsbench run workload=fib:25 workers=1 -o'
	\$run one.json && \$run one.json && \$run results/two.json && \$run linked/three.json &&
	\$run '$tmp/four.json' && wsbench show results/two.json &&
	mkdir /own && \$run /own/five.json"
check_equal "a later command reads what an earlier one saved" 0 "$status"
check_equal "and a file that it renames stays as it was" "fib:5 fib:6" "$(hosted -- '
	wsbench run workload=fib:5 -o $PWD/r.json > /dev/null; mv r.json old.json
	wsbench run workload=fib:6 -o r.json > /dev/null
	jq -r .runs[0].config.workload old.json r.json | xargs' 2> /dev/null)"
check "-o files reach the host, and keep earlier ones" \
	ls one.json one.json.old r.json.old results/two.json \
	"$tmp/elsewhere/three.json" "$tmp/four.json"
check_match "a file that cannot reach it is named" "/own/five.json will be lost" "$err"
wsbench run workload=fib:1 -o here.json > /dev/null 2>&1
facts='.machine | [.cpu, .cpus, .cores, .caches, .nodes, .memory_bytes, .emulated]'
check_same "a result describes the real machine" "$(jq -c "$facts" here.json)" \
	"$(jq -c "$facts" one.json)"
check_equal "and names both kernels" "$(uname -r) true" \
	"$(jq -r '.machine | "\(.host_kernel) \(.kernel | test("^[0-9.]+$"))"' one.json)"
check_match "every view has the caveat" '^caveat +hosted: ' "$(wsbench show one.json)"

# The module takes a CPU's core from the host's CPU on which it finds itself.
core=$(sed 's/[-,].*//' "/sys/devices/system/cpu/cpu$last/topology/thread_siblings_list")
check_equal "under taskset, both backends use the CPU that it allows" "[\"$last\",[[0,$core]]]" \
	"$(taskset -c "$last" "$top/scripts/vm" --kernel hosted -- \
		'wsbench run -L backend=kernel,user workload=fib:5 -r 1 --format json' |
		jq -c '[.machine.host_cpus, ([.runs[].queues[] | [.cpu, .core]] | unique)]')"

caveats=$(hosted -- 'insmod wsbench.ko autostart=0
	for words in "workload=fib:25 workers=1" "workload=fib:25 workers=1 --backend user" \
		"workload=fib:10 deque=workqueue" workload=serve:10 "workload=fib:25 pause_us=100" \
		"workload=fib:25 workers=3"
	do
		wsbench run $words --format json | jq -c ".runs[0] | [.hosted, .inflated]"
	done | xargs')
check_equal "a time that rests on the scheduler is inflated, and no other" \
	"[true,false] [false,false] [true,true] [true,true] [true,true] [true,true]" "$caveats"

# Rescues inflate a run if there is one for each millisecond. A busy host lengthens some runs so
# much that there is not, and only the runs with counters say how many there were. A rescue
# leaves the queue open, so five rounds may need no more rescues than one.
check_equal "so is one that rests on rescues, with counters or without" "[true,true]" \
	"$(hosted -- 'wsbench run workload=stall:200 rescue_us=1 -L rounds=1,5 -L counters=off,on \
		-r 30 --format json' 2> /dev/null | jq -c '.runs | [
		any(.total.rescue == null and .inflated),
		(map(select((.total.rescue // 0) * 1e6 > .elapsed_ns).inflated) | any and all)]')"

check_equal "a run is disturbed by a process that spends its time in the guest's kernel" true \
	"$(hosted -- 'taskset 2 cat /dev/urandom > /dev/null &
		wsbench run workload=fib:37 workers=1 cpus=1 --format json' 2> /dev/null |
		jq '.runs[0] | .disturbed and .total.cpu_ns < 0.8 * .elapsed_ns')"

# Left to itself, the kernel unmaps its copy of the module's file at any later time.
check_equal "no megabyte is left to be unmapped during a run" "ok 0 ok 0 ok 0" "$(hosted -- '
	for load in 1 2 3; do
		insmod wsbench.ko workload=fib:20 && cat /sys/kernel/debug/wsbench/wait
		grep -cE " [0-9]{7,} unpurged" /proc/vmallocinfo
		rmmod wsbench
	done' | xargs)"

capture hosted -- 'wsbench run events=task-clock,cycles workload=fib:30 -o events.json &&
	wsbench run events=task-clock workload=fib:32 workers=4 -o shared.json &&
	wsbench perf stat workload=collect:200k events=task-clock --format json -- \
		-x, -e task-clock --per-thread -o counts > stat.json &&
	grep task-clock counts | cut -d, -f2 | xargs && jq .runs[0].events[].value stat.json &&
	wsbench perf record workload=fib:30 duration_ms=500 -- -e cpu-clock > /dev/null'
# Checking this workload takes twice as long as running it.
check_equal "perf stat counts a thread for each CPU, and only in the window" "0 2 1" \
	"$status $(echo "$out" | tail -n 2 | xargs |
		awk '{ print NF - 1, ($1 + $2) * 1e6 < 2 * $3 }')"
check_equal "events= counts the host's events, for each worker and within the window" \
	"[true,true]" "$(jq -c '.runs[0] | .elapsed_ns as $ns |
		[.queues[].events["task-clock"].value | . > 0 and . < $ns * 1.1]' events.json)"
check_equal "but not for workers that share a CPU" "[null]" \
	"$(jq -c '[.runs[0].queues[].events[].value] | unique' shared.json)"
check_equal "each of those has CPU time of its own" true \
	"$(jq '.runs[0] | .total.cpu_ns > 0 and .total.cpu_ns <= 2.2 * .elapsed_ns' shared.json)"
check_equal "a run far shorter than a tick has CPU time" true \
	"$(jq '.runs[0].total.cpu_ns > 0' r.json)"
check_match "perf record's profile has the module's names" ' ws_loop_fib_split_sum$' \
	"$(perf report --stdio 2> /dev/null | sed 's/ *$//')"
rm -f "$(echo "$err" | grep -o '/tmp/perf-[0-9]*\.map')"

for signal in TERM KILL; do
	"$top/scripts/vm" --kernel hosted --cpus 2 -- "wsbench run -L backend=kernel,user -r 100k \
		workload=fib:20 -o $signal.json" > /dev/null 2>&1 &
	vm=$!
	check "$signal: runs are saved as they end" soon grep -qs verdict $signal.json.partial
	kernel=$(grep -lsa "initrd=$tmp/vm" /proc/[0-9]*/cmdline | cut -d/ -f3 |
		xargs -n 1 sh -c 'grep -qsx linux /proc/$0/comm && echo $0')
	check_equal "$signal: each CPU is pinned to another" 2 \
		"$(grep -h Cpus_allowed_list /proc/"$kernel"/task/*/status | grep -v '[-,]' |
			sort -u | wc -l)"
	children=$(grep -ls "^PPid:.$kernel\$" /proc/[0-9]*/status)
	kill -$signal $vm
	wait $vm 2> /dev/null
	check "$signal: no process is left" soon all_gone
done

setsid env --default-signal=INT "$top/scripts/vm" --kernel hosted --cpus 2 -- \
	"wsbench run -L backend=kernel,user -r 100k workload=fib:20 -o INT.json" > printed 2>&1 &
vm=$!
soon grep -qs verdict INT.json.partial
env kill -INT -- -$vm
wait $vm
check_equal "Ctrl-C saves the finished runs" "130 true" "$? $(jq .cut_short INT.json)"
check "and prints them" grep -q 'cut_short: ' printed

hosted --timeout 20 -- "cd '/host$PWD'
	insmod /work/wsbench.ko workload=fib:20 duration_ms=600000
	until grep -q '^rounds [1-9]' /sys/kernel/debug/wsbench/status; do sleep 0.1; done
	touch running; until [ -e resumed ]; do sleep 0.1; done
	echo stop > /sys/module/wsbench/control
	for command in show 'run workload=fib:5'; do
		wsbench \$command --format json | jq .runs[0].paused
	done" > paused 2> /dev/null &
vm=$!
soon test -e running
host=$(grep -lsa "host.[-]-cpus.*$tmp/vm" /proc/[0-9]*/cmdline | cut -d/ -f3)
kill -TSTP "$host"
sleep 21
kill -CONT "$host"
touch resumed
wait $vm
check_equal "Ctrl-Z does not count towards the time-out" 0 $?
check_equal "and marks the run that it stopped, and no other" "true false" "$(xargs < paused)"

capture hosted --timeout 2 -- 'trap "" INT; sleep 1000'
check_match "a hang fails it" "^125 .*timed out" "$status $(echo "$err" | tail -n 1)"
capture hosted --timeout 10 -- 'wsbench run -r 100k workload=fib:30 -o late.json'
check_equal "a time-out saves the finished runs" "125 true" "$status $(jq .cut_short late.json)"
capture hosted -- 'echo "<4>WARNING: CPU: 0" > /dev/kmsg'
check_match "so does a warning" "^125 .*complained" "$status $(echo "$err" | tail -n 1)"
check "and no process is left" all_gone

mkdir "$tmp/linux-1.0"
tar -czf "$tmp/linux.tar.gz" -C "$tmp" linux-1.0
capture env XDG_CACHE_HOME="$tmp/cache" "$top/scripts/vm" --kernel hosted \
	--source "$tmp/linux.tar.gz" -- true
check_match "a tarball that is too old is refused" "^2 .*Linux 6.19 or later" \
	"$status $(echo "$err" | tail -n 1)"

cc -o "$tmp/deny_seccomp" "$WS_DATA/deny_seccomp.c"
capture "$tmp/deny_seccomp" "$top/scripts/vm" --kernel hosted --cpus 1 -- '
	wsbench run workload=fib:5 -o one.json; wsbench run workload=fib:6 -o results/six.json
	wsbench perf record workload=fib:15 -- -e cpu-clock -o qemu.data; reboot -f'
check_match "without seccomp it says why, and falls back" "cannot work here: .*SECCOMP.*QEMU" "$err"
check_equal "it still runs the module, and keeps earlier files" "kernel false kernel true" \
	"$(jq -r '.runs[0] | .backend, .hosted' one.json one.json.~1~ | xargs)"
check "files reach the host although that guest died" ls results/six.json qemu.data

# With a module that is built already there is no falling back, so these end at once.
while IFS='|' read -r option reason; do
	capture hosted --module "$WS_DATA/deny_seccomp.c" "$option" -- true
	check_match "$option cannot work" "^2 .*cannot work here: .*$reason" "$status $err"
done << 'END'
--cpus=65|at most 64
--arch=arm64|x86-64
--memory=999999G|/dev/shm
END
tap_done
