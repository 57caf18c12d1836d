# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for wsbench. Every word comes from the tool's own help, so it cannot fall behind.

# _wsbench_terms HEADING: the terms of that section of the help on standard input.
_wsbench_terms() {
	sed -n "/^$1/,/^\$/s/^  \([^ ]\{1,\}\).*/\1/p"
}

# _wsbench_values NAME: the words that a parameter takes, if they are a list.
_wsbench_values() {
	sed -n '/^Parameters/,/^$/p' |
		awk -v name="$1" '/^  [^ ]/ { ours = $1 == name; next } ours' | tr -s ' \n' ' ' |
		sed -nE 's/^ *(([a-z0-9_-]*, )*[a-z0-9_-]* or [a-z0-9_-]*)( \(default.*| )?$/\1/p' |
		sed 's/,//g; s/ or / /'
}

_wsbench() {
	local line=${COMP_LINE:0:COMP_POINT} tool=$1 help words word previous broken
	local -a before

	# bash breaks words at = and :, which are inside ours.
	word=${line##*[[:space:]]}
	read -ra before <<< "${line%"$word"}"
	previous=${before[-1]}
	COMPREPLY=()

	if [[ ${#before[@]} -eq 1 ]]; then
		words="$("$tool" --help 2> /dev/null | _wsbench_terms Commands) --help --version"
		mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
		return
	fi
	[[ ${before[1]} =~ ^[a-z]+$ ]] || return
	help=$("$tool" "${before[1]}" --help 2> /dev/null) || return

	case $previous:$word in
	--backend:*) words="kernel user sim" ;;
	--machine:*) words="epyc-milan graviton2 graviton3 large xeon-icelake
		xeon-sapphire-rapids" ;;
	--barrier:*) words="membarrier ipi" ;;
	--format:*) words=$(_wsbench_terms Formats <<< "$help") ;;
	--kind:*) words=$(_wsbench_terms Kinds <<< "$help" | tr -d :) ;;
	--metric:*) words=$(_wsbench_terms Metrics <<< "$help") ;;
	--on:*) words="threads cpus" ;;
	-o:* | --output:* | --graph:* | --tasks:* | --queue:* | --label:* | --layout:*) return ;;
	--module:*) return ;;
	*:-*) words="$(sed -n 's/^  .\{4\}\(--[a-z-]*\).*/\1/p' <<< "$help") --help" ;;
	perf:*) words="stat record" ;;
	*)
		case $previous in
		--where | --baseline) help=$("$tool" --help) ;;
		esac
		if [[ $word == workload=* ]]; then
			words=$(_wsbench_terms Workloads <<< "$help" |
				sed 's/:\(N\|US\)$/:/; s/^/workload=/')
		elif [[ $word =~ ^([a-z_]+)= ]]; then
			words=$(_wsbench_values "${BASH_REMATCH[1]}" <<< "$help" |
				sed "s/[^ ]\{1,\}/${BASH_REMATCH[1]}=&/g")
		else
			words=$(_wsbench_terms Parameters <<< "$help" | sed 's/$/=/')
		fi
		;;
	esac

	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
	[[ ${COMPREPLY[0]-} != *[=:] ]] || compopt -o nospace 2> /dev/null
	broken=${word%"${word##*[=:]}"}
	COMPREPLY=("${COMPREPLY[@]#"$broken"}")
}

complete -o default -F _wsbench wsbench
