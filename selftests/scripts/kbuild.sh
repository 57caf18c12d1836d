#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What the Makefile, Kbuild and dkms.conf make of kernels that no guest has. The headers are made
# up: their Makefile reads our Kbuild, and prints what it was given.

. "$(dirname "$0")/../lib/tap.sh"

export MAKEFLAGS=
unset LLVM LLVM_IAS
kernel=$tmp/kernel

# headers VERSION OPTION...
headers() {
	rm -rf "$kernel"
	mkdir -p "$kernel/include/config" "$kernel/include/linux" "$kernel/arch/x86/include/asm"
	cat > "$kernel/Makefile" << END
VERSION = ${1%.*}
PATCHLEVEL = ${1#*.}
srctree = .
src = \$(M)
include \$(M)/Kbuild
given = \$(if \$(filter command,\$(origin \$1)),\$1=\$(\$1))
modules:
	@echo \$(foreach name,LLVM CC LD LLVM_IAS,\$(call given,\$(name))) \\
		\$(filter -DWS_%,\$(ccflags-y))
END
	shift
	printf 'CONFIG_%s=y\n' "$@" > "$kernel/include/config/auto.conf"
}

# check_build NAME EXPECTED [MAKE-ARGUMENT...]
check_build() {
	name=$1 expected=$2
	shift 2
	capture make -s module KDIR="$kernel" "$@"
	check_equal "$name" "0 $expected" "$status $out$err"
}

# check_refused NAME PATTERN [MAKE-ARGUMENT...]
check_refused() {
	name=$1 pattern=$2
	shift 2
	capture make -s module KDIR="$kernel" "$@"
	check_match "$name" "^2 .*$pattern" "$status $err"
}

headers 6.12 CC_IS_GCC LD_IS_BFD AS_IS_GNU
check_build "gcc's kernel needs nothing" ""
headers 6.12 CC_IS_GCC LD_IS_LLD AS_IS_GNU
check_build "gcc with lld" "LD=ld.lld"
headers 6.12 CC_IS_CLANG LD_IS_BFD AS_IS_GNU
check_build "clang with binutils" "CC=clang LLVM_IAS=0"
check_build "the user's compiler wins" "CC=clang-19 LLVM_IAS=0" CC=clang-19
headers 6.12 CC_IS_CLANG LD_IS_LLD AS_IS_LLVM
check_build "all of LLVM" "LLVM=1 LLVM_IAS=1"
check_build "the user's LLVM wins" "LLVM=-19 LLVM_IAS=1" LLVM=-19

headers 5.14
echo 'extern u16 get_llc_id(unsigned int cpu);' > "$kernel/arch/x86/include/asm/processor.h"
echo 'ssize_t (*read_new)(struct file *, const struct bin_attribute *,' \
	> "$kernel/include/linux/sysfs.h"
check_build "a backport is found, whatever the version" -DWS_HAVE_GET_LLC_ID
echo 'u32 per_cpu_llc_id(unsigned int cpu)' > "$kernel/arch/x86/include/asm/processor.h"
sed -i s/read_new/read/ "$kernel/include/linux/sysfs.h"
check_build "so are later ones" "-DWS_HAVE_PER_CPU_LLC_ID -DWS_HAVE_CONST_BIN_ATTRIBUTE"

# dkms_builds RELEASE
dkms_builds() {
	bash -c '. packaging/dkms.conf
		[[ $0 =~ $BUILD_EXCLUSIVE_KERNEL ]] && echo yes || echo no' "$1"
}

for version in 3.10 4.18 5.4 5.9; do
	headers $version
	check_refused "Linux $version is refused" "needs Linux 5.10 or later.* for $version\."
	check_equal "DKMS skips $version" no "$(dkms_builds $version.0-1-generic)"
done
for version in 5.10 5.15 6.0 10.1; do
	headers $version
	check_build "Linux $version is accepted" ""
	check_equal "DKMS builds for $version" yes "$(dkms_builds $version.0-1.el9.x86_64)"
done

cp -r "$kernel" "$tmp/two words"
ln -s "two words" "$tmp/link"
check_refused "a space in KDIR" "two words.*with a space" KDIR="$tmp/two words"
check_refused "a space behind a link" "two words.*with a space" KDIR="$tmp/link"
check_refused "a KDIR without headers" "no kernel headers there" KDIR="$tmp/none"
mkdir "$tmp/a checkout"
cp --parents Makefile selftests/Makefile userspace/*/rules.mk "$tmp/a checkout"
check_refused "a space in the checkout's path" "a checkout.*with a space" -C "$tmp/a checkout"
tap_done
