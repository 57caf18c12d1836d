# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034
# Sets $designs to the names in the table of designs. The tool lists them when it refuses a name.

designs=$(wsbench run --backend user deque= 2>&1 | sed -n 's/,//g; s/ or / /; s/.*must be //p')
[ -n "$designs" ] || { echo "Bail out! wsbench did not list its designs"; exit 1; }
