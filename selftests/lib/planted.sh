# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154
# For tests that change a correct queue. It follows tap.sh, and moves to $tmp with the queues.

cp examples/chase_lev.h selftests/data/queues/* "$tmp"
cd "$tmp" || exit
export XDG_CACHE_HOME="$tmp/cache"

# On a busy machine a check would end before it had got to the last of its parts.
patiently=timeout_ms=600000

# plant FILE SED-SCRIPT: writes the changed file, and sets $planted to its name.
plant() {
	planted=planted.${1##*.}
	sed -E "$2" "$1" > "$planted"
}

# catches MISTAKE FILE FAULT SED-SCRIPT [ARGUMENT...]
catches() {
	mistake=$1 fault=$3
	plant "$2" "$4"
	shift 4
	capture wsbench check --queue "$planted" $patiently "$@"
	check_match "$mistake" "^1 planted: FAULT: .*($fault)" "$status $out$err"
}

# runs FILTER ARGUMENT...: that part of each run, sorted.
runs() {
	filter=$1
	shift
	wsbench run --format json "$@" 2> err | jq -c "[.runs[] | $filter] | unique"
}

# fenced CODE: the simulated time with that in place of pop's fence.
fenced() {
	plant chase_lev.h "/pairs with the thief/s/.*/$1;/"
	runs .elapsed_ns --backend sim --queue "$planted" workload=fib:18 workers=1
}

# costs_a_fence CODE: within 1%, for any change moves the code, and so a branch's prediction.
costs_a_fence() {
	check_equal "$CC: $1 costs as much as a full fence, which is not free" true "$({
		fenced "$1"
		fenced 'atomic_thread_fence(memory_order_seq_cst)'
		fenced ''
	} | jq -s 'add | (.[0] / .[1] - 1 | fabs) < 0.01 and .[1] > 1.1 * .[2]')"
}
