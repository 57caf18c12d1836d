# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# How scripts/vm boots a kernel in QEMU.

# init brings the other CPUs online; a preset lpj saves a second's calibration on each.
command_line="maxcpus=1 lpj=4000000 tsc=reliable no_timer_check cryptomgr.notests"
command_line+=" quiet oops=panic panic=-1 printk.devkmsg=on"

describe_machine() {
	local accel=tcg,thread=$threads cpu=max console=ttyS0 node first last sockets=$nodes

	if [ "$arch" = amd64 ]; then
		qemu=(qemu-system-x86_64 -serial chardev:log
		      -serial chardev:out -serial chardev:err -serial chardev:files)
		if [ "$threads" = multi ] && has_kvm; then
			accel=kvm
		fi
	else
		qemu=(qemu-system-aarch64 -machine "virt,gic-version=3" -serial chardev:log
		      -device "pci-serial-4x,chardev1=out,chardev2=err,chardev3=files")
		cpu=neoverse-n1,pmu=off console=ttyAMA0
	fi
	((cpus % nodes == 0)) || sockets=$cpus
	qemu+=(-nodefaults -display none -nic none -no-reboot -accel "$accel" -cpu "$cpu"
	       -smp "$cpus,sockets=$sockets" -m $((megabytes - megabytes % nodes))
	       -kernel "$entry/vmlinuz" -initrd "$tmp/initramfs"
	       -append "console=$console $command_line$append"
	       -chardev "file,id=log,path=$tmp/log" -chardev "file,id=files,path=$tmp/files")
	for ((node = 0; nodes > 1 && node < nodes; node++)); do
		first=$((node * cpus / nodes)) last=$(((node + 1) * cpus / nodes - 1))
		qemu+=(-object "memory-backend-ram,id=ram$node,size=$((megabytes / nodes))M"
		       -numa "node,memdev=ram$node,cpus=$first-$last")
	done
}

boot_qemu() {
	local limit=(timeout --foreground --kill-after=5 "$timeout")

	describe_machine
	if [ ${#text[@]} -eq 0 ]; then
		"${limit[@]}" "${qemu[@]}" -chardev stdio,id=out,signal=off -chardev null,id=err \
			2> "$tmp/said"
		return
	fi
	# QEMU opens its outputs by name, which works for a pipe but not for all that ours may be.
	{
		"${limit[@]}" "${qemu[@]}" \
			-chardev file,id=out,path=/dev/fd/3 -chardev file,id=err,path=/dev/fd/4 \
			4>&1 < /dev/null &> "$tmp/said" | cat >&2
	} 3>&1 | cat
}

# A guest that stands in for the hosted kernel has sent its output files. See guest/send-files.
keep_files() {
	[ ! -s "$tmp/files" ] ||
		tar -xzi --touch --no-same-owner --backup=numbered -C / -f "$tmp/files" ||
		say "some of the guest's output files are lost"
}
