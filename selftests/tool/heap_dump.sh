#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Dumps that a real JVM makes here: their counts, analyze, and marking them.
# test-timeout: 600
. "$(dirname "$0")/../lib/tool.sh"

# These programs end before the optimizing compiler would pay for itself.
export JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1

check "the program compiles" javac -d "$tmp" selftests/data/Heap.java
cd "$tmp" || exit

# These options leave no filler or archived object that only one of the two counts would see.
mkfifo input
java -Xshare:off -XX:+UseSerialGC -XX:MarkSweepDeadRatio=0 Heap mixed 60000 wait < input > ready &
jvm=$!
exec 3> input
until_true grep -qs ready ready
for _ in warm-up count; do
	jcmd $jvm GC.class_histogram > histogram
done
jcmd $jvm GC.heap_dump "$tmp/app.hprof" > /dev/null
jcmd $jvm GC.heap_dump -gz=1 "$tmp/app.hprof.gz" > /dev/null
exec 3>&-
wait $jvm

# instances PATTERN: the histogram's count of the classes whose names match.
instances() {
	awk -v pattern="$1" '$1 ~ /:$/ && $4 ~ pattern { sum += $2 } END { print sum }' histogram
}

# analysis FILTER ARGUMENT...
analysis() {
	filter=$1
	shift
	wsbench analyze --format json "$@" 2> err | jq -c "$filter"
}

check_equal "the counts are those of the JVM's histogram" \
	"[$(instances .),$(instances '^[[][[L]'),$(instances '^[[][A-KM-Z]')]" \
	"$(analysis '[.objects, .object_arrays, .primitive_arrays]' app.hprof)"
check_same "a gzipped dump through a pipe gives the same" "$(analysis 'del(.command)' app.hprof)" \
	"$(cat < app.hprof.gz | analysis 'del(.command)' -)"
check_equal "the chain and the array are named" \
	'["20,001 deep through Link.next, from the static Heap.list",20000]' \
	"$(analysis '[.chains[0].description, .arrays[0].references]' app.hprof)"
check_equal "the bound is reachable / (k + beyond / P), at the end of the list" '[1,true]' \
	"$(analysis '[.speedup_bound["1"], (.speedup_bound["64"] - .reachable / (.depth + 1 / 64) |
		fabs < 1e-6)]' app.hprof --workers 64,1)"

wsbench analyze app.hprof --workers 2,16 -o shape.svg > said 2> err
check_match "one conclusion" '^No collector can mark this heap more than [34]\.[0-9]x' "$(cat said)"
check_match "which says what it covers" 'marking the whole heap' "$(xargs -d'\n' < said)"
check "the picture has both axes" grep -q 'distance from a root' shape.svg
# With this much work in each task, every object takes about one step.
says "its command runs, and Lost time blames the chain" '^0 .*a chain 20,001 objects deep' \
	sh -c "$(sed -n 's/^    \(wsbench run\)/\1/p' said) work=1k"
reachable=$(analysis .reachable app.hprof)
check_equal "each run marks what is reachable, with fanout" "[[\"ok\",$reachable,\"fanout\"]]" \
	"$(jq -c '[.runs[] | [.verdict, .answer.reachable, .config.chunking]] | unique' \
		marking.json)"
check_no_match "no result holds a name or a string" 'Link|java\.|not-for' "$(cat marking.json)"
wsbench plot marking.json -o speed.svg
check "the speed-up plot shows the bound" grep -q 'the most that the graph allows' speed.svg

check_equal "user threads agree, and all get roots" "[[$reachable,true]]" \
	"$(runs '[.answer.reachable, all(.queues[]; .push > 100)]' \
		--backend user --graph app.hprof workers=3 -L order=depth,breadth -r 1)"
check "only arrays are chunked" test "$(analysis .object_arrays app.hprof)" -ge "$(measure \
	'.runs[0].total.arrays_chunked' --backend user --graph app.hprof chunk=1 chunking=tail)"

java Heap weak 20000 weak.hprof
check_equal "weak references are no short cuts into a chain" 20001 "$(analysis .depth weak.hprof)"
java Heap class-value 20000 value.hprof
check_equal "a list that only a class's own field leads to is marked" '[20002,true]' \
	"$(analysis '[.depth, .unaccounted < 2000]' value.hprof)"

# uncollected SHAPE [OBJECTS]: a dump with all its garbage.
uncollected() {
	java -XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC \
		Heap "$1" "${2:-200000}" "$1.hprof" > /dev/null
}
uncollected weakly-held
check_equal "a list that is held only weakly is not" '[200,true]' \
	"$(analysis '[(.weakly_held / 1000 | floor), .depth < 100]' weakly-held.hprof)"
uncollected dropped
check_equal "a heap that is largely unaccounted for has a bound for either case" '[true,true,1]' \
	"$(analysis '[.unaccounted >= 200000, .speedup_bound["8"] > 7.9,
		(.speedup_bound_if_live["8"] | floor)]' dropped.hprof)"
for format in table markdown json; do
	wsbench analyze dropped.hprof --format $format -o both.svg > said 2> err
	check_match "its $format gives both" 'garbage.*live.* 1\.[0-9]x.* 199,999 deep' \
		"$(xargs -d'\n' < said)"
done
check "and so does its picture" grep -q 'if they are live' both.svg
wsbench run --machine large --graph dropped.hprof workers=128 -o part.json > /dev/null 2>&1
check_equal "a run on it has a caveat, and no bound" '[true,null]' \
	"$(jq -c '.runs[0] | [.unaccounted, .speedup_bound]' part.json)"
uncollected dropped-both
check_match "two bounds that agree decide nothing if the list alone may be live" \
	'deep through Link.next.* If only some are live' \
	"$(analysis .conclusion dropped-both.hprof --workers 8)"
uncollected list 20000
check_match "garbage does not hide a chain that is known to be live" \
	'Either way, no collector .* 20,001 deep through Link.next, from the static Heap.list' \
	"$(analysis .conclusion list.hprof)"
says "a replay on another dump says that the reader has changed" \
	'^2 .*not the graph.* read the dump differently' wsbench replay part.json --graph list.hprof
check_match "a count beyond the simulated machine's is clamped" 'workers=1,256 ' \
	"$(analysis .command weak.hprof --workers 512,1024)"
check_match "the bound is qualified where references outnumber objects" 'references for each' \
	"$({ seq 20 | awk '{ print $1, $1 + 1 }'; yes '1 2' | head -n 1000; } |
		analysis .conclusion -)"

# shellcheck disable=SC2016
LC_ALL=C sed 's/Link/<|*`/g' app.hprof > odd.hprof
check_match "a class's name stays text in Markdown" \
	'^- 20,001 deep through \\?(<|&lt;)\\\|\\\*\\`' \
	"$(wsbench analyze odd.hprof --format markdown 2> err)"

head -c 1000000 app.hprof > cut.hprof
exits 2 'cut.hprof, offset [0-9]+: the dump is truncated' wsbench analyze cut.hprof
head -c 100000 app.hprof.gz > cut.gz
exits 2 'gzip data is cut short near offset' wsbench run --backend user --graph cut.gz

printf '1 2\n2 3\n1 4\n9 1\n' | gzip > "it's.gz"
check_equal "an edge list, gzipped" '[5,4,1,4,2,1.6,null]' \
	"$(analysis '[.objects, .references, .roots, .reachable, .depth, .speedup_bound["2"],
		.classes]' "it's.gz")"
check_equal "from another root" '[5,3]' "$(analysis '[.reachable, .depth]' "it's.gz" --root 9)"
check "its command quotes the file's name" \
	sh -c "$(analysis .command "it's.gz" --workers 2 | jq -r . | grep . || echo false)"
for words in "--workers 0" "--workers 1,,2" "--format csv" "-o x.pdf" "--root 5" "--columns 1,2"; do
	# shellcheck disable=SC2086
	exits 2 '' wsbench analyze app.hprof $words
done
tap_done
