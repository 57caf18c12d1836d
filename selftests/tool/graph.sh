#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Marking a user's graph on user threads.
. "$(dirname "$0")/../lib/tool.sh"
. "$(dirname "$0")/../lib/graph.sh"

check_graphs user
cd "$tmp" || exit

exits 2 'absent: No such file' mark absent
exits 2 'Is a directory' mark .
exits 2 'not plain text' mark /dev/zero
exits 2 '--graph FILE' wsbench run --backend user workload=mark

# misfit BYTES CAUSE: a file that is called a heap dump is refused for what it is.
misfit() {
	printf '%b' "$1" > app.hprof
	exits 2 "app.hprof.*$2" mark app.hprof
}
misfit '' empty
misfit 'JAVA PRO' truncated
misfit '\0\0022portable heap dump\0\0\0\06' OpenJ9
misfit '\0177ELF\02\01\01\0' 'a core file'
misfit '\03757zXZ\0' 'packed with xz'
misfit '4711:\nHeap dump file created\n' 'no heap dump'

printf 'a,weight,b\n1,9,2\n2,9,3\n' > wide
reaches "the first two columns are the default" 2 wide
check_match "and are named" 'took columns 1 \("a"\) and 2 \("weight"\) of 3' "$err"
reaches "--columns chooses the ends by name" 3 wide --columns a,b
reaches "or by number" 3 wide --columns 1,3
check_match "wsbench graph takes --columns too" "3 nodes, 2 edges" \
	"$(wsbench graph --columns a,b wide 2>&1 > /dev/null)"

# endless FIRST LINE [WIDTH]: marks the line FIRST, and then LINE for ever.
endless() {
	{ echo "$1" && yes "$(printf "%-${3-0}s" "$2")"; } 2> /dev/null | mark - memory=1M
}

exits 2 'too large for memory=1M after 262144 edges' endless "1 2" "1 2"
exits 2 'line 4194305: too many lines' endless "" ""
exits 2 'too many lines hold no edge' endless "1 2" "#" 60001
exits 2 'line 1: a quote is not closed' endless '1,2,"' x
check_match "a line without an end is refused" "line 1: longer than 64 KiB" \
	"$(tr '\0' 1 < /dev/zero | mark - 2>&1)"

printf '0x10 0xAB\n0xAB 0x30\n' > hex
for root in --root=0xab root=0XAB --list=root=0xab --root=171; do
	reaches "$root names a node" 2 hex $root -r 1 -o hex.json
done
check_equal "so do --where and replay" 1 "$(wsbench replay hex.json --graph hex \
	--where root=0xab root=0x30 --format json | jq '.runs[].answer.reachable')"
for root in 0x 0xg 0x1z 0xffffffffffffffff 0x10000000000000010; do
	exits 2 "root=$root: must be" mark hex --root $root
done

# As SNAP's files are, with tabs, CRLF and self-loops. 0 to 899 form a cycle, and each of them also
# leads to 900, which leads only to itself. Nothing leads to 901.
awk 'BEGIN {
	for (i = 0; i < 900; i++)
		printf "%d\t%d\r\n%d\t%d\r\n%d\t900\r\n", i, i, i, (i + 7) % 900, i
	printf "900\t900\r\n901\t5\r\n"
}' > snap.txt
for known in 0:901 900:1 901:902; do
	reaches "a graph with cycles, from ${known%:*}" "${known#*:}" snap.txt --root "${known%:*}"
done
tap_done
