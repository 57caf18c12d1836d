#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each parameter at its limits, past them, empty and garbage, in sysfs and in insmod.

. "$(dirname "$0")/../lib/module.sh"

# NAME|what it takes, each spelt as it reads back|what it refuses, besides nothing and garbage
table='
deque|'$designs' workqueue workqueue-unbound|0
size|4 16M|0 2 1000 32M
pad|0 64 256|32 512
pad_scope|all queues|0
overflow|shared refill private|0
victim|local sticky best2 random near|0
steal|one half|0 1
rescue_us|0 1000000|1000001 1k
heartbeat_us|1 1000000|0 1000001
terminate|chain master spin|0
restraint|on off|0
affinity_scope|default cpu smt cache cache_shard numa system|0
cpus|0 0-1,3 8191|8192 3-1 0,,1
workers|1 1k|0 1025
workload|uts:T1 fib:10|0 fib:9999 uts:T9
work|0 1G|1073741825
grain_ns|0 60000000000|60000000001
chunk|0 1G|1073741825
chunking|tail fanout|0
order|depth breadth|0
producers|0 256|257
slice_us|0 60000000|60000001
pause_us|0 10000|10001 1k
pause_period_us|100 10000000|0 99 10000001
rounds|1 1G|0 1073741825
seed|0 18446744073709551615|18446744073709551616 1k
duration_ms|0 86400000|86400001
timeout_ms|1 86400000|0 86400001
memory|1 1024G|0 1099511627777 17179869184G
root|0 18446744073709551614|18446744073709551615
check|full answer|0
counters|on off|0
events|none cycles,instructions|0 cycles,nothing
timeline|0 1M|1048577
autostart|1 0|2
'

# Each of these functions adds what it finds wrong to $wrong.
takes() {
	put "$sysfs/parameters/$1" "$2"
	read -r now < "$sysfs/parameters/$1"
	[ "$now" = "${3-$2}" ] || wrong="$wrong [$2 reads back as $now]"
}

refuses() {
	read -r before < "$sysfs/parameters/$1"
	! put "$sysfs/parameters/$1" "$2" || wrong="$wrong [$2 was accepted]"
	read -r now < "$sysfs/parameters/$1"
	[ "$now" = "$before" ] || wrong="$wrong [$2 changed it to $now]"
	get status error
	case $value in
	"$1=$2: "?*) ;;
	*) wrong="$wrong [$2 gave \"$value\"]" ;;
	esac
}

# refuses_to_load NAME PATTERN WORD...: sets $logged to what the kernel said.
refuses_to_load() {
	name=$1 pattern=$2
	shift 2
	echo "trying: $name" > /dev/kmsg
	if insmod "$WS_MODULE" "$@" 2> /dev/null; then
		fail "$name" "it loaded"
		rmmod wsbench
	else
		logged=$(dmesg | sed -n "H; /trying: $name/h; \${g; p}")
		check_match "$name" "wsbench: $pattern" "$logged"
	fi
}

printf %s "$table" | grep . > "$tmp/table"
load
check_equal "the table has every parameter" "$(cd $sysfs/parameters && printf '%s\n' * | sort)" \
	"$({ cut -d'|' -f1 "$tmp/table"; echo fail_nth; } | sort)"
while IFS='|' read -r name good bad; do
	wrong=
	for word in $good; do
		takes "$name" "$word"
	done
	for word in $bad "" -1 %s%n "1 1"; do
		refuses "$name" "$word"
	done
	[ "$name" = autostart ] || takes "$name" AUTO auto
	check_equal "$name in sysfs" "" "$wrong"
done < "$tmp/table"

wrong=
takes deque Chase-Lev chase-lev
takes size 2048 2k
check_equal "case and suffixes" "" "$wrong"
check_refused "a value cannot add a line to status" '^seed=1\?state idle: ' \
	$sysfs/parameters/seed "1
state idle"
check_match "a refusal is in the log too" 'wsbench: seed=1\?state idle: ' "$(dmesg | tail -n 5)"
check_refused "a combination is refused at the start" '^steal=half: deque=chase-lev' \
	$sysfs/control start steal=half
check_refused "and by arm" '^cpus=8191: CPU 8191 is offline' $sysfs/control arm cpus=8191

# A product of two maxima that wrapped would make a short run, or a small allocation.
check_refused "the most workers with the largest rings" '^memory=1G: ' \
	$sysfs/control start workers=1k size=16M
check_refused "the most workers with the longest timelines" '^memory=1G: ' \
	$sysfs/control start workers=1k timeline=1M
check_aborts "the most rounds with the most work" '*timeout_ms*' \
	workload=fib:20 rounds=1G work=1G timeout_ms=50
check_run "the longest limits" workload=fib:10 timeout_ms=86400000 memory=1024G slice_us=60000000
check_unload "rmmod"

# An insmod is slow, so one gets every bad word. The kernel tries them all, and logs each for which
# it will refuse the module.
bad_words=$(sed 's/|.*[| ]/=/' "$tmp/table")
# shellcheck disable=SC2086
refuses_to_load "a bad word for each parameter" "" $bad_words
for word in $bad_words; do
	case $logged in
	*"wsbench: $word: "*"\`${word#*=}' invalid for parameter \`${word%%=*}'"*)
		pass "$word in insmod" ;;
	*) fail "$word in insmod" "$logged" ;;
	esac
done
refuses_to_load "an empty value" 'size=: must be a power of two from 4 to 16M' size=
refuses_to_load "no value" 'size=: must be a power of two' size
refuses_to_load "a combination" 'steal=half: deque=abp' deque=abp steal=half
tap_done
