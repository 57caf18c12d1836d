# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# tool.sh, and made-up results, so that tests of statistics and views depend on no real timing.

. "${0%/*}/../lib/tool.sh"

# result RUNS: prints a result. RUNS is jq that gives each run, from these:
#   runs(CONFIG; MS)  a run for each time in MS, with its workers busy throughout
#   around(MS)        ten times with that median, the second from each end 3.5% from it
#   worker(N; ROW)    changes the counters of one worker
result() {
	jq -n '
	def around($ms): range(10) | $ms * (0.955 + . / 100);
	def sum: .total = (reduce (.queues[] | del(.cpu) | to_entries[]) as $at
		({}; .[$at.key] += $at.value));
	def worker($n; row): .queues[$n] += row | sum;
	def runs($config; $ms): ($ms * 1e6 | round) as $ns
		| ({ deque: "abp", workers: 2, workload: "fib:20" } + $config) as $config
		| { backend: "user", verdict: "ok", config: $config, elapsed_ns: $ns,
		    tasks: ($config.workers * 100),
		    steal_matrix: [range($config.workers) as $thief
			| [range($config.workers) | if . == $thief then 0 else . + 1 end]],
		    queues: [range($config.workers) | {
			cpu: ., push: 100, pop: 90, steal: 10, steal_moved: 0, steal_attempt: 20,
			steal_empty: 10, steal_contended: 0, overflow_max: 0, exec_ns: $ns,
			search_ns: 0, idle_ns: 0, block_ns: 0, hidden_idle_ns: 0, cpu_ns: $ns,
			preemptions: 0, peak_bytes: 1048576 }] } | sum;
	{ format: 1, machine: { cpu: "Test CPU", cpus: 8, kernel: "6.12" }, runs: ['"$1"'] }'
}

# squeeze TEXT: with single spaces, so that patterns need not know the columns' widths.
squeeze() {
	printf '%s\n' "$1" | tr -s ' '
}

# unfold TEXT: on one line, so that patterns need not know where a sentence was folded.
unfold() {
	printf '%s\n' "$1" | tr -s '\n ' ' '
}

# column NAME < CSV: its cells, with commas between them. No cell may be quoted.
column() {
	awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		NR > 1 && name in at { print $at[name] }' | paste -sd,
}

# cells LABEL TITLE... < MARKDOWN: from the row that starts with the cells in LABEL, the cells under
# those titles, with commas between them. Each is from the first table that has such a cell.
cells() {
	label=$1
	shift
	tr -d '\134' | tr -s ' ' |
		awk -F ' ?[|] ?' -v label="$label" -v titles="$(IFS='|'; echo "$*")" '
		!/^[|]/ { rows = 0; next }
		!rows++ { split($0, title); next }
		{ row = $0; gsub(/[|] ?/, "", row) }
		label == "" && rows == 3 || index(row, label " ") == 1 {
			for (i = 2; i < NF; i++) if (!(title[i] in cell)) cell[title[i]] = $i
		}
		END {
			count = split(titles, wanted, "|")
			for (i = 1; i <= count; i++)
				printf "%s%s", cell[wanted[i]], i < count ? ", " : "\n"
		}'
}

# check_cells NAME EXPECTED LABEL TITLE...: those cells of the Markdown in $out.
check_cells() {
	tap_name=$1 expected=$2
	shift 2
	check_equal "$tap_name" "$expected" "$(printf '%s\n' "$out" | cells "$@")"
}
