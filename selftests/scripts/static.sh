#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The file from `make static` agrees with the usual tool, in a root that has nothing else. What it
# cannot do there, or with Debian 11's glibc, it refuses.
# test-suite: all
# test-ci: native
# test-timeout: 600

. "$(dirname "$0")/../lib/tool.sh"

export MAKEFLAGS=
top=$PWD
old_root=$(scripts/cache 5.10-amd64)/chroot
user=--map-root-user
[ "$(id -u)" -ne 0 ] || user=

# alone ARGUMENT...: the static tool, with $tmp as its root.
alone() {
	# shellcheck disable=SC2016
	unshare --mount $user sh -ec 'for at in proc sys dev; do mount --rbind /$at $at; done
		TMPDIR=/tmp exec unshare --root=. /wsbench-static "$@"' sh "$@"
}

# on_debian_11 ARGUMENT...
on_debian_11() {
	"$top/scripts/chroot" "$old_root" env -C /src TMPDIR=/src ./wsbench-static "$@"
}

# agrees ARGUMENT...
agrees() {
	check_same "$*" "$("$top/build/wsbench" "$@")" "$(alone "$@" || echo failed)"
}

says "make static links without a warning, and says what needs more" \
	"^0 .*--queue and check need a compiler.* record needs the shared glibc" \
	flock build/lock make -s WERROR=1 tool static
cp build/wsbench-static examples/chase_lev.h "$tmp"
gcc -O2 -g -pthread -Iinclude examples/fork_join.c -o "$tmp/fork_join"
cd "$tmp" || exit
mkdir proc sys dev tmp
printf '1 2\n1 3\n3 4\n' | gzip > graph.gz
printf '%s\n' id,ns,after,name 1,50,,split 2,4000,1,größe 3,4100,1,sort '4,900,2 3,' > tasks.csv

check "it runs user threads" alone run -L deque=abp,split --runs 2 workload=fib:15 -o alone.json
check_same "it finds the same machine" "$(measure '.machine' workload=fib:5)" \
	"$(jq -c .machine alone.json)"
agrees show alone.json
agrees show alone.json --format markdown
agrees compare alone.json alone.json
agrees run --machine xeon-sapphire-rapids -L deque=abp,split workers=60 workload=fib:15 --runs 1
agrees run --machine graviton2 workers=2 --graph graph.gz
agrees run --machine graviton2 workers=2 --tasks tasks.csv
agrees analyze --tasks tasks.csv
check "it writes a picture's script without a locale" alone plot alone.json -o picture.gp
says "it surveys" '^0 How many workers can your program use.* report.html' \
	alone survey --machine graviton2 --tasks tasks.csv --step shape
says "doctor says what needs more" "^0 .* static .*--queue and check need" alone doctor
check_no_match "the usual tool's does not" "^static" "$(wsbench doctor)"

exits 4 "^--queue needs a compiler and a dynamically linked" alone run --queue chase_lev.h
exits 4 "^check needs a compiler and a dynamically linked" alone check deque=abp
exits 4 "^cannot run gnuplot" alone plot alone.json -o picture.svg
exits 4 "^record needs the shared glibc" alone record -o none.csv -- /fork_join
exits 4 "^record needs the shared glibc 2.3[2-9]" on_debian_11 record -o none.csv -- true
says "it records where glibc is new enough" "^0 fib.* tasks" \
	./wsbench-static record -o some.csv -- ./fork_join
tap_done
