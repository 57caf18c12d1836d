# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The kernels that Debian lacks, built from tinyconfig and scripts/kconfig: those with checkers,
# and the hosted one.

# wanted_options NAME...: the options that those files of scripts/kconfig ask for.
wanted_options() {
	(cd "$scripts/kconfig" && grep -hE '^(# )?CONFIG_' "${@/%/.config}")
}

# enter_source TARBALL: unpacks it, and changes to its folder.
enter_source() {
	local unpack=()

	[[ $1 != *.xz ]] || unpack=(-I 'xz -T0')
	mkdir "$scratch/linux"
	cd "$scratch/linux" || return
	echo "unpacking ${1##*/}"
	# Most of the bytes are in these files, and none of them is needed.
	tar -x "${unpack[@]}" -f "$1" --strip-components=1 --exclude={'*.rst','*.yaml','*.dts*'} \
		--exclude=*/{sound,tools/{perf,testing},drivers/{clk,gpu,media,net,scsi}}/'*.[ch]'
}

# configure_kernel NAME...: in the current folder.
configure_kernel() {
	make -j"$(nproc)" tinyconfig
	wanted_options "$@" >> .config
	make olddefconfig
	# Kconfig silently drops an option whose dependencies are not met.
	if wanted_options "$@" | grep ^CONFIG_ | grep -vxFf .config; then
		die "this kernel lacks the options above"
	fi
}

# keep_headers ARCH: what building a module needs.
keep_headers() {
	srctree=. SRCARCH=$1 CC=gcc HOSTCC=gcc scripts/package/install-extmod-build "$entry/build"
	cp .config "$entry/build"
}

fill_built_kernel() {
	enter_source "$("$scripts/cache" source)/linux.tar.xz"
	configure_kernel common "$1"
	# KASAN in lockdep's own searches would take much of a guest's time.
	make -j"$(nproc)" KCFLAGS="$quick_gcc" KASAN_SANITIZE_lockdep.o=n bzImage modules
	cp arch/x86/boot/bzImage "$entry/vmlinuz"
	keep_headers x86
}

fill_hosted_kernel() {
	local tarball=${HOSTED_SOURCE-}

	if [ -z "$tarball" ]; then
		apt_open amd64 trixie-backports
		unpack "$scratch/package" "$(depends linux-source ^linux-source-)"
		tarball=$(echo "$scratch"/package/usr/src/linux-source-*.tar.xz)
	fi
	enter_source "$tarball"
	grep -qs '^config SMP' arch/um/Kconfig ||
		die "$tarball is not the source of Linux 6.19 or later, whose UML has several CPUs"
	export ARCH=um
	configure_kernel hosted
	make -j"$(nproc)" KCFLAGS="$quick_gcc" linux modules
	cp linux "$entry"
	keep_headers um
	find arch/{um,x86} -name '*.h' -o -name 'Makefile*' | cpio --quiet -pdm "$entry/build"
}
