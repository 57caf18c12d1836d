# SPDX-License-Identifier: GPL-2.0
# Copies a page of the manual, and fills each of its marked regions as bench/tables lays it out.

NR == FNR {
	if ($1 == "column") {
		heading[table, ++nr_columns[table]] = title
		content[table, nr_columns[table]] = rest
	} else if ($1 == "table" || $1 == "quote" || $1 == "machine") {
		kind[table = title] = $1
		layout[table] = rest
	}
	next
}

/^<!-- bench: / {
	if ((region == "") == ($3 == "end"))
		die(FILENAME ":" FNR ": the markers are not in pairs")
	if (region != "")
		print_region(region)
	region = $3 == "end" ? "" : $3
	print $0 (region == "" ? "" : "\n")
	next
}

region == ""

END {
	if (!failed && region != "")
		die(FILENAME ": " region " has no end")
}

function print_region(name,    experiment) {
	experiment = layout[name]
	sub(/ .*/, "", experiment)
	if (name == "targets" || name == "losses")
		print_claims(name == "targets" ? "target" : "loss")
	else if (kind[name] == "table")
		print_table(name)
	else if (kind[name] == "quote")
		run("sed -n '/" substr(layout[name], length(experiment) + 2) ".*/,$ {" \
		    " s/^./    &/; p }' " results "/" experiment ".md")
	else if (kind[name] == "machine")
		run("jq -r '.machine | \"Measured on \\(.cpus) CPUs of \\(.cpu), with wsbench" \
		    " \\(.wsbench) (build " build ") and \\(.compiler).\"' " saved(experiment))
	else
		die(FILENAME ": bench/tables has no " name)
	print ""
}

function run(command,    line, count) {
	for (count = 0; (command | getline line) > 0; count++)
		print line
	if (close(command) || !count)
		die(command ": failed")
}

function print_table(name,    part, row, nr_rows, listed, at, experiment, figure, found, count,
		     i, j, key, files, line) {
	split(layout[name], part, "=")
	nr_rows = split(part[2], row, ",")
	for (i = 1; i <= nr_columns[name]; i++) {
		experiment = figure = content[name, i]
		sub(/ .*/, "", experiment)
		sub(/^[^ ]* /, "", figure)
		if (!index(files, saved(experiment)))
			files = files " " saved(experiment)
		count = choose(experiment, figure, found)
		for (j = 1; j <= count; j++) {
			match(found[j], " " part[1] "=[^ ]*")
			key = substr(found[j], RSTART + length(part[1]) + 2,
				     RLENGTH - length(part[1]) - 2)
			if (!RSTART || (key, i) in at)
				die(name ": " content[name, i] " must fill each row once")
			if (part[2] == "" && !listed[key]++)
				row[++nr_rows] = key
			evaluate(experiment, figure, found[j])
			at[key, i] = text
		}
	}

	printf "| `%s` |", part[1]
	for (i = 1; i <= nr_columns[name]; i++) {
		printf " %s |", heading[name, i]
		line = line "--:|"
	}
	print "\n|---|" line
	for (j = 1; j <= nr_rows; j++) {
		printf "| `%s` |", row[j]
		for (i = 1; i <= nr_columns[name]; i++)
			printf " %s |", at[row[j], i]
		print ""
	}
	print ""
	print_caveats(files)
}

# Every key of a run that is true is a caveat.
function print_caveats(files) {
	run("jq -rs '[.[].runs[]] | [\"\\(length) runs\"] + ([.[] | to_entries[] |" \
	    " select(.value == true).key] | group_by(.) | map(\"\\(length) \\(.[0])\")) |" \
	    " \"*\\(join(\"; \")).*\"'" files)
}
