# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034
# Sets $designs to the names in the table of designs. The tool lists them when it refuses a name.
# The workqueues are left out, because they run only a few workloads, and only in the module.

designs=$(wsbench run --backend user deque= 2>&1 |
	sed -n 's/,//g; s/ or / /; s/ workqueue workqueue-unbound//; s/.*must be //p')
[ -n "$designs" ] || { echo "Bail out! wsbench did not list its designs"; exit 1; }
