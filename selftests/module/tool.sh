#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The tool's kernel backend: it leaves the module as it found it, even when killed or not alone.
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

# tool FILTER ARGUMENT...: that part of the tool's run.
tool() {
	filter=$1
	shift
	measure ".runs[0] | $filter" --backend kernel "$@"
}

unloaded() {
	[ ! -e $sysfs ]
}

# in_background ARGUMENT...: sets $pid, once its endless run is under way.
in_background() {
	wsbench run --backend kernel $endless workers=1 "$@" > "$tmp/out" 2>&1 &
	pid=$!
	until_true in_state running
}

exits 4 "the module is not loaded" wsbench show
if [ -e /etc/vm/hosted ]; then
	check_match "run then loads it, in the hosted kernel" "^backend +kernel" \
		"$(wsbench run workload=fib:5 2>&1)"
else
	check_match "run then uses user threads, and says so" "using the user backend" \
		"$(wsbench run workload=fib:5 2>&1)"
fi
check_equal "--backend kernel loads it" '["kernel","ok",3443]' \
	"$(tool '[.backend, .verdict, .answer.nodes]' workload=uts:T6)"
check "and unloads it" unloaded

in_background
kill -KILL $pid
wait $pid 2> /dev/null
check "a killed tool's module is unloaded" until_true unloaded

in_background
keeper=$(grep -l "^PPid:.$pid\$" /proc/[0-9]*/status 2> /dev/null | cut -d/ -f3)
kill -KILL "$keeper" $pid
wait $pid 2> /dev/null
check "if the keeper is killed too, the run still stops" until_true in_state "done"
check "and the module can be unloaded" until_true rmmod wsbench

in_background
wsbench run --backend kernel workload=fib:10 > "$tmp/second" 2>&1 &
second=$!
check "a second tool waits" until_true grep -q waiting "$tmp/second"
check "while show watches" sh -c 'wsbench show | grep "none yet: the run is running"'
kill -INT $pid
wait $pid
check_match "Ctrl-C prints what the first has" "^1 verdict +aborted" \
	"$? $(grep ^verdict "$tmp/out")"
wait $second
check_match "and the second loads the module again" "^0 verdict +ok" \
	"$? $(grep ^verdict "$tmp/second")"
check "and unloads it" unloaded

load deque=abp size=4 work=7 victim=random
exits 2 "no run to show" wsbench show
printf '1 2\n2 3\n' > "$tmp/theirs"
printf '5 6\n' > "$tmp/ours"
wsbench graph "$tmp/theirs" > $sysfs/graph 2> /dev/null
cat $sysfs/graph $sysfs/parameters/* > "$tmp/before"

as_found() {
	flock $sysfs/control cat $sysfs/graph $sysfs/parameters/* | cmp - "$tmp/before"
}

check_equal "the module's settings do not leak in" '["lanes",0,"ok"]' \
	"$(tool '[.config.deque, .config.work, .verdict]' deque=lanes workload=fib:10)"
check_equal "--graph is the one marked" 2 "$(tool .answer.reachable --graph "$tmp/ours")"
check "and all is as it was" as_found
in_background --graph "$tmp/ours" workload=mark
kill -KILL $pid
wait $pid 2> /dev/null
check "after a killed tool too" as_found
check "whose run is stopped" in_state "done"
check_refused "a claim needs the claim file" "^claim 0: must be" $sysfs/control claim 0

check_run "a graph from wsbench graph is marked" workload=mark
get queues/0/stats pop
check_equal "show has the module's counters" "[3,$value]" \
	"$(wsbench show --format json | jq -c '.runs[0] | [.answer.reachable, .queues[0].pop]')"

control arm workload=fib:10
exits 4 "busy with another run" wsbench run workload=fib:5
check "that run is left alone" in_state armed
control stop

exits 4 "not root" /usr/bin/setpriv --reuid=65534 wsbench run workload=fib:5
check_unload "nothing is left"

tap_done
