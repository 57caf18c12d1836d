#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Task tables: reading them, analyze --tasks, and what the views of their runs say.
. "$(dirname "$0")/../lib/tool.sh"

cd "$tmp" || exit
printf 'id,ns,after,name\n1,50,,split\n2,4000,1,sort\n3,4100,1,sort\n4,900,2 3,merge\n' > four

# analysis FILTER FILE [ARGUMENT...]
analysis() {
	filter=$1
	shift
	wsbench analyze --format json --tasks "$@" |
		jq -c "def tenths: . * 10 | round / 10; $filter"
}

check_equal "work, span, bound and critical path" \
	'[4,9050,5050,[1,1.8],[["sort",4100],["merge",900],["split",50]],[1,1,2]]' \
	"$(analysis '[.tasks, .work_ns, .span_ns, [.speedup_bound[] | tenths],
		[.critical_path[] | [.name, .ns]], [.sizes[].tasks]]' four --workers 8,1)"

# spelt NAME TEXT: it gives the same analysis, and the same graph for a run.
clean="$(analysis 'del(.command)' four) $(wsbench graph --tasks four 2> /dev/null | cksum)"
spelt() {
	printf '%b' "$2" > spelt
	check_same "$1" "$clean" "$(analysis 'del(.command)' spelt 2> /dev/null) $(
		gzip < spelt | wsbench graph --tasks - 2> /dev/null | cksum)"
}
spelt "rows and columns in any order, with a repeat" \
	'name,After,ID,ns\nmerge,3 2 3,4,900\nsort,1,3,4100\nsplit,,1,50\nsort,1,2,4000'
spelt "a spreadsheet's" '\0357\0273\0277My tasks;;;\r\n;;;\r\nid;ns;after;name\r\n1;50,2;;split\r
2;4000;1;sort\r\n3;4100;1;"sort"\r\n4;900;2,3;merge\r\n;;;\r\n'
spelt "a data frame's" ',id,ns,after,name\n0,1,50.0,[],split\n1,2,4e+03,1.0,sort
2,3,4099.6,[1],sort\n3,4,900.0,"[2, 3]",merge\n'
spelt "R's" '"id" "ns" "after" "name"\n"1" 1 50 NA "split"\n"2" 2 4000 "1" "sort"
"3" 3 4100 "1" "sort"\n"4" 4 900 "2 3" "merge"\n'
spelt "blanks, and no header" '1 50 split\n2  4000 1 sort\n3 4100 1 sort\n4 900 2 3 merge\n'
spelt "tabs under a comment" '# id ns after name\n1\t50\t\tsplit\n# x\n2\t4000\t1\tsort
3\t4100\t1\tsort\n4\t900\t2 3\tmerge\n'
check_same "ids may be sparse, and need not follow the order of work" \
	"$(analysis 'del(.command)' four)" "$(printf '%s\n' id,ns,after,name '7,900,0x10 8,merge' \
	18446744073709551615,50,,split 8,4000,0xffffffffffffffff,sort \
	16,4100,18446744073709551615,sort | analysis 'del(.command)' -)"

# refused PATTERN ROW...
refused() {
	pattern=$1
	shift
	printf '%s\n' id,ns,after,name "$@" > bad
	exits 2 "bad$pattern" wsbench analyze --tasks bad
}
refused ', line 4: a cycle: task 3 waits for 2 \(line 3\)' 1,5,, '2,5,1 4,' 3,5,2, 4,5,3,
refused ', line 2: a cycle: task 1 waits for itself' 1,5,1,
refused ', line 3: task 9 waits for the unknown id 5' 1,5,, 9,5,5,
refused ', line 3: task 2 waits for the unknown id 0' 1,5,, 2,5,0,
refused ', line 4: the id 1 is repeated; line 2' 1,5,, 2,5,, 1,5,,
refused ', line 3: the cost -5 is negative' 1,5,, 2,-5,1,
refused ', line 2: the task has no cost' 1,,,
refused ', line 2: "5us" is not a cost' 1,5us,,
refused ', line 2: the cost 4,000 may be in thousands' '1,"4,000",,'
refused ', line 3: "-1" under "after" is not an id' 1,5,, 2,5,-1,
refused ', line 4: more than 4 cells' 1,5,, 2,5,, 3,5,1,2,merge
refused ', line 2: a quote is not closed' '1,5,,"a' '2,5,1,b"'
refused ', line 3: the costs add up to over' 1,9007199254740992,, 2,1,,
refused ': every cost is 0' 1,0,,
refused ': no tasks'
printf 'id,us,after\n1,5,\n' > bad
exits 2 'line 1: the header has no column "ns"' wsbench analyze --tasks bad
printf 'job,length,needs\n1,5,\n' > bad
exits 2 'line 1: the header has no column "id"' wsbench analyze --tasks bad
printf '2,5,\n3,5,\n4,900,2,3\n' > bad
exits 2 'line 3: .*quote' wsbench analyze --tasks bad
printf '1 2\n2 3\n' > bad
exits 2 'an edge list is for --graph' wsbench run --backend user --tasks bad
endless() {
	{ echo id,ns,after && yes "$1"; } 2> /dev/null | wsbench run --tasks - memory=1M
}
exits 2 'too large for memory=1M' endless 1,1,
exits 2 'too many lines hold no task' endless ''
exits 2 'leave out --graph' wsbench run --tasks four --graph four
exits 2 'one argument too many' wsbench analyze --tasks four four
exits 2 'no task graph is loaded' wsbench run --backend user --graph bad workload=tasks
exits 2 'only workload=tasks runs' wsbench run --tasks four workload=tasks:tree:8
exits 2 'no graph is loaded' wsbench run --backend user --tasks four -L workload=mark

exits 2 'line 1: this is a task graph, .*ignores costs and joins; use --tasks' wsbench analyze four
printf 'id,cost,after\n1,5,\n2,5,1\n' > costs
says "so does one whose header is only like that" 'use --tasks' wsbench analyze costs
printf '1 2\n1 3\n2 4\n3 4\n' > diamond
says "an edge list with joins points to --tasks" '^0 .*If these are tasks.*looks like a task gr' \
	wsbench analyze diamond
echo 4 1 >> diamond
check_no_match "one with a cycle does not" tasks "$(wsbench analyze diamond 2>&1)"

# phase SERIAL COUNT NS: a serial task, and then so many that one more joins.
phase() {
	awk -v serial="$1" -v count="$2" -v ns="$3" 'BEGIN {
		printf "id,ns,after,name\n0,%d,,<b>*read*\n", serial
		for (i = 1; i <= count; i++)
			printf "%d,%d,0,part\n", i, ns
		printf "%d,0,", i
		while (--i)
			printf "%d ", i
		print ",end"
	}'
}

phase 1000000000 300 10000000 > amdahl
check_equal "the expected speed-up counts whole turns, and gains follow Amdahl's law" \
	'[[2,4],[1.6,2.7],[["<b>*read*",1.5,2.25],["part",1.2,1],["end",1,1]]]' \
	"$(analysis '[[.speedup_bound[] | tenths], [.speedup_expected[] | tenths], [.names[] |
		[.name, (.gain_if_twice_as_fast, .gain_if_parallel | . * 100 | round / 100)]]]' \
		amdahl --workers 2,6)"
phase 0 300 10000000 > turns
check_equal "300 equal tasks take two turns on 256 workers, and a little" 148 \
	"$(analysis '.speedup_expected["256"] | floor' turns)"
says "it ends with the span, and the code to blame" \
	'more than 4.0x .*simulated, .*cache traffic.* if "<b>\*read\*", .* were parallel\. $' \
	wsbench analyze --tasks amdahl
says "a name stays text in Markdown" '\| \\<b\\>\\\*read\\\* \|' \
	wsbench analyze --tasks amdahl --format markdown
says "or with nothing to blame" 'allow up to 300.0x .* expect 4.0x on 4 workers' \
	wsbench analyze --tasks turns --workers 4
says "or with the number of tasks" 'too few or too uneven .* 2.0 times that speed if' \
	wsbench analyze --tasks turns
phase 0 20000 10 > fine
says "or with the grain, here after a line of over 64 KiB" 'queueing, stealing .* lose the most' \
	wsbench analyze --tasks fine --workers 4

# One long task beside 700 short ones. A worker starts with its newest.
{ echo id,ns,after && echo 0,100000000, && seq -f %g,1000000, 700; } > late
says "or with the order" 'critical path too late: expect 4\.3x .* of the 8\.0x' \
	wsbench analyze --tasks late --workers 8

# Nine cells, each of which waits for its neighbours in the last step. Those can run ahead.
awk 'BEGIN {
	print "id,ns,after"
	for (i = 0; i < 1800; i++) {
		j = i - 9
		print i ",1000000," (j < 0 ? "" : j " " j - (j % 9 > 0) " " j + (j % 9 < 8))
	}
}' > stencil
check_equal "nine tasks a step do not take two turns on eight workers" true \
	"$(analysis '.speedup_expected["8"] > 7' stencil --workers 8)"

awk 'BEGIN {
	print "id,ns,after\n0,0,"
	for (i = 0; i < 9000; i += 9) {
		for (j = i + 1; j < i + 9; j++) {
			print j ",5000," i
			all = (j > i + 1 ? all " " : "") j
		}
		print j ",900," all
	}
}' > phases
check_equal "workers stay awake between short phases, as they do in a run" true \
	"$(measure '.runs[0] | .work_ns / .elapsed_ns / .speedup_expected - 1 | fabs < 0.3' \
		--machine large workers=8 --tasks phases)"
wsbench analyze --tasks amdahl -o amdahl.svg > /dev/null
check "its picture says what it leaves out" grep -q 'simulated, without .* cache traffic' amdahl.svg

lost() {
	wsbench run --machine large "$@" | sed -n 's/^Lost time: \([a-z ]*\):.*/\1/p' | paste -sd,
}
check_equal "lost time: the span" "the span" \
	"$(lost workers=16 workload=tasks:tree:256:merge_ns=900)"
check_equal "the grain" "too fine a grain" "$(lost workers=4 --tasks fine)"
check_equal "none, with a better grain" "" \
	"$(lost workers=4 workload=tasks:tree:64k:leaf_ns=9:fork_ns=9:join_ns=9 grain_ns=9000)"
says "too coarse a grain is not the program's span" 'after merging, so try a smaller grain_ns' \
	wsbench run --machine large workers=8 --tasks turns grain_ns=2000000000
check_equal "the queue" "the queue" \
	"$(lost workers=8 workload=tasks:tree:1k:leaf_ns=9000 deque=heartbeat heartbeat_us=1000)"

phase 1000000 300 10000 > short
wsbench run --machine large --tasks short -L workers=1,2,16 -r 1 -o short.json > summary
check_equal "a run has its answer, its caveat and its bounds, and keeps to them" \
	'[[302,true,4000000,1010000,true,true]]' "$(jq -c '[.runs[] | [.answer.tasks, .synthetic,
		.work_ns, .span_ns, .work_ns / .elapsed_ns <= .speedup_bound,
		(.work_ns / .elapsed_ns / .speedup_expected - 1 | fabs < 0.15)]] |
		unique' short.json)"
check "a summary says what it leaves out" grep -q 'synthetic: .*own cache traffic' summary
wsbench plot short.json -o short.svg
check_equal "the plot draws both bounds" 3 \
	"$(grep -cE '<text>.*(work over span|expected from the graph|own cache traffic)' short.svg)"
exits 2 'ran a task graph: add --tasks short' wsbench replay short.json
says "a replay needs the same tasks" '^2 .*not the saved runs' \
	wsbench replay short.json --tasks four
check_same "a replay gives the same times" "$(jq -c '[.runs[].elapsed_ns] | sort' short.json)" \
	"$(wsbench replay short.json --tasks short --format json |
		jq -c '[.runs[].elapsed_ns] | sort')"
check_equal "on real threads too, a task takes at least its cost" '[true]' \
	"$(runs '.elapsed_ns >= .span_ns' --backend user --tasks short -L workers=1,2,8 -r 1)"
tap_done
