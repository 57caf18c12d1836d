# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Kernels with the checkers that Debian's lack, built from tinyconfig and scripts/kconfig.

# The options that the kernel NAME asks for.
wanted_options() {
	grep -hE '^(# )?CONFIG_' "$scripts"/kconfig/{common,"$1"}.config
}

fill_built_kernel() {
	local source

	source=$("$scripts/cache" source)
	mkdir "$scratch/linux"
	cd "$scratch/linux" || return
	tar -x -I 'xz -T0' -f "$source/linux.tar.xz" --strip-components=1
	make tinyconfig
	wanted_options "$1" >> .config
	make olddefconfig
	# Kconfig silently drops an option whose dependencies are not met.
	if wanted_options "$1" | grep ^CONFIG_ | grep -vxFf .config; then
		die "the options above did not take effect"
	fi
	make -j"$(nproc)" bzImage modules
	cp arch/x86/boot/bzImage "$entry/vmlinuz"
	srctree=. SRCARCH=x86 CC=gcc HOSTCC=gcc scripts/package/install-extmod-build "$entry/build"
	cp .config "$entry/build"
}
