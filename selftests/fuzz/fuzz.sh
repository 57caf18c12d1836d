#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: selftests/fuzz/fuzz.sh [SECONDS [TARGET...]]
#
# Without SECONDS, a short seeded run of each target. With it, a long one that keeps its corpus in
# build/fuzz/corpus. An input that fails is saved in build/fuzz; give it to the target to repeat it.
#
# test-suite: all
# test-timeout: 900

. "$(dirname "$0")/../lib/tap.sh"
cd "$(dirname "$0")/../.." || exit

if [ $# -gt 0 ]; then
	limit="-max_total_time=$1" corpus=build/fuzz/corpus
	shift
else
	limit="-seed=1 -runs=100000 -max_total_time=5" corpus=$tmp
fi
[ $# -gt 0 ] || set -- params workload edge_list hprof graph record result machine

# seed_TARGET FOLDER: good inputs to start from.
seed_params() {
	echo deque=abp size=1k pad=0 overflow=refill victim=near cpus=0-1,5 workers=3 > "$1/ring"
	echo deque=lanes workload=stream:1M producers=2 events=cycles,r1a counters=off > "$1/pool"
	echo workload=mark:tree:9 chunk=0 order=breadth steal=half rescue_us=1 seed=auto > "$1/mark"
}

seed_workload() {
	forms=$(build/wsbench --help | sed -n '/^Workloads/,$s/^  \([a-z][^ ]*\).*/\1/p' |
		sed 's/:[A-Z][A-Z]*$/:9/')
	for shape in $forms uts:hybrid:b=4:d=8:q=0.2:m=4:seed=1 mark:random:9:degree=2 \
		refine:9:heap=1k dedup:9:dup=0.5:length=16 collect:9:copy=1:size=64; do
		printf %s "$shape" > "$1/$shape"
	done
}

seed_edge_list() {
	printf '_id,to,_start,_end\n1,"a\nb",,\n,2,1,2\n' > "$1/nodes"
	printf '# a comment\n1\t2\n2 3 0.5\n' > "$1/plain"
	printf 'id,ns,after,name\n1,50,,a\n3,4.5,1 2,b\n2,7,1,b\n' > "$1/tasks"
	printf '\357\273\277"from";"to"\r\n"7";"18446744073709551614"\r\n\r\n' > "$1/export"
}

# A class with a static and a field, an instance, both kinds of array, a root and two names.
seed_hprof() {
	perl -e 'sub record { pack("CNN", $_[0], 0, length $_[1]) . $_[1] }
		print "JAVA PROFILE 1.0.2\0", pack("N3", 4, 0, 0), record(1, pack("N", 7) . "[La;"),
			record(2, pack("N4", 0, 16, 0, 7)),
			record(0x1c,
				pack("CN9nnNCNnNC", 0x20, 16, (0) x 8, 0, 1, 7, 2, 32, 1, 7, 2) .
				pack("CN5", 0x21, 32, 0, 16, 4, 48) .
				pack("CN6", 0x22, 48, 0, 2, 16, 64, 32) .
				pack("CN3Cn", 0x23, 64, 0, 1, 9, 0) . pack("CN", 5, 16)),
			record(0x2c, "")' > "$1/small"
}

seed_result() {
	run="build/wsbench run --backend user workers=2"
	$run workload=collect:99 slice_us=20 timeline=4 events=cpu-clock -o "$1/phases" &&
		$run workload=refine:99 deque=lanes -o "$1/producers" &&
		$run workload=dedup:99 -L deque=abp,packets -r 2 -o "$1/sweep" &&
		build/wsbench run --backend sim workers=2 workload=fib:9 -o "$1/simulated"
}

seed_machine() {
	cp userspace/machine/models/*.json "$1"
}

fuzz() {
	mkdir -p "$corpus/$1"
	make -s -j"$(nproc)" build/wsbench "build/fuzz/selftests/fuzz/$1" || return
	if command -v "seed_$1" > /dev/null; then
		"seed_$1" "$corpus/$1" > /dev/null || return
	fi
	# shellcheck disable=SC2086
	"build/fuzz/selftests/fuzz/$1" $limit -timeout=20 -close_fd_mask=3 -verbosity=0 \
		-print_final_stats=1 -artifact_prefix="build/fuzz/$1-" "$corpus/$1"
}

for target; do
	capture fuzz "$target"
	if [ "$status" -eq 0 ]; then
		inputs=$(echo "$err" | sed -n 's/^stat::number_of_executed_units: *//p')
		pass "$target: $inputs inputs"
	else
		diag "$err"
		fail "$target"
	fi
done
tap_done
