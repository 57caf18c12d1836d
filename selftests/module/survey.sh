#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A survey's steps that need the module.
# test-on: 6.12 hosted host

. "$(dirname "$0")/../lib/module.sh"

says "both steps are answered" '^0 Is the module .*\? (For|On) .* workqueues do\? (For|On) ' \
	wsbench survey --step module --step workqueues --minutes 0.4 cpus=0-1 -o "$tmp/report.html"
check_equal "the module ran beside user threads and workqueues" \
	"kernel:split kernel:workqueue kernel:workqueue-unbound user:split" \
	"$(jq -r '[.runs[] | select(.verdict == "ok") | "\(.backend):\(.config.deque)"] | unique |
		join(" ")' "$tmp/report.json")"
check "it is unloaded afterwards" test ! -e $sysfs
tap_done
