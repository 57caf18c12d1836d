#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# scripts/check-layers accepts an include of an earlier layer, and names any other. It finds no
# circle of calls within any folder of the module.

. "$(dirname "$0")/../lib/tap.sh"

check_layers=$PWD/scripts/check-layers
module=build/module/hosted-amd64
[ "$(uname -m)" = x86_64 ] || module=build/module/6.12-arm64

# Tests in a guest may be building the same module at this moment.
check "the module builds" env MAKEFLAGS= flock build/lock make "$module/wsbench.ko"
for folder in $(dirname kmod/*/*.c | uniq); do
	set --
	for source in "$folder"/*.c; do
		[ ! -f "$module/${source%.c}.o" ] || set -- "$@" "$module/${source%.c}.o"
	done
	check "$folder has no circle of calls" "$check_layers" "$@"
done
cd "$tmp" || exit 1

# including FILE HEADER [<>]: checks a file whose second line includes that header.
including() {
	mkdir -p "${1%/*}"
	marks=${3:-'""'}
	printf '#include <sys/types.h>\n#include %s\n' "${marks%?}$2${marks#?}" > "$1"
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
refuses kmod/base/a.c base/../engine/b.h
refuses kmod/base/a.c ../kmod/engine/b.h '<>'

# In angle brackets, a header is ours only if the tree has it.
touch kmod/engine/ours.h kmod/linux/ours.h userspace/util/ours.h
accepts kmod/base/a.c linux/types.h '<>'
accepts kmod/linux/a.c engine/ours.h '<>'
refuses kmod/base/a.c engine/ours.h '<>'
refuses kmod/engine/a.c linux/ours.h '<>'
refuses kmod/linux/a.c util/ours.h '<>'

including kmod/new/a.c base/b.h
check_match "a new folder must be given a layer" '^1 kmod/new/a.c: .*not a layer' "$status $out"
capture "$check_layers" kmod/base/a.h userspace/main.c
check_equal "a good file does not hide a bad one" 1 "$status"

for pair in a:b b:c c:a; do
	echo "void ${pair#*:}(void); void ${pair%:*}(void) { ${pair#*:}(); }" |
		cc -x c -c -o "${pair%:*}.o" -
done
check "a chain of calls is accepted" "$check_layers" a.o b.o
capture "$check_layers" a.o b.o c.o
check_equal "a circle is refused, and its files are named" "1 3" \
	"$status $(echo "$err" | grep -c '[abc]\.o$')"
tap_done
