#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Marking a user's graph on user threads.
. "$(dirname "$0")/../lib/tap.sh"
. "$(dirname "$0")/../lib/graph.sh"

check_graphs user

reach "$tmp/absent"
check_match "a missing file is named" "^2 .*absent: No such file" "$status $err"
reach "$tmp"
check_match "so is a folder" "^2 .*Is a directory" "$status $err"
reach /dev/zero
check_match "an endless file that is not text is refused" "^2 .*not plain text" "$status $err"

# misfit BYTES CAUSE: a file that is called a heap dump is refused for what it is.
misfit() {
	printf '%b' "$1" > "$tmp/app.hprof"
	reach "$tmp/app.hprof"
	check_match "a file is refused as $2" "^2 .*app.hprof.*$2" "$status $err"
}
misfit '' empty
misfit 'JAVA PRO' truncated
misfit '\0\0022portable heap dump\0\0\0\06' OpenJ9
misfit '\0177ELF\02\01\01\0' 'a core file'
misfit '\03757zXZ\0' 'packed with xz'
misfit '4711:\nHeap dump file created\n' 'no heap dump'

capture wsbench run --backend user workload=mark
check_match "mark without a graph says what to do" "^2 .*--graph FILE" "$status $err"

printf 'a,weight,b\n1,9,2\n2,9,3\n' > "$tmp/wide"
reach "$tmp/wide"
check_match "the columns that were taken are named" \
	'^ok 2 .*took columns 1 \("a"\) and 2 \("weight"\) of 3' "$reached $err"
for columns in a,b 1,3; do
	reach "$tmp/wide" --columns $columns
	check_equal "--columns $columns chooses the ends" "ok 3" "$reached"
done
check_match "wsbench graph takes --columns too" "3 nodes, 2 edges" \
	"$(wsbench graph --columns a,b "$tmp/wide" 2>&1 > /dev/null)"

# endless FIRST LINE: the message for the line FIRST, and then LINE for ever.
endless() {
	{ echo "$1" && yes "$2"; } 2> /dev/null |
		wsbench run --backend user --graph - memory=1M 2>&1
}

check_match "endless edges are refused once they exceed memory" \
	"too large for memory=1M after 262144 edges" "$(endless "1 2" "1 2")"
check_match "endless blank lines are refused" "line 4194305: too many lines" "$(endless "" "")"
comment=$(printf '#%60000s' '')
check_match "so are endless comments" "too many lines hold no edge" "$(endless "1 2" "$comment")"
check_match "and a quote without an end" "line 1: a quote is not closed" "$(endless '1,2,"' x)"
check_match "and a line without an end" "line 1: longer than 64 KiB" \
	"$(tr '\0' 1 < /dev/zero | wsbench run --backend user --graph - 2>&1)"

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

# As SNAP's files are, with tabs, CRLF and self-loops. 0 to 899 form a cycle, and each of them also
# leads to 900, which leads only to itself. Nothing leads to 901.
awk 'BEGIN {
	for (i = 0; i < 900; i++)
		printf "%d\t%d\r\n%d\t%d\r\n%d\t900\r\n", i, i, i, (i + 7) % 900, i
	printf "900\t900\r\n901\t5\r\n"
}' > "$tmp/snap.txt"
for known in 0:901 900:1 901:902; do
	reach "$tmp/snap.txt" --root "${known%:*}"
	check_equal "a graph with cycles, from ${known%:*}" "ok ${known#*:}" "$reached"
done
tap_done
