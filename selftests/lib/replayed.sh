# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Comparing a replay with the result that it came from.

# not_replayed SAVED REPLAY: prints an array of the saved runs that the replay does not reproduce.
# It may have more parameters, its CPUs depend on the machine, and a stopped run has no answer.
not_replayed() {
	jq -cs 'def outcomes: [.runs[] | (.config | del(.cpus)) + { verdict } +
			if .verdict == "ok" then { expected } else {} end];
		(.[1] | outcomes) as $replayed |
		[.[0] | (outcomes[] | . as $run | select(all($replayed[]; . + $run != .))),
			(select((.cut_short | not) and (.runs | length) != ($replayed | length)) |
				"another number of runs")]' "$1" "$2"
}
