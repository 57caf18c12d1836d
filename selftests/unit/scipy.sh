#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The statistics give what SciPy gives.
. "$(dirname "$0")/../lib/tap.sh"

scipy() {
	/usr/bin/python3 selftests/lib/against_scipy.py "$tmp/statistics.so" "$1"
}

check "the statistics build alone" \
	cc -O1 -shared -fPIC -Iuserspace -o "$tmp/statistics.so" userspace/evidence/statistics.c -lm
check "small samples have the exact p-value" scipy exact
check "so have small samples with ties" scipy ties
check "large samples have the corrected normal p-value" scipy large
check "medians and their intervals" scipy intervals
tap_done
