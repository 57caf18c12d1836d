# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034
# tool.sh, for tests that change a correct queue. It moves to $tmp with the queues.

. "${0%/*}/../lib/tool.sh"

cp examples/chase_lev.h selftests/data/queues/* "$tmp"
cd "$tmp" || exit
export XDG_CACHE_HOME="$tmp/cache"

# ASan would measure the whole of a preprocessed file for each match that strstr() finds in it.
ASAN_OPTIONS=$ASAN_OPTIONS:intercept_strstr=0

# Faults for catches(). Many a mistake shows as any of the second, depending on the interleaving.
twice='ran twice'
wrong='ran twice|corrupt|lost|may not see|left a task'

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

# own_array SLOTS: a sed script that gives chase_lev.h so many slots of its own.
own_array() {
	echo "s/wsq_task \*slots;/wsq_task slots[$1];/; s/q->slots = slots;/size = $1;/"
}

# fenced CODE: the simulated time with that in place of pop's fence.
fenced() {
	plant chase_lev.h "/pairs with the thief/s/.*/$1;/"
	measure '.runs[0].elapsed_ns' --backend sim --queue "$planted" workload=fib:18 workers=1
}

# cost_a_fence CODE...: within 1%, for any change moves the code, and so a branch's prediction.
# It sets $unfenced to the time with no fence.
cost_a_fence() {
	full=$(fenced 'atomic_thread_fence(memory_order_seq_cst)') unfenced=$(fenced '')
	for code; do
		check "$CC: $code costs as much as a full fence, which is not free" jq -ne \
			"($(fenced "$code") / $full - 1 | fabs) < 0.01 and $full > 1.1 * $unfenced"
	done
}
