#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Marking a user's graph on user threads.
# test-may-skip: no public data
. "$(dirname "$0")/../lib/tap.sh"
. "$(dirname "$0")/../lib/graph.sh"

check_graphs user

reach "$tmp/absent"
check_match "a missing file is named" "^2 .*absent: No such file" "$status $err"
reach "$tmp"
check_match "so is a folder" "^2 .*Is a directory" "$status $err"
reach /dev/zero
check_match "an endless file that is not text is refused" "^2 .*not plain text" "$status $err"
capture wsbench run --backend user workload=mark
check_match "mark without a graph says what to do" "^2 .*--graph FILE" "$status $err"

printf '0x10 0xAB\n0xAB 0x30\n' > "$tmp/hex"
for root in --root=0xab root=0XAB --list=root=0xab --root=171; do
	capture wsbench run --backend user --graph "$tmp/hex" $root -r 1 -o "$tmp/hex.json"
	check_match "$root names a node" '^answer +reachable 2 ' "$out"
done
capture wsbench replay "$tmp/hex.json" --graph "$tmp/hex" --where root=0xab root=0x30
check_match "so do --where and replay" '^answer +reachable 1 ' "$out"
for root in 0x 0xg 0x1z 0xffffffffffffffff 0x10000000000000010; do
	reach "$tmp/hex" --root $root
	check_match "--root $root is refused" "^2 .*root=$root: must be" "$status $err"
done

# SNAP's email-Eu-core, which has tabs, CRLF and self-loops.
snap=$WS_PUBLIC_DATA/email-Eu-core.txt
for known in 0:965 1:1 524:966; do
	if [ -r "$snap" ]; then
		reach "$snap" --root "${known%:*}"
		check_equal "email-Eu-core from ${known%:*}" "ok ${known#*:}" "$reached"
	else
		skip "email-Eu-core from ${known%:*}" "no public data in $WS_PUBLIC_DATA"
	fi
done
tap_done
