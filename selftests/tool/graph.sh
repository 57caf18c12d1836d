#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Marking a user's graph on user threads.
# test-may-skip: no public data
. "$(dirname "$0")/../lib/tap.sh"
. "$(dirname "$0")/../lib/graph.sh"

check_graphs user

reach "$tmp/absent"
check_match "a missing file is named" "^2 .*absent: No such file" "$status $err"
reach "$tmp"
check_match "so is a folder" "^2 .*Is a directory" "$status $err"
reach /dev/zero
check_match "an endless file that is not text is refused" "^2 .*not plain text" "$status $err"
capture wsbench run --backend user workload=mark
check_match "mark without a graph says what to do" "^2 .*--graph FILE" "$status $err"

# SNAP's email-Eu-core, which has tabs, CRLF and self-loops.
snap=$WS_PUBLIC_DATA/email-Eu-core.txt
for known in 0:965 1:1 524:966; do
	if [ -r "$snap" ]; then
		reach "$snap" --root "${known%:*}"
		check_equal "email-Eu-core from ${known%:*}" "ok ${known#*:}" "$reached"
	else
		skip "email-Eu-core from ${known%:*}" "no public data in $WS_PUBLIC_DATA"
	fi
done
tap_done
