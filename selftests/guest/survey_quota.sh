#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Under a cgroup's CPU quota, a survey plans for only as many CPUs as that allows.
# test-vm: --cpus 4 --single-thread --strip
# test-suite: all

. "$(dirname "$0")/../lib/tool.sh"

cgroups=/sys/fs/cgroup
grep -q " $cgroups cgroup2 " /proc/mounts || mount -t cgroup2 none $cgroups
echo +cpu > $cgroups/cgroup.subtree_control
mkdir $cgroups/survey
echo 350000 100000 > $cgroups/survey/cpu.max

plan() (
	echo 0 > "$cgroups/survey/cgroup.procs" && exec wsbench survey --dry-run --step scaling "$@"
)

says "the quota limits the CPUs" '^0 .* on 3 CPUs.* workers=1\.\.3 cpus=0-2 ' plan
says "unless they are given" '^0 .* on 4 CPUs.* workers=1\.\.4 cpus=0-3 ' plan cpus=0-3
rmdir $cgroups/survey
tap_done
