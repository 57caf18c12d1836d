# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# tap.sh, and the ways in which shell tests look at what the tool did.

. "${0%/*}/../lib/tap.sh"

newline='
'

# exits STATUS PATTERN COMMAND...: it prints no result, and its last message matches.
exits() {
	exits_name="status $1, $2"
	case $2 in
	^*) exits_pattern="^$1 wsbench: ${2#^}" ;;
	*) exits_pattern="^$1 wsbench: .*$2" ;;
	esac
	shift 2
	capture "$@"
	check_match "$*: $exits_name" "$exits_pattern" "$status$out ${err##*"$newline"}"
}

# says NAME PATTERN COMMAND...: its status, its output and its messages match. $said has them,
# joined by single spaces, so that a pattern need not know where a line folds or a column begins.
says() {
	says_name=$1 says_pattern=$2
	shift 2
	capture "$@"
	said=$(printf %s "$status $out $err" | tr -s '\n ' ' ')
	check_match "$says_name" "$says_pattern" "$said"
}

# measure FILTER ARGUMENT...: what jq makes of the result of wsbench run. $tmp/err has the messages.
measure() {
	measure_filter=$1
	shift
	wsbench run --format json "$@" 2> "$tmp/err" | jq -rc "$measure_filter"
}

# runs FILTER ARGUMENT...: the distinct values of that part of each run, sorted.
runs() {
	runs_filter=$1
	shift
	measure "[.runs[] | $runs_filter] | unique" "$@"
}
