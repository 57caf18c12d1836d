#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each reason why the tool cannot use the module has its own message. The last ones cannot be
# undone, so this test runs last in its guest.
# test-order: last
# test-vm: --cpus 1 --file /usr/bin/xz

. "$(dirname "$0")/../lib/module.sh"

# unable PATTERN [COMMAND...]: the command ends with the tool's name.
unable() {
	pattern=$1
	shift
	[ $# -gt 0 ] || set -- wsbench
	exits 4 "$pattern" "$@" run --backend kernel workload=fib:5
}

# hidden FOLDER PATTERN: as unable, with that folder empty.
hidden() {
	# shellcheck disable=SC2016
	unable "$2" unshare -m sh -c 'mount -t tmpfs none "$0" && cd / && exec "$@"' "$1" wsbench
}

unable "not root" /usr/bin/setpriv --reuid=65534 wsbench
unable "root may not load modules" /usr/bin/setpriv --bounding-set=-sys_module wsbench
hidden /proc "no module support"
hidden /sys/kernel/debug "debugfs is not mounted"
hidden /lib/modules "no wsbench.ko for this kernel"

mkdir "$tmp/build"
cp "$(command -v wsbench)" "$tmp/build"
head -c 4096 "$WS_MODULE" > "$tmp/wsbench.ko"
unable "not built for this kernel" "$tmp/build/wsbench"

mount -t tmpfs none /lib/modules
cp "$WS_MODULE" "$tmp/wsbench.ko"
cd "$tmp" || exit
check_match "the module is found in the current folder" "loading ./wsbench.ko" \
	"$(wsbench run --backend kernel workload=fib:5 2>&1)"
chown nobody wsbench.ko
unable "belongs to another user"
cd / || exit
installed=/lib/modules/$(uname -r)
mkdir -p "$installed/updates"
printf '%s\n' 'not-wsbench.ko: wsbench.ko' updates/wsbench.ko.gz: > "$installed/modules.dep"
unable "cannot read the module"
gzip -1 < "$WS_MODULE" > "$installed/updates/wsbench.ko.gz"
says "an installed module may be compressed" "^0 verdict ok .* loading /lib/.*/wsbench.ko.gz" \
	wsbench run --backend kernel workload=fib:5
unable "gzip did not unpack the module" env PATH=/nowhere "$(command -v wsbench)"
if grep -qs xz /sys/module/compression; then
	echo updates/wsbench.ko.xz: > "$installed/modules.dep"
	/work/xz -0 --check=crc32 < "$WS_MODULE" > "$installed/updates/wsbench.ko.xz"
	says "a kernel that can unpack it needs no program" "^0 verdict ok .*/wsbench.ko.xz" \
		env PATH=/nowhere "$(command -v wsbench)" run --backend kernel workload=fib:5
fi
umount /lib/modules

load workers=1
echo 0.0.1 > "$tmp/version"
mount -o bind "$tmp/version" $sysfs/version
unable "the loaded module is version 0.0.1"
umount $sysfs/version
echo wsrecord-of-another-build > "$tmp/record"
mount -o bind "$tmp/record" $debugfs/record
unable "different versions"
umount $debugfs/record
check_value "and its run is not left armed" status state "done"

echo integrity > /sys/kernel/security/lockdown
capture wsbench run workload=fib:5 --format json
check_equal "a loaded module works under lockdown" '"ok"' "$(echo "$out" | jq '.runs[0].verdict')"
if grep -q kvm-clock /sys/devices/system/clocksource/*/available_clocksource; then
	emulated=false
fi
check_equal "emulation is noticed" "${emulated:-true}" "$(echo "$out" | jq '.runs[0].emulated')"
rmmod wsbench

unable "lockdown.*mokutil"
echo 1 > /sys/module/module/parameters/sig_enforce
unable "signature refused: the kernel enforces.*mokutil"
check_match "doctor warns of it" "must be signed" "$(wsbench doctor)"
echo 1 > /proc/sys/kernel/modules_disabled
unable "modules_disabled"

tap_done
