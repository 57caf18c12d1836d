# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the benchmark's scripts share: where things are, and how its lists are read.

. "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib.sh"

cd "$top" || exit
export LC_ALL=C.UTF-8
tool=build/wsbench
results=build/bench/results

# unfold LIST...: each entry on one line, without the comments.
unfold() {
	sed '/^#/d' "$@" | sed -zE 's/\n[ \t]+/ /g; s/\n+/\n/g'
}

# choose [NAME...]: sets $names to those experiments, or to all, and $commands to what each runs.
choose() {
	local name command

	declare -gA commands=()
	names=("$@")
	while read -r name command; do
		commands[$name]=$command
		(($#)) || names+=("$name")
	done < <(unfold bench/experiments | sed -n 's/^experiment \([^:]*\):/\1/p')
	for name; do
		[ -n "${commands[$name]-}" ] || die "$name: no such experiment in bench/experiments"
	done
}
