#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# `make run` where no guest can be had. The scripts are the real ones, in a checkout whose Makefile
# builds a tool that only prints its arguments.

. "$(dirname "$0")/../lib/apt.sh"

checkout="$tmp/a checkout"
mkdir "$checkout"
cp -r scripts "$checkout"
printf 'build/wsbench:\n\tinstall -D "%s" $@\n' "$tmp/bin/tool" > "$checkout/Makefile"
stand_in tool << 'END'
echo "timed: $*"
END

# check_demo NAME STATUS PATTERN: the timings are shown, and the last line matches.
check_demo() {
	rm -rf "$checkout/build"
	capture "$checkout/scripts/demo"
	check_match "$1: user threads are timed first" "^timed: run --backend user" \
		"$(echo "$out" | grep -m 1 ^timed)"
	check_match "$1: a simulated sweep comes last" "^timed: run --machine large .*,256 " \
		"$(echo "$out" | tail -n 1)"
	check_match "$1: the cause is given" "^$2 .*$3" "$status $(echo "$err" | tail -n 1)"
}

pretend "" ""
check_demo "no apt" 0 "no guest.*: this system does not use apt"

pretend "apt $(scripts/setup --list run hosted)" ""
check_demo "a derivative" 0 "no guest.*set DEBIAN_MIRROR"

# A stand-in for scripts/vm, whose second argument is the kernel log.
stand_in vm << 'END'
echo "vm: ready" > "$2"
exit 1
END
cp "$tmp/bin/vm" "$checkout/scripts/vm"
check_demo "a run that fails in the guest" 2 "in the guest failed"
tap_done
