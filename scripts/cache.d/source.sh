# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The kernel's source tarball, and the files that Debian ships nowhere else: kselftest's headers
# and checkpatch.

fill_source() {
	apt_open amd64 bookworm bookworm-security
	unpack "$scratch/package" linux-source-6.12
	mv "$scratch/package/usr/src/linux-source-6.12.tar.xz" "$entry/linux.tar.xz"
	tar -x -I 'xz -T0' -f "$entry/linux.tar.xz" -C "$entry" --transform 's,.*/,,' \
		linux-source-6.12/tools/testing/selftests/kselftest{,_harness}.h \
		linux-source-6.12/scripts/{checkpatch.pl,spelling.txt,const_structs.checkpatch}
}
