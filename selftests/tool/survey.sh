#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench survey: its plan, its two files, and how it ends.
# test-may-skip: two CPUs
# test-timeout: 600

. "$(dirname "$0")/../lib/planted.sh"

[ "$(nproc)" -ge 2 ] || skip_all "a survey needs two CPUs"

# machine CORES: a machine file with two nodes of that many.
machine() {
	printf '{ "machine_format": 1, "name": "m%s", "base": "epyc-milan", "constants": %s }\n' \
		"$1" "{ \"cores_per_node\": $1, \"cores_per_cache\": 2 }" > "m$1.json"
}

steps() {
	jq -r "[.survey[] | select($2) | .name] | join(\" \")" "$1"
}

machine 2
machine 256
mkdir secret
printf '%s\n' id,ns,after,name 1,50,,split '2,900000,1,<b>' '3,900000,1,<b>' '4,900,2 3,merge' \
	> secret/t.csv

says "the plan has the five choices" \
	'^0 .* design: .* steal: .* overflow: .* size: .* padding: .* latency: .* simulator: ' \
	wsbench survey --dry-run
check_no_match "and names no CPUs unless it is asked to" 'cpus=' \
	"$(wsbench survey --dry-run --machine m2.json)"
says "as it is here" ' --machine m2.json .* cpus=1-3 -r N $' \
	wsbench survey --dry-run --machine m2.json --step size cpus=1-3
says "it grows with the machine" \
	'512 simulated CPUs, in at most 3:00.* workload=fib:37.* workers=1\.\.512' \
	wsbench survey --dry-run --machine m256.json --minutes 3
says "the user's own things lead it" \
	'^0 [^?]* shape: [^?]*program.* check: .* own-queue: .* design: ' \
	wsbench survey --dry-run --tasks secret/t.csv --queue chase_lev.h
check "a dry run writes nothing" test ! -e report.html -a ! -e report.json

exits 2 "must be above 0" wsbench survey --minutes 0
exits 2 "must end in .html" wsbench survey -o report.json
exits 2 "cannot save there" wsbench survey -o missing/report.html
exits 2 "takes only cpus" wsbench survey deque=abp
exits 2 "must be one of design, scaling" wsbench survey --step check
exits 2 "it must be a file" wsbench survey --graph -
exits 2 "takes no value" wsbench survey --dry-run=yes
exits 4 "one CPU" wsbench survey cpus=0
echo 'id,ns,after
1,50,9' > bad.csv
echo earlier > report.html
exits 2 "bad.csv" wsbench survey --tasks bad.csv
check_equal "bad input costs no earlier page" "earlier report.html" \
	"$(cat report.html) $(echo report.*)"

says "a program's steps are run" '^0 How many workers can your program use\? No scheduler' \
	wsbench survey --machine m2.json --tasks "$tmp/secret/t.csv" --minutes 60 \
	--step shape --step own-scaling --step own-design
check_match "it shows progress" 'step 3 of 3, at most [0-9]+:[0-9]{2} left' "$err"
check_match "its scaling is that of the tasks" \
	'program scale\? In simulation, split runs 1.[5-9].x as fast on 4 workers' "$said"
check_equal "the earlier page is kept" earlier "$(cat report.html.old)"
check_no_match "neither file names a folder" 'secret' "$(cat report.html report.json)"
check_match "a task's name stays text" '^&#60;b&#62; +2 ' "$(cat report.html)"
check_same "show makes the same page" "$(cat report.html)" \
	"$(wsbench show report.json --format html)"
says "and the same answers as text" '^0 How many .* scale\? .* runs of 6 variants' \
	wsbench show report.json
times='[.runs[] | [.config, .elapsed_ns]] | sort'
check_same "a step's command repeats its runs" \
	"$(wsbench show report.json --where step=own-scaling --format json | jq -c "$times")" \
	"$(cd secret && cp ../m2.json . &&
		sh -c "$(jq -r '.survey[2].command' ../report.json) --format json" |
		jq -c "$times")"
says "so does a replay" '^0 60 runs of 6 variants, all ok' \
	wsbench replay report.json --where step=own-scaling --tasks secret/t.csv
exits 2 "choose one, as in --where step=own-design" wsbench plot report.json -o all.svg
says "two surveys are compared step by step" '^0 .* own-design .* own-scaling ' \
	wsbench compare report.json report.json
jq '.survey[1].result.machine = 7' report.json > damaged.json
exits 2 "machine" wsbench show damaged.json --format html

plant chase_lev.h "/pairs with the thief/d"
says "a faulty queue fails the survey" '^1 Is your queue planted sound\? planted: FAULT: ' \
	wsbench survey --queue "$tmp/planted.h" --queue-flags "-I$tmp/secret -DHALF=1/2" \
	--step check --minutes 60 -o faulty.html
check_match "and the page has the trace" 'reads .*stale' "$(cat faulty.html)"
check_match "and the flags without their paths" '-IPATH -DHALF=1/2' "$(cat faulty.html)"
check_no_match "which are nowhere" secret "$(cat faulty.html faulty.json)"
check_same "a survey without runs is saved too" "$(cat faulty.html)" \
	"$(wsbench show faulty.json --format html)"
exits 2 "made no run" wsbench show faulty.json --format csv

says "the times of a faulty queue say so" '^1 .* Which design .*\(.*planted has a fault' \
	wsbench survey --machine m2.json --queue planted.h --queue-flags "-I$tmp/secret" \
	--tasks secret/t.csv --step check --step own-design --minutes 60 -o faulty.html
check_no_match "and its runs name no folder" secret "$(cat faulty.html faulty.json)"
says "a queue is timed with no other" \
	' own-queue: [^?]*\? wsbench run [^.]* --queue chase_lev.h $' \
	wsbench survey --queue chase_lev.h --step own-queue --dry-run

says "however a flag names a folder, it is left out" \
	'-IPATH -isystem PATH --sysroot=PATH -DP=PATH -Wl,PATH -O2' \
	wsbench survey --queue chase_lev.h --step check --dry-run --queue-flags \
	"-Isecret -isystem secret --sysroot=/ -DP=../secret/x -Wl,-rpath,/secret -O2"
says "an ignored SIGCHLD hides no failure" '^1 .* FAULT: ' env --ignore-signal=CHLD \
	wsbench survey --queue planted.h --step check --minutes 60 -o faulty.html

plant chase_lev.h "s/wsq_task \\*slots;/unknown slots;/"
says "a step that fails stops no other" \
	'^1 .* sound\? Not measured: .* Not measured: its command failed .* as fast on 4 workers' \
	wsbench survey --machine m2.json --queue planted.h --tasks secret/t.csv --step check \
	--step own-queue --step own-scaling --minutes 60 -o failed.html
check_match "and the page says so" 'Not measured: its command failed' "$(cat failed.html)"
says "a survey without time says so" '^0 Which design\? Not measured: there was no time' \
	wsbench survey --minutes 0.000001 -o hurried.html

wsbench survey --machine m2.json --tasks secret/t.csv --minutes 600 -o stopped.html \
	> /dev/null 2> log &
until_true grep -q 'step 4 of' log
kill -TERM $!
status=0
wait $! || status=$?
check_equal "an interrupt keeps the steps that were done" "1 shape own-design own-scaling" \
	"$status $(steps stopped.json '(.result or .output) and .name != "design"')"
check_match "and its page says why the rest are missing" 'the survey was interrupted' \
	"$(cat stopped.html)"
tap_done
