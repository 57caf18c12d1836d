#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# check and the simulator see all that a queue does, or refuse it, with gcc and with clang.
# test-suite: all
# test-timeout: 1200
# shellcheck disable=SC2016,SC2086
. "$(dirname "$0")/../lib/planted.sh"

small="workload=fib:12 workers=2"

# in_pop CODE [DECLARATIONS]: plants the code on line 43, in pop.
in_pop() {
	plant chase_lev.h "s/^\tbool won;/& $1/; 13s/^/${2-}/"
}

# refused NAME PATTERN [FLAGS]: what was planted is refused with its line, but runs on real threads.
refused() {
	for command in check "run --backend sim $small"; do
		capture wsbench $command --queue "$planted" --queue-flags "${3-}"
		check_match "$CC: $1 is refused by ${command%% w*}" \
			"^2 wsbench: .*$planted:43: the queue .*$2" "$status $err"
	done
	check_equal "$CC: it runs on real threads" '["ok"]' \
		"$(runs .verdict --queue "$planted" --queue-flags "${3-}" $small)"
}

# late NAME COPY [DECLARATIONS]: a thief copies its slot so, after the CAS.
late() {
	plant chase_lev.h "13s/^/struct wide { wsq_task task; long more[5]; }; ${3-}/
		s/wsq_task \*slots;/struct wide slots[4];/; s/q->slots = slots;/size = 4;/
		/slots\[top & /d; s/(slots\[\w+ & q->mask\])/\1.task/
		s/return (atomic_compare.*top) \+ 1\);/struct wide copy,\
		*slot = q->slots + top % 4;\
		if (!\1 + 1)) return 0; $2; *task = copy.task; return 1;/"
	capture wsbench check --queue "$planted"
	check_match "$CC: $1 is seen" '^1 planted: FAULT: .*(ran twice|corrupt|lost|may not see)' \
		"$status $out$err"
}

case $(uname -m) in
x86_64)
	fence='asm volatile("lock; addl $0,-4(%%rsp)" ::: "memory")'
	spelled='asm volatile(".byte 0x0f, 0xae, 0xf0" ::: "memory")'
	intrinsic='__builtin_ia32_mfence()' pause='asm volatile("rep; nop")'
	weak='__builtin_ia32_sfence()'
	access='asm volatile("lock incq %0" : "+m"(spare))' named='lock inc'
	;;
*)
	fence='asm volatile("dmb ish" ::: "memory")'
	spelled='asm volatile(".inst 0xd5033bbf" ::: "memory")'
	intrinsic='__sync_synchronize()' pause='asm volatile("yield")'
	weak='asm volatile("dmb ishst" ::: "memory")'
	access='asm volatile("ldar xzr, %0" : "+Q"(spare))' named='ldar'
	;;
esac

echo 'int helper(int x) { return x; }' > helper.c
cc -shared -fPIC helper.c -o libhelper.so

for CC in gcc clang; do
	export CC
	cost_a_fence "$fence" "$spelled" "$intrinsic"
	check "$CC: a pause costs time" test "$(fenced "$pause")" -gt "$unfenced"
	catches "$CC: a fence for stores alone is too weak" chase_lev.h "ran twice" \
		"/pairs with the thief/s/.*/$weak;/"

	late "an inlined copy" '__builtin_memcpy(\&copy, slot, 24)'
	late "a long copy" 'memmove(\&copy, slot, sizeof(copy) - !top)' '\n#include <string.h>\n'
	late "an argument" 'copy.task = first(*slot)' \
		'__attribute__((noinline)) wsq_task first(struct wide wide) { return wide.task; }'
	late "a function that turns the sanitizer off" 'hide(\&copy, slot)' \
		'__attribute__((no_sanitize("thread"), noinline)) void hide(void *to, void *from) \
		{ *(wsq_task *)to = *(wsq_task *)from; }'

	in_pop "$access;" "static long spare;"
	refused "an access in assembly" "$named"
	in_pop 'if (last == 99) helper(1);' 'int helper(int);'
	refused "a call that is seldom made" "helper" "-L. -lhelper"
	in_pop 'int (*volatile call)(int) = helper; call(1);' 'int helper(int);'
	refused "a call through a pointer" "helper" libhelper.so

	in_pop 'if (last < -9) { printf("%p", q); abort(); }' \
		'int printf(const char *, ...); void abort(void);\
		void dump(void) { printf("%d", 1); }'
	check_equal "$CC: what is never called, or leads to an abort, is not refused" '["ok"]' \
		"$(runs .verdict --backend sim --queue "$planted" $small)"
done
unset CC

in_pop 'int mine; long *theirs = atomic_exchange(\&post, (long *)\&mine); \
	if (theirs) won = *(volatile int *)theirs;' 'static long *_Atomic post;'
exits 2 "planted.h:44: .*another thread's stack" \
	wsbench run --backend sim --queue "$planted" workload=fib:20 workers=4

plant batches.hpp "s/.*the owner's.*/& if (q->tasks.size() == 2) throw 1;/"
capture wsbench check --queue "$planted"
check_match "so is an exception" '^2 .*planted.hpp:32: the queue throws' "$status $err"

plant chase_lev.h '13s/^/static _Atomic long pushes;/; s/^\tq->slots\[bottom/pushes++; &/'
check_equal "a file-scope counter is the busiest line, and costs time" '["pushes",true]' \
	"$(measure '.runs | INDEX(.config.deque) |
		[.planted.lines[0].name, .planted.elapsed_ns > 3 * .chase_lev.elapsed_ns]' \
		--machine large workers=24 workload=fib:20 -r 1 \
		--queue "$planted" --queue chase_lev.h)"
tap_done
