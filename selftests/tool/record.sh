#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench record, on programs whose made-up clock makes every cost known. They are in lib/record.
. "$(dirname "$0")/../lib/tool.sh"

sources=$PWD/selftests/lib/record include=$PWD/include
cd "$tmp" || exit
gcc -D_GNU_SOURCE -O2 -c "$sources/clock.c"

# analysis FILTER COMMAND...: what jq makes of its recording. Times are in whole milliseconds.
analysis() {
	filter=$1
	shift
	rm -f tasks.csv
	wsbench record -- "$@" > out 2> err
	wsbench analyze --tasks tasks.csv --format json |
		jq -c "def ms: . / 1e6 | round; def times: [.work_ns, .span_ns | ms]; $filter"
}

# shape NAME WORK SPAN [NOTE]
shape() {
	check_match "$compiler, $1: work $2, span $3, ${4:-and no note}" \
		"^\[\[$2,$3\],\"${4:+.*$4.*}\"\]$" \
		"$(analysis '[times, (.notes | join(" "))]' "./$compiler" "$1")"
}

if_gcc() {
	[ "$compiler" != gcc ] || echo "$1"
}

line_of() {
	sed -n "/$1/=" "$sources/shapes.c" | head -n 1
}

for compiler in gcc clang; do
	$compiler -O2 -g -gdwarf-4 -fopenmp -rdynamic "$sources/shapes.c" clock.o -o $compiler
	shape taskwait 7 4
	shape taskgroup 12 6
	shape depend 12 5
	shape await 9 5
	shape undeferred 7 4
	shape untied 5 4
	shape taskloop 7 3
	shape nogroup 5 3 "$(if_gcc 'serially on fewer than 16 threads')"
	shape bounds 28 14
	shape recursive 19 4
	shape barriers 15 10 "$(if_gcc "33% .* the master's alone")"
	shape forgets 7 4 '100% .* each would repeat it'
	shape unsized 20 1 '100% of the work is in loops'
	shape dynamic+barriers 19 11 '21% of the work is in loops'
	shape statics+taskwait 15 4 "53% of the work $(if_gcc "seems to be in gcc's static")"
	shape sections+taskwait 11 6 '36% of the work is in loops or sections'
	shape spawning 24 2 'a parallel loop spawns tasks'
	shape fixed 7 4 'asks for 4 threads'
	shape alone+taskwait 21 18 '4 tasks count as serial'
	shape mutex 6 3 'locks are not modelled'
	shape locked 8 2 'held for 50% of the time.*cannot pass 2.0x'
	shape asleep 50 50 '100% of the time was spent asleep'
	shape nested 8 7 '3 tasks count as serial'
	shape counts 7 4 'asked for the number of threads'
	shape dies 5 4 'ended by a signal .Killed.'

	check_equal "$compiler: the recorder's own time is not the tasks'" '[true,true]' \
		"$(analysis '[.tasks > 20000, .work_ns < 1000]' ./$compiler empty)"
	check_equal "$compiler: tasks are named by function and line" \
		"[\"await shapes.c:$(($(line_of 'void await') + 2))\"]" \
		"$(analysis '[.critical_path[] | select(.ns | ms == 2).name]' ./$compiler await)"
	check_equal "$compiler: and so is the code after a wait" \
		"[\"taskwait shapes.c:$(line_of 'omp taskwait') after taskwait\"]" \
		"$(analysis '[.names[] | select(.ns | ms == 2).name]' ./$compiler taskwait)"
	check_equal "$compiler: and that between regions" '[2,1]' \
		"$(analysis '[.names[] | select(.name | test("^serial.* barriers ")).ns | ms]' \
			./$compiler barriers)"
done

for compiler in gcc "gcc -no-pie -fno-pie" clang; do
	$compiler -O2 -g -gdwarf-4 -pthread -rdynamic -I"$include" "$sources/team.c" clock.o -o team
	check_equal "fork_join.h, $compiler" '[[668,7],"each team.c:23 loop","pair team.c:15"] 5' \
		"$(analysis '[times, .names[0, 1].name]' ./team) $(cat out)"
done
g++ -O2 -g -pthread -rdynamic -I"$include" -x c++ "$sources/team.c" -x none clock.o -o team
check_equal "fork_join.h, with lambdas" '[[671,9],"halves team.c:38"]' \
	"$(analysis '[times, .names[2].name]' ./team)"

says "output and status pass through" '^7 exits wsbench: recorded 1 spawn .*I/O' \
	wsbench record -o exits.csv -- ./gcc exits
says "so do input, and a signal" '^137 in wsbench: ' \
	sh -c 'echo in | wsbench record -o dies.csv -- sh -c "cat; exec ./gcc dies"'
check_match "a second process is left out, and a note says so" '^\[\[7,4\],.*only the first' \
	"$(analysis '[times, .notes]' sh -c './gcc taskwait; ./clang depend')"
check_equal "a recording runs, with its notes" '"ok" 1' \
	"$(measure '.runs[0].verdict | tojson' --backend sim workers=4 --tasks tasks.csv) $(
		grep -c 'only the first' "$tmp/err")"

cp tasks.csv saved.csv
says "a program with no tasks is refused by name" '^2 none .*record ./gcc: it ran no tasks' \
	wsbench record -- ./gcc none
says "so is one with only loops" '^2 dynamic .*record ./clang: it has no tasks' \
	wsbench record -- ./clang dynamic
says "or only regions of one thread" '^2 alone .*asks for one thread' wsbench record -- ./gcc alone
says "and one with two regions at once" '^2 overlaps .*two of its threads' \
	wsbench record -- ./gcc overlaps
check "that leaves the earlier file alone" cmp tasks.csv saved.csv
exits 1 'record false: it exited with 1 before it ran any task' wsbench record -- false
exits 127 'cannot run ./absent' wsbench record -- ./absent
exits 2 'give the program after --' wsbench record ./gcc
exits 2 'absent/tasks.csv' wsbench record -o absent/tasks.csv -- ./gcc taskwait
exits 2 './gcc' wsbench record -o ./gcc -- ./gcc taskwait
exits 4 'TMPDIR chooses' env TMPDIR=absent wsbench record -- ./gcc taskwait
tap_done
