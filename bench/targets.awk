# SPDX-License-Identifier: GPL-2.0
# Judges the targets and known losses of the chosen experiments. A target is met if all of its
# interval is within the bound, and missed if none of it is. In between, the tool's test decides a
# ratio of times.

NR == FNR && $1 == "experiment" {
	current = title
}

NR == FNR && ($1 == "target" || $1 == "loss") && index(chosen, " " current " ") {
	claim_kind[++nr_claims] = $1
	claim_title[nr_claims] = title
	claim_experiment[nr_claims] = current
	claim_bound[nr_claims] = match(rest, / [<>]= /) ? substr(rest, RSTART + 1) : ""
	claim_figure[nr_claims] = RSTART ? substr(rest, 1, RSTART - 1) : rest
	if ($1 == "target" && !RSTART)
		die(title ": a target needs <= or >=")
}

# Without a page to fill in, the verdicts are the output.
END {
	if (!failed && ARGC == 2)
		exit print_verdicts()
}

# The command that prints the runs of @variant.
function runs_of(experiment, variant) {
	gsub(/[^ ]+/, "--where &", variant)
	return tool " show " saved(experiment) variant "--format json"
}

# Whether the times of @variant are above (1) or below (-1) those of the divisor multiplied by
# @factor, or 0 if the tool cannot tell.
function test_ratio(experiment, variant, factor,    baseline, command, line, side) {
	baseline = divisor
	gsub(/[^ ]+/, "--baseline &", baseline)
	command = "{ " runs_of(experiment, variant) "; " runs_of(experiment, divisor) "; } |" \
		  " jq -s '.[1].runs[].elapsed_ns |= (. * " factor " | round) |" \
		  " .[0].runs += .[1].runs | .[0]' | " \
		  tool " compare -" baseline "--format markdown 2>&1"
	while ((command | getline line) > 0)
		side += (tolower(line) ~ /slower \|$/) - (line ~ /faster \|$/)
	if (close(command))
		die(command ": failed")
	return side
}

# Sets verdict and measured, from the variant that does worst.
function judge(claim,    experiment, figure, sign, bound, found, count, i, rank, worst, furthest) {
	experiment = claim_experiment[claim]
	figure = claim_figure[claim]
	sign = claim_bound[claim] ~ /^>/ ? -1 : 1
	parse(substr(claim_bound[claim], 4))
	bound = sign * value
	count = choose(experiment, figure, found)
	for (i = 1; i <= count; i++) {
		evaluate(experiment, figure, found[i])
		rank = value == "" ? 2 : (sign * low > bound) + (sign * high > bound)
		if (rank == 1 && figure ~ /^time .* over /)
			rank += sign * test_ratio(experiment, found[i], sign * bound)
		if (i > 1 && (rank < worst || (rank == worst && sign * value <= furthest)))
			continue
		worst = rank
		furthest = sign * value
		measured = text (count > 1 ? ", the worst of " count : "")
	}
	verdict = worst == 2 ? "MISSED" : worst ? "cannot tell" : "met"
}

# Returns the exit status.
function print_verdicts(    claim, tally) {
	for (claim = 1; claim <= nr_claims; claim++) {
		judge(claim)
		if (claim_kind[claim] == "loss")
			verdict = "known loss"
		tally[verdict]++
		printf "%-11s  %-38s  %-9s  %s: %s\n", verdict, measured, claim_bound[claim],
		       claim_experiment[claim], claim_title[claim]
	}
	printf "Targets: %d met, %d missed, %d undecided.\n", tally["met"], tally["MISSED"],
	       tally["cannot tell"]
	return tally["MISSED"] > 0
}

function print_claims(kind,    claim, bound) {
	print kind == "loss" ? "| Case | Measured | Goal |\n|---|--:|--:|" : \
			       "| Case | Measured | Target | |\n|---|--:|--:|---|"
	for (claim = 1; claim <= nr_claims; claim++) {
		if (claim_kind[claim] != kind)
			continue
		judge(claim)
		bound = claim_bound[claim]
		sub(/<=/, "at most", bound)
		sub(/>=/, "at least", bound)
		print "| " claim_title[claim] " | " measured " | " bound " |" \
		      (kind == "target" ? " " verdict " |" : "")
	}
}
