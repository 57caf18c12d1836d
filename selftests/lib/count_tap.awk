# SPDX-License-Identifier: GPL-2.0
# Reads one program's TAP and prints "PASSED FAILED SKIPPED NOTE". Besides a failed case, a wrong
# plan, a bad exit status and a skip whose reason does not match $may_skip each count as a failure.

function fail(why) {
	if (!failed++)
		note = why
}

function skip(line) {
	sub(/.*# *SKIP */, "", line)
	if (ENVIRON["may_skip"] != "" && line ~ ENVIRON["may_skip"])
		skipped++
	else
		fail("unexpected skip: " line)
}

/^1\.\.[0-9]+/ {
	plan = substr($1, 4) + 0
	if (/# *SKIP/)
		skip($0)
}

/^(not )?ok( |$)/ {
	cases++
	if (/^not/)
		fail($0)
	else if (/# *SKIP/)
		skip($0)
	else
		passed++
}

/^Bail out!/ {
	fail($0)
}

END {
	if (status == 124 || status == 137)
		fail("timed out or killed")
	else if (status == 4 && !skipped && !failed)
		fail("skipped without a reason")
	else if (status != 0 && status != 4 && !failed)
		fail("exit status " status)
	else if (status != 4 && (!cases || cases != plan))
		fail(cases + 0 " cases ran, and " plan + 0 " were planned")
	if (!failed)
		note = (passed ? "" : "SKIP ") passed + 0 " passed" \
		       (skipped ? ", " skipped " skipped" : "") ", " seconds " s"
	print passed + 0, failed + 0, skipped + 0, note
}
