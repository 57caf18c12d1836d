#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench check raises no false alarm, on the built-in designs or on queues of other kinds.
# test-suite: all
# test-timeout: 1200
. "$(dirname "$0")/../lib/tap.sh"
. "$(dirname "$0")/../lib/tables.sh"

# check.sh runs the sanitized tool. The plain one takes half the time.
check "the plain tool builds" env MAKEFLAGS= flock build/lock make build/wsbench
export XDG_CACHE_HOME="$tmp/cache"

# shellcheck disable=SC2086
for queue in $(printf 'deque=%s ' $designs) $(printf -- '--queue=%s ' selftests/data/queues/*.h); do
	capture build/wsbench check "$queue" size=4
	check_match "$queue" '^0 .*: no fault found' "$status $out$err"
done
tap_done
