#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# scripts/check-layers accepts an include of an earlier layer, and names any other.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

check_layers=$PWD/scripts/check-layers
cd "$tmp" || exit 1

# including FILE HEADER: checks a file whose second line includes that header.
including() {
	mkdir -p "${1%/*}"
	printf '#include <sys/types.h>\n#include "%s"\n' "$2" > "$1"
	capture "$check_layers" "$1"
}

accepts() {
	including "$@"
	check_equal "$1 may include $2" 0 "$status$out$err"
}

refuses() {
	including "$@"
	check_match "$1 may not include $2" "^1 $1:2: .* may not include $2\$" "$status $out"
}

accepts kmod/engine/a.c base/b.h
accepts kmod/engine/a.c engine/b.h
accepts kmod/linux/a.c engine/b.h
accepts userspace/util/a.c engine/b.h
accepts userspace/main.c commands/b.h
refuses kmod/base/a.h engine/b.h
refuses kmod/engine/a.c linux/b.h
refuses kmod/linux/a.c util/b.h
refuses userspace/view/plot/a.c commands/b.h
refuses userspace/commands/a.c linux/b.h
refuses kmod/base/a.c ../engine/b.h

including kmod/new/a.c base/b.h
check_match "a new folder must be given a layer" '^1 kmod/new/a.c: .*not a layer' "$status $out"
capture "$check_layers" kmod/base/a.h userspace/main.c
check_equal "a good file does not hide a bad one" 1 "$status"
tap_done
