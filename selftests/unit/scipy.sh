#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The statistics give what SciPy gives.
. "$(dirname "$0")/../lib/tap.sh"

scipy() {
	check "$2" /usr/bin/python3 selftests/lib/against_scipy.py "$tmp/statistics.so" "$1"
}

check "the statistics build alone" \
	cc -O1 -shared -fPIC -D_GNU_SOURCE -Ikmod -Iuserspace -Iuserspace/port \
	-o "$tmp/statistics.so" userspace/stats/statistics.c userspace/util/message.c \
	userspace/util/printable.c -lm
scipy exact "small samples have the exact p-value"
scipy ties "so have small samples with ties"
scipy large "large samples have the corrected normal p-value"
scipy intervals "medians and their intervals"
tap_done
