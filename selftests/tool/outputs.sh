#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# No output harms a user's file, no early end loses a run, and users' text stays text.
# shellcheck disable=SC2094

. "$(dirname "$0")/../lib/tool.sh"
cd "$tmp" || exit 1

run() {
	wsbench run --backend user workers=1 "$@"
}

# Descriptors. Each is redirected to a file of ours, so a fault here can harm nothing else.
ln -s /dev/stdout link
ln -s link chain
for name in /dev/stdout /dev/fd/1 /proc/self/fd/3 chain log; do
	echo earlier > log
	run workload=fib:8 -o $name >> log 3>> log
	check_equal "-o $name adds to a log" "earlier 1 1" \
		"$(head -n 1 log) $(grep -c '"cut_short"' log) $(grep -c ^verdict log)"
done
{
	echo before
	wsbench trace --backend user workload=fib:8 -o /dev/fd/3 3>&1 > /dev/null 2>&1
	echo after
} > log
check_equal "a trace is written where its descriptor stands" "before true after" \
	"$(head -n 1 log) $(sed '1d;$d' log | jq 'has("traceEvents")') $(tail -n 1 log)"
echo earlier > log
exec 4>> log
run workload=fib:8 -o /proc/$$/fd/4 > /dev/null
exec 4>&-
check_equal "another process's open file is added to" "earlier 1" \
	"$(head -n 1 log) $(sed 1d log | jq '.runs | length')"
echo earlier > log
capture run workload=fib:8 -o /dev/stdin < log
check_equal "a descriptor for reading is refused" "2 earlier" "$status $(cat log)"
# So is one that the tool was not given.
exits 2 "cannot save there" run workload=fib:8 -o /dev/fd/3 3>&-
ln -s target.json dangling
run workload=fib:8 -o dangling > /dev/null
check "a link to a new file stays a link" test -L dangling -a -s target.json

# spared FILE COMMAND...: the command is refused, and FILE is as it was.
spared() {
	file=$1
	shift
	cp "$file" before
	capture "$@"
	check_match "refused: $*" "^2 same .*an input" \
		"$status $(cmp -s "$file" before && echo same) $(echo "$err" | tail -n 1)"
}

printf '1 2\n2 3\n' > edges
ln -s edges soft
ln edges hard
ln edges data.old
for name in edges ./soft hard; do
	spared edges run --graph edges -o $name
done
spared edges run --graph - -o edges < edges
spared edges sh -c 'wsbench run --backend user --graph edges -o /dev/fd/3 3>> edges'
spared edges sh -c 'wsbench graph edges >> edges'
spared edges wsbench trace --backend user --graph edges -o edges
spared edges wsbench perf stat --backend user --graph edges -- -o edges
spared edges wsbench perf record --backend user --graph edges -- -o edges
spared edges wsbench perf record --backend user --graph edges -- -o data
run --graph edges -o marked.json > /dev/null
ln -s marked.json marked.gp
spared edges wsbench replay marked.json --graph edges -o edges
spared marked.json wsbench plot marked.json -o marked.gp
spared marked.json sh -c 'wsbench replay marked.json --graph edges -o /dev/fd/3 3>> marked.json'
cp edges input.partial
spared input.partial run --graph input.partial -o input

# stop SIGNAL FILE: signal the job that saves to FILE, once it has finished two runs.
stop() {
	while kill -0 $! && [ -z "$(sed -n 3p "$2.partial" 2> /dev/null)" ]; do
		sleep 0.05
	done
	kill "-$1" $!
	status=0
	wait $! 2> /dev/null || status=$?
}

progress() {
	jq -c '[.cut_short, .experiment.planned_runs]' "$@"
}

run workload=fib:8 -L size=4,8 -r 2 -o big.json > /dev/null
check_equal "a finished experiment says so" "[false,4]" "$(progress big.json)"
cp big.json whole.json

# kept STATUS COMMAND...: it saves to big.json, and the earlier file takes the next free name.
older=0
kept() {
	expected=$1 name=big.json.old
	shift
	[ $older -eq 0 ] || name=$name.$older
	older=$((older + 1))
	cp big.json before
	capture "$@" -o big.json
	check_equal "kept: $*" "$expected same new 1" "$status $(cmp before $name && echo same) $(
		cmp -s before big.json || echo new) $(echo "$err" | grep -cF $name)"
}

kept 0 wsbench replay big.json -r 3
kept 0 wsbench replay big.json --where size=4
kept 1 wsbench replay big.json workload=fib:60 timeout_ms=1 -r 1
kept 1 run workload=fib:60 timeout_ms=1
kept 1 run workload=fib:61 timeout_ms=1
kept 0 run workload=fib:8
kept 0 wsbench trace --backend user workload=fib:8
check "later results leave an older one alone" cmp big.json.old whole.json
cp big.json before
capture run size=1000 -o big.json
check_equal "a command that runs nothing moves nothing" "2 same $((older + 1))" \
	"$status $(cmp before big.json && echo same) $(find . -name 'big.json*' | wc -l)"
: > empty.json
run workload=fib:8 -o empty.json > /dev/null
wsbench plot empty.json -o empty.gp && wsbench plot empty.json -o empty.gp
check_equal "an empty file and a picture are simply replaced" "empty.gp empty.json" "$(echo empty*)"
cp whole.json result.gp
wsbench plot empty.json -o result.gp 2> /dev/null
check "a picture keeps a result that is in its way" cmp result.gp.old whole.json

cp whole.json again.json
wsbench replay again.json duration_ms=20 -r 5000 -o again.json > log 2>&1 &
stop TERM again.json
check_equal "an interrupted replay saves its runs" "1 [true,10000]" "$status $(progress again.json)"
check "and keeps its input" cmp again.json.old whole.json
says "unsaved runs are still printed" '^4 2 runs of 1 variant' run workload=fib:8 -r 2 -o /dev/full

# The reader of the messages is gone before the signal comes, as tee is after Ctrl-C.
mkfifo pipe
cp whole.json piped.json
wsbench run --backend user workload=fib:8 duration_ms=20 -r 5000 -o piped.json > pipe 2>&1 &
: < pipe
stop INT piped.json
check_equal "a closed pipe loses no run" "[true,5000]" "$(progress piped.json)"
check "a cut-short experiment keeps the earlier file" cmp piped.json.old whole.json

wsbench run --backend user workload=fib:8 duration_ms=20 -r 5000 -o killed.json > log 2>&1 &
stop KILL killed.json
check_equal "a killed experiment is marked" "[true,5000]" \
	"$(head -n 1 killed.json.partial | progress)"
cp killed.json.partial before
capture wsbench replay killed.json.partial -r 1 -o killed.json
check_equal "a partial file is kept by the same rule" "0 same killed.json killed.json.partial.old" \
	"$status $(cmp before killed.json.partial.old && echo same) $(echo killed*)"

jq '.runs = [range(100) as $i | .runs[]]' whole.json > long.json
first=$({ wsbench show long.json --format json 2> log; } | head -c 1)
check_equal "show into head ends quietly" "{" "$first$(cat log)"

capture wsbench run --backend user workload=fib:15 memory=1M size=4 -L workers=1,2,256 -r 3 \
	-o fits.json
check_match "a variant that does not fit is named once" \
	"^4 2 wsbench: skipping workers=256: .*memory=1M" "$status $(echo "$err" | wc -l) $err"
check_equal "the others run, and the result is cut short" '[true,9,6,["workers=256"]]' "$(jq -c '
	[.cut_short, .experiment.planned_runs, (.runs | length), .experiment.skipped]' fits.json)"
wsbench replay fits.json -r 1 -o again.json > /dev/null 2>&1
check_equal "so is its replay, which lacks the same variant" true "$(jq .cut_short again.json)"
printf '1,2,3\n2,3,4\n' > wide.csv
run --graph wide.csv --columns 2,3 -o wide.json > /dev/null 2>&1
check "a replay takes the saved columns" wsbench replay wide.json --graph wide.csv
capture wsbench run --backend user workload=fib:15 memory=1M size=4 -L workers=256,257 \
	-o none.json
check_equal "if none fits, nothing is written" "4 " "$status $(find . -name 'none*')"

# ESC, DEL, U+009B, U+202E, U+2066, a stray byte, an overlong ESC, a surrogate, and then real text.
hostile=$(printf 'a\033b\177c\302\233d\342\200\256e\342\201\246f\377g\300\233h\355\240\200é漢')
capture wsbench show "$hostile"
check_equal "a message is printable" "wsbench: a?b?c?d?e?f?g??h???é漢" "${err%:*}"
jq '.runs[] |= (.config.deque = "x\u001b\u009b\u202e\(.variant)")' whole.json > hostile.json
for format in table markdown; do
	check_match "so is the $format" 'x\?\?\?1' "$(wsbench show hostile.json --format $format)"
done

tap_done
