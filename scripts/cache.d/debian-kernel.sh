# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Debian's cloud kernels and their headers. Releases are found through the meta-packages, because
# point releases leave the archive.

# fill_debian_kernel 6.1|6.12 ARCH
fill_debian_kernel() {
	local root=$entry/root meta=linux-headers-cloud-$2 headers common kbuild release

	[ "$1" = 6.1 ] || meta=linux-headers-$1-cloud-$2
	apt_open "$2" bookworm bookworm-security
	headers=$(depends "$meta" ^linux-headers-)
	common=$(depends "$headers" '^linux-headers-.*-common$')
	kbuild=$(depends "$headers" ^linux-kbuild-)
	release=${headers#linux-headers-}
	unpack "$root" "$headers" "$common"
	unpack "$scratch/image" "linux-image-$release-unsigned"
	mv "$scratch/image/boot/vmlinuz-$release" "$entry/vmlinuz"

	# kbuild's own programs run on this machine, whatever the target.
	apt_open "$host_arch" bookworm bookworm-security
	unpack "$root" "$kbuild"
	sed -i "s, /usr/src/, $root/usr/src/," "$root/usr/src/$headers/Makefile"
	# Without vmlinux kbuild skips BTF, which would need pahole.
	rm -f "$root/usr/src/$headers/vmlinux"
	ln -s "root/usr/src/$headers" "$entry/build"
}

# fill_chroot_kernel SUITE...: the kernel of the last suite.
# The oldest and the newest kernels need the compiler and the C library of their own suites, so
# their headers come inside a root file system, in which scripts/build-module runs make.
fill_chroot_kernel() {
	local root=$entry/chroot libraries=()

	# The tool is built against the oldest libraries too.
	[ "$1" != bullseye ] || mapfile -t libraries < <("$scripts/setup" --list libraries)
	apt_open "$host_arch" "$@"
	unpack_tree "$root" linux-{headers,image}-cloud-"$host_arch" -t "${!#}" \
		bash binutils coreutils dash diffutils findutils grep make mawk sed \
		${libraries[0]:+gcc pkg-config "${libraries[@]}"}
	ln -sf mawk "$root/usr/bin/awk"
	mkdir -p "$root"/{dev,proc,src,tmp}
	find "$root/boot" "$root/usr/lib/modules" -type f -name 'vmlinuz*' \
		-exec mv {} "$entry/vmlinuz" \;
	ln -sr "$root"/usr/src/linux-headers-*-cloud-"$host_arch" "$entry/build"
}
