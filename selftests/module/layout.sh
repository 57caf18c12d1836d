#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench layout chooses its backend as the other commands do.
# test-on: all host

. "$(dirname "$0")/../lib/tap.sh"

# backend [OPTION...]: where a new run's layout came from.
backend() {
	capture wsbench layout deque=chase-lev workers=2 pad=0 "$@"
	echo "$status $(echo "$err" | sed -n 's/.*new run on the \(.*\) backend/\1/p')"
}

check_equal "without the module, user threads" "0 user" "$(backend)"
insmod "$WS_MODULE" autostart=0
check_equal "with it, the module" "0 kernel" "$(backend)"
check_equal "unless told otherwise" "0 user" "$(backend --backend user)"
check_match "or run without privilege" "on the user backend" \
	"$(/usr/bin/setpriv --reuid=65534 wsbench layout workers=2 2>&1)"
check "the module is left loaded" rmmod wsbench
tap_done
