#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The control file, and what the debugfs files show in each state.
# shellcheck disable=SC2086

. "$(dirname "$0")/../lib/module.sh"

load workload=fib:15 workers=2
check "stop does nothing when idle" control stop
for command in "" go "stop now" "reset all" starts; do
	check_refused "\"$command\" is no command" 'must be start or arm' $sysfs/control "$command"
done
check_refused "a word needs a value" 'size: must be NAME=VALUE' $sysfs/control start size
check_refused "an unknown name" 'sise=4: no such' $sysfs/control start sise=4
printf 'start %5000s' size=4 > "$tmp/long"
capture dd if="$tmp/long" of=$sysfs/control bs=8k
get status error
check_match "a command that sysfs would cut is refused" 'control: must be under' "$value"
check_value "nothing has run yet" status run 0

check "a command may be in capitals" control START
finish
check_value "fib(15)" status answer.value 610
check_value "an accepted command clears the error" status error ""
run workload=fib:10 workers=3
check_value "words apply to their run" status answer.value 55
run
check_value "and to no other" status answer.value 610
check_refused "one bad word refuses all" '^size=3: ' $sysfs/control start workload=fib:10 size=3
check_equal "and changes no parameter" fib:15 "$(cat $sysfs/parameters/workload)"
check_value "the last results stay" status answer.value 610
check_value "and so does their number" status run 3

check "arm" control arm workload=stream:100 producers=1
check_value "it is armed" status state armed
find_threads
check_equal "the threads exist" "wsbench-ctl wsbench/0 wsbench/1 wsbench/p0" \
	"$(printf '%s\n' $threads | LC_ALL=C sort | xargs)"
while read -r role index _ tid _ cpu; do
	check "$role $index is bound to CPU $cpu" \
		grep "^Cpus_allowed_list:.$cpu\$" "/proc/$tid/status"
	check "and sleeps without adding to the load" \
		until_true grep -q '^State:.I' "/proc/$tid/status"
done < $debugfs/threads
# The hosted kernel is a process, and has a process's addresses.
address='0xff[0-9a-f]{14}'
[ ! -e /etc/vm/hosted ] || address='0x7[0-9a-f]{11}'
check_match "layout has kernel addresses" "^$address [0-9]+ 1 " "$(cat $debugfs/layout)"
check_value "no task has run" status tasks 0
check_refused "arm while armed" 'run 4 is armed or running' $sysfs/control arm
check_refused "new words while armed" 'run 4 is armed or running' $sysfs/control start seed=2
check_run "start opens the gate"
check_value "of the armed run" status answer.items 100

control start $endless
check_value "it is running" status state running
capture sh -c "echo start > $sysfs/control"
check_match "a second start gets EBUSY" 'busy' "$err"
for file in queues/0/stats total; do
	get $file push
	check "$file moves during the run" until_true exceeds $file push "$value"
done
check_match "stats is live" 'none yet: running' "$(cat $debugfs/stats)"
check_match "so is record" '^ *[1-9]' "$(wc -c < $debugfs/record)"
check "a parameter can be set meanwhile" put $sysfs/parameters/seed 9
check_match "and the run keeps its own" ' seed=1 ' "$(cat $debugfs/config)"
capture timeout 1 cat $debugfs/wait
check_equal "wait blocks, and a signal ends it" "failed" "$out$([ $status = 0 ] || echo failed)"
cat $debugfs/wait > "$tmp/verdict" &
control stop
check_value "stop returns once the run is done" status state "done"
wait
check_equal "wait gives the verdict" "aborted: stopped on request" "$(cat "$tmp/verdict")"
check "a second stop is harmless" control stop

# fib:15 is 1973 calls, and fib:10 is 177.
control reset
check_value "reset clears the total" total push 0
check_value "extremes too" total peak_bytes 0
run
run workload=fib:10
control start size=3
check_value "total adds up the runs, each once" total push $((1973 + 177))
check_value "while status has the last" status tasks 177
control start $endless
until_true exceeds status tasks 10000
control reset
control stop
get total push
since=$value
get status tasks
check "a reset during a run leaves out what came before" test "$since" -lt $((value - 9000))
run
check_value "and later runs add to the rest" total push $((since + 1973))
run counters=off
check_value "what was not counted is not 0" total push n/a
check_unload "rmmod"
tap_done
