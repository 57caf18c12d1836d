# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154
# --graph and --root, the same for both backends. Needs tap.sh.

# reach FILE [WORD...]: sets $reached to the verdict and the answer.
reach() {
	capture wsbench run --backend "$backend" --format json --graph "$@"
	reached=$(echo "$out" | jq -r '.runs[0] | "\(.verdict) \(.answer.reachable)"')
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

	reach "$tmp/edges.csv"
	check_equal "without a root, marking starts at the first node" "ok 2000" "$reached"
	reach - --root 18000000000000002990 order=breadth < "$tmp/edges.csv"
	check_equal "the root is the file's id, and - is standard input" "ok 10" "$reached"
	reach "$tmp/edges.csv" --root 7
	check_equal "a long edge list is chunked" "ok 101 2" \
		"$reached $(echo "$out" | jq '.runs[0].total.array_chunks')"
	reach "$tmp/edges.csv" --root 8
	check_match "an unknown root is named" "^2 .*root=8: no such node" "$status $err"
	make_dump > "$tmp/heap.hprof"
	reach "$tmp/heap.hprof" workers=2
	check_equal "a heap is marked from all its roots" "ok 3" "$reached"
	echo "7,eight" >> "$tmp/edges.csv"
	reach "$tmp/edges.csv"
	check_match "a bad line is named" '^2 .*edges.csv, line 2101: "eight"' "$status $err"
}
