#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every guest test trusts scripts/vm to pass on the output and the status, and to notice trouble.
# test-suite: all
# test-timeout: 600

. "$(dirname "$0")/../lib/tap.sh"

printf 'a\tb\r\n' > "$tmp/two words"
capture scripts/vm --cpus 3 --nodes 3 --append marker --file "$tmp/two words" -- \
	'cat "two words"; nproc; cat /sys/devices/system/node/online; grep -o marker /proc/cmdline
	echo oops >&2; sleep 1000 & exit 7'
check_equal "the output is the text's alone" "$(printf 'a\tb\r\n3\n0-2\nmarker')" "$out"
check_match "errors stay apart" '^oops$' "$err"
check_equal "the status is the text's" 7 "$status"

# troubled NAME MESSAGE OPTION...
troubled() {
	name=$1 message=$2
	shift 2
	capture scripts/vm --cpus 1 "$@"
	check_match "$name" "^125 .*$message" "$status $(echo "$err" | tail -n 1)"
}

troubled "a warning fails it" "complained.*WARNING" -- 'echo "<4>WARNING: CPU: 0" > /dev/kmsg'
troubled "a panic fails it" "complained.*panic" -- 'echo c > /proc/sysrq-trigger'
troubled "a reboot fails it" "stopped before" -- 'reboot -f'
troubled "a hang fails it" "timed out" --timeout 2 -- 'sleep 1000'

for option in --kernel=2.6 --arch=vax --cpus=0 --cpus=129 --nodes=5 --memory=1M --memory=lots \
	      --timeout=-1 --file=/nonexistent; do
	capture scripts/vm "$option" -- true
	check_match "$option is refused" "^2 .*${option#*=}: " "$status $err"
done
tap_done
