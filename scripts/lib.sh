# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What every script here starts with: strict mode, the checkout's path, and messages.

set -euo pipefail
shopt -s inherit_errexit nullglob

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
scripts=$top/scripts
PATH=$PATH:/usr/sbin:/sbin
host_arch=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')

# gcc spends a tenth of a kernel's build on collecting its own garbage, unless it may keep 256 MiB.
quick_gcc=--param=ggc-min-heapsize=262144

say() {
	echo "${0#"$top"/}: $*" >&2
}

die() {
	say "$@"
	exit 2
}

# Prints the comment that opens the calling script.
usage() {
	sed -n '3,/^$/s/^# \?//p' "$0"
}

# COMMAND 8> >(show_progress WHAT [LOG]): while it runs, prints the time, and the log's last line.
show_progress() {
	local began=$SECONDS line

	while read -rt 20 || (($? > 128)); do
		line=$(sed -n '$s/^ */: /p' "${2:-/dev/null}")
		say "$1, $((SECONDS - began)) s${line:0:60}"
	done
}

# Whether QEMU can run a guest natively. Some virtual machines have a /dev/kvm that hangs.
has_kvm() {
	[ -w /dev/kvm ] && grep -qwE 'vmx|svm' /proc/cpuinfo
}

# Keeps a calling make's options, and variables meant for the tool, out of another build.
forget_make() {
	unset MAKEFLAGS MAKELEVEL MFLAGS ARCH CC CFLAGS CPPFLAGS LDFLAGS
}

# build TARGET...: brings them up to date quietly, one build at a time in a checkout.
build() {
	mkdir -p "$top/build"
	MAKEFLAGS='' flock "$top/build/lock" \
		make -s --no-print-directory -C "$top" -j"$(nproc)" "$@" >&2 \
		8> >(show_progress "building ${*:1:2}")
}
