#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs that want more memory than the machine has. If the OOM killer wakes, scripts/vm fails.
# test-on: 6.12 latest
# test-suite: all
# test-vm: --cpus 2 --memory 512M --strip
# test-vm: --cpus 2 --memory 4G --strip

. "$(dirname "$0")/../lib/module.sh"

available() {
	awk '/^MemAvailable:/ { print $2 }' /proc/meminfo
}

load memory=1024G timeout_ms=250000
before=$(available)
if [ "$before" -gt 3000000 ]; then
	# One allocation of 2.5 GiB, which kvmalloc() would refuse.
	printf 'arm workload=array:320M workers=1\n' > $sysfs/control &
	check "an allocation above INT_MAX" until_true exceeds status memory_bytes $((1 << 31))
	control stop
	wait
	control arm workload=array:8M workers=1
	check "one of just over 64 MiB is 33 huge pages" grep ' pages=16896 ' /proc/vmallocinfo
	control stop
else
	for words in "workload=mark:random:48M" "size=16M workers=16" \
		"workload=wide:1G size=4 workers=1 check=answer"; do
		check_aborts "$words aborts" '*memory*' "$words"
	done
	check_refused "arm says so too" 'memory' $sysfs/control arm workload=mark:random:48M
fi
check_recovery "want of memory"
check "the memory is back" test "$(available)" -gt $((before * 7 / 10))
tap_done
