# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154
# --graph and --root, the same for both backends. It follows tool.sh.

# mark FILE [ARGUMENT...]
mark() {
	wsbench run --backend "$backend" --graph "$@"
}

# reaches NAME NODES FILE [ARGUMENT...]: the run is ok. $out has its result.
reaches() {
	name=$1 nodes=$2
	shift 2
	capture mark "$@" --format json
	check_equal "$name" "ok $nodes" \
		"$(echo "$out" | jq -r '.runs[0] | "\(.verdict) \(.answer.reachable)"')"
}

# A dump in the old format, of four empty arrays with 4-byte ids. All but the last are roots.
make_dump() {
	printf 'JAVA PROFILE 1.0.1\0\0\0\0\4\0\0\0\0\0\0\0\0\14\0\0\0\0\0\0\0\107'
	for id in a b c d; do
		[ $id = d ] || printf '\377\0\0\0%s' $id
		printf '#\0\0\0%s\0\0\0\0\0\0\0\0\10' $id
	done
}

# check_graphs BACKEND: on a chain of 2,000 nodes with 64-bit ids, and a hub that leads to its tail.
check_graphs() {
	backend=$1
	awk 'BEGIN {
		printf "source,target\r\n"
		for (i = 1000; i < 2999; i++)
			printf "1800000000000000%d,1800000000000000%d\r\n", i, i + 1
		for (i = 2900; i < 3000; i++)
			printf "7,1800000000000000%d\r\n", i
	}' > "$tmp/edges.csv"

	reaches "without a root, marking starts at the first node" 2000 "$tmp/edges.csv"
	reaches "the root is the file's id, and - is standard input" 10 \
		- --root 18000000000000002990 order=breadth < "$tmp/edges.csv"
	reaches "a hub" 101 "$tmp/edges.csv" --root 7
	check_equal "its long edge list is chunked" 2 \
		"$(echo "$out" | jq '.runs[0].total.array_chunks')"
	exits 2 'root=8: no such node' mark "$tmp/edges.csv" --root 8
	make_dump > "$tmp/heap.hprof"
	reaches "a heap is marked from all its roots" 3 "$tmp/heap.hprof" workers=2
	echo "7,eight" >> "$tmp/edges.csv"
	exits 2 'edges.csv, line 2101: "eight"' mark "$tmp/edges.csv"
}
