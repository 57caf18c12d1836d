# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# How scripts/vm boots the hosted kernel, User-Mode Linux. `wsbench host` does the host's part.

# Prints why it cannot work here, if that is known before trying.
hosted_obstacle() {
	local free

	free=$(df -m --output=avail /dev/shm 2> /dev/null | tail -n 1) || free=0
	if [[ $arch != amd64 || $host_arch != amd64 ]]; then
		echo "it runs only on x86-64"
	elif ((cpus > 64)); then
		echo "it has at most 64 CPUs"
	elif ((nodes > 1)); then
		echo "it has no nodes of its own"
	elif ((free < megabytes)); then
		echo "its $memory of memory must fit in /dev/shm, which has $((free))M free"
	elif findmnt -no OPTIONS -T /dev/shm | grep -qw noexec; then
		echo "its memory lies in /dev/shm, which is mounted noexec"
	fi
}

# The kernel spins on a console whose other end has gone. So if our reader leaves, drain its output.
pass_on() {
	trap '' INT
	cat || cat > /dev/null
}

# The kernel makes its consoles non-blocking, so they are pipes, and a new opening of the terminal.
# Its clock runs on during Ctrl-Z, which RCU would take for a stall.
boot_hosted() {
	local input=/dev/null from=null status=0 out err terminal=''

	[ ${#text[@]} -gt 0 ] || input=/dev/stdin from=fd:5 terminal=$(stty -g)
	exec 3> >(pass_on)
	out=$!
	exec 4> >(exec 3>&-; pass_on >&2)
	err=$!
	# shellcheck disable=SC2086
	TMPDIR=/dev/shm "$tool" host --cpus "$cpus" --timeout "$timeout" "$tmp/exchange" -- \
		"$entry/linux" "mem=${megabytes}M" seccomp=on "initrd=$tmp/initramfs" \
		"uml_dir=$tmp" con=null con0=null,fd:2 "con1=$from,fd:3" con2=null,fd:4 \
		lpj=4000000 quiet oops=panic printk.devkmsg=on \
		rcupdate.rcu_cpu_stall_suppress=1 $append \
		5< $input < /dev/null > "$tmp/said" 2> "$tmp/log" || status=$?
	exec 3>&- 4>&-
	wait "$out" "$err" || true
	[ -z "$terminal" ] || stty "$terminal"
	# Time ran out, which timeout(1) would call 124.
	return $((status == 3 ? 124 : status))
}
