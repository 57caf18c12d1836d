# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034
# tool.sh, and the module's files for shell tests. These functions set variables instead of
# printing, because a fork is slow in an emulated guest.

. "${0%/*}/../lib/tool.sh"
. "${0%/*}/../lib/tables.sh"

sysfs=/sys/module/wsbench
debugfs=/sys/kernel/debug/wsbench

# Parameters of runs that outlast any test: one stays in the measured window, and one in set-up.
endless="workload=fib:15 duration_ms=3600000"
slow_setup="workload=mark:random:4M duration_ms=3600000"

# load [NAME=VALUE...]: without starting a run.
load() {
	insmod "$WS_MODULE" autostart=0 "$@" || { echo "Bail out! insmod $*"; exit 1; }
}

# put FILE WORD...: one write. It fails if the module refuses.
put() {
	put_file=$1
	shift
	{ printf '%s\n' "$*" > "$put_file"; } 2> /dev/null
}

control() {
	put $sysfs/control "$@"
}

# get FILE NAME: sets $value from that "name value" line of a debugfs file, or to nothing.
get() {
	while read -r get_name value; do
		[ "$get_name" != "$2" ] || return 0
	done < "$debugfs/$1"
	return 1
}

# Waits for the run, and sets $verdict.
finish() {
	read -r verdict < $debugfs/wait
}

# run NAME=VALUE...: sets $verdict, to "refused: why" if the run did not start.
run() {
	if control start "$@"; then
		finish
	else
		get status error
		verdict="refused: $value"
	fi
}

# check_verdict NAME PATTERN: waits for the run. The pattern is the shell's, which needs no grep.
# shellcheck disable=SC2254
check_verdict() {
	finish
	case $verdict in
	$2) pass "$1" ;;
	*) fail "$1" "expected: $2" "     got: $verdict" ;;
	esac
}

# check_run NAME NAME=VALUE...
check_run() {
	check_name=$1
	shift
	run "$@"
	check_equal "$check_name" ok "$verdict"
}

# check_value NAME FILE KEY EXPECTED
check_value() {
	get "$2" "$3"
	check_equal "$1" "$4" "$value"
}

# check_refused NAME PATTERN FILE WORD...: the write fails, and status says why.
check_refused() {
	check_name=$1 check_pattern=$2
	shift 2
	if put "$@"; then
		fail "$check_name" "it was accepted: $*"
	else
		get status error
		check_match "$check_name" "$check_pattern" "$value"
	fi
}

# check_aborts NAME PATTERN NAME=VALUE...: the run is aborted, for that reason.
check_aborts() {
	check_name=$1 check_pattern=$2
	shift 2
	if control start "$@"; then
		check_verdict "$check_name" "aborted: $check_pattern"
	else
		fail "$check_name" "it was refused: $*"
	fi
}

# check_stop NAME: the run that is under way can be stopped.
check_stop() {
	control stop
	check_verdict "$1" "aborted: stopped on request"
}

in_state() {
	get status state 2> /dev/null && [ "$value" = "$1" ]
}

# exceeds FILE NAME NUMBER
exceeds() {
	get "$1" "$2" && [ "$value" -gt "$3" ]
}

# Each task that the last run pushed has run or is left, and some are left.
balances() {
	awk '{ n[$1] += $2 }
		END { exit !n["left"] || n["push"] != n["pop"] + n["steal"] + n["left"] }' \
		$debugfs/queues/*/stats
}

# Sets $threads to the names of the module's threads.
find_threads() {
	threads=
	for find_comm in /proc/[0-9]*/comm; do
		{ read -r find_name < "$find_comm"; } 2> /dev/null || continue
		case $find_name in
		wsbench[/-]*) threads="$threads $find_name" ;;
		esac
	done
}

no_threads() {
	find_threads
	[ -z "$threads" ]
}

# check_unload NAME: no thread remains. The module itself warns if any memory does.
check_unload() {
	rmmod wsbench && until_true no_threads
	check_equal "$1" "0" "$?$threads"
}

# check_recovery NAME: the next run is ok, and then nothing is left.
check_recovery() {
	control stop
	check_run "$1: the next run is ok" workload=fib:15
	check_unload "$1: nothing is left"
}

# pick WORD...: sets $picked to one of them, by a seeded generator.
pick() {
	pick_state=$(((${pick_state:-1} * 1103515245 + 12345) % 2147483648))
	shift $((pick_state / 65536 % $#))
	picked=$1
}
