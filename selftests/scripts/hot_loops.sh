#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The kernel's compiler flags give the module's push and pop loops other registers and another
# layout than the tool's. What decides their cost must still agree: the fences, the atomic
# instructions and the functions that are not inlined. User-Mode Linux has fences of its own,
# which the module must not use.
# test-suite: all
# test-timeout: 1800
# test-may-skip: x86-64

. "$(dirname "$0")/../lib/tap.sh"

[ "$(uname -m)" = x86_64 ] || skip_all "it reads x86-64 instructions"
export MAKEFLAGS=
object=kmod/workloads/pushpop.o
tool=build/obj
module=build/module/6.12-amd64
hosted=build/module/hosted-amd64

# costly FOLDER FUNCTION: its kinds of fence, atomic instruction and call, one to a line.
costly() {
	objdump -dr --no-show-raw-insn --disassemble="$2" "$1/$object" | awk '
		$2 == "lock" { print $2, $3 }
		$2 ~ /fence$/ || ($2 == "xchg" && $3 ~ /\(/) { print $2 }
		/call +\*|__x86_indirect_thunk/ { print "indirect call" }
		called && $2 == "R_X86_64_PLT32" && $3 ~ /^ws_/ { print "call", $3 }
		{ called = $2 == "call" }' | sort -u
}

# fences FOLDER: each function of that module, with its kinds of fence and atomic instruction.
fences() {
	objdump -d --no-show-raw-insn "$1"/kmod/workloads/*.o "$1"/kmod/queues/*.o | awk '
		/>:$/ { name = $2; sub(/[.>].*/, "", name) }
		$2 == "lock" { print name, $2, $3 }
		$2 ~ /fence$/ || ($2 == "xchg" && $3 ~ /\(/) { print name, $2 }' | sort -u
}

# Tests in a guest may be building the same files at this moment.
check "the hosted kernel" scripts/cache hosted-amd64
check "all three builds" flock build/lock make "$tool/$object" $module/wsbench.ko $hosted/wsbench.ko

for loop in $(nm "$tool/$object" | awk '$3 ~ /^ws_loop_[a-z_]*$/ { print $3 }'); do
	check_equal "$loop" "$(costly $tool "$loop")" "$(costly $module "$loop")"
done
check_match "chase-lev fences in the module" '^lock add' \
	"$(costly $module ws_loop_pushpop_chase_lev_count)"
check_equal "split has only direct calls in the module" call \
	"$(costly $module ws_loop_pushpop_split_count | cut -d ' ' -f 1 | uniq)"
check_same "the hosted module's hot loops have the native one's fences" \
	"$(fences $module | grep '^<ws_loop_')" "$(fences $hosted | grep '^<ws_loop_')"
check_no_match "and its queues have no fence instruction" 'fence$' "$(fences $hosted)"
for folder in $module $hosted; do
	check_no_match "$folder does not clear a cursor for each task" 'rep stos' \
		"$(objdump -d --disassemble=ws_packets_fill "$folder/kmod/queues/packets.o")"
done
tap_done
