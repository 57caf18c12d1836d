#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The runner must not count as a pass anything that only looks like one.

. "$(dirname "$0")/../lib/tap.sh"

# check_totals NAME "PASSED FAILED" LINE...: runs a test made of those lines.
check_totals() {
	name=$1 passed=${2% *} failed=${2#* }
	shift 2
	printf '%s\n' '#!/bin/sh' "$@" > "$tmp/test.sh"
	chmod +x "$tmp/test.sh"
	capture selftests/run "$tmp/test.sh"
	check_equal "$name" "$passed passed, $failed failed; exit $((failed > 0))" \
		"$(echo "$out" | tail -n 1); exit $status"
}

check_totals "passes count" "2 0" 'echo 1..2; echo ok 1; echo ok 2'
check_totals "a failure counts, whatever the status" "1 1" 'echo 1..2; echo ok 1; echo not ok 2'
check_totals "a short plan fails" "1 1" 'echo 1..2; echo ok 1'
check_totals "no plan fails" "1 1" 'echo ok 1'
check_totals "silence fails" "0 1" true
check_totals "a bad status fails" "1 1" 'echo 1..1; echo ok 1; exit 3'
check_totals "a bail-out fails" "1 1" 'echo 1..1; echo ok 1; echo Bail out!'
check_totals "an unexpected skip fails" "0 1" 'echo 1..1; echo "ok 1 a # SKIP no PMU"'
check_totals "an expected skip does not" "0 0" '# test-may-skip: no PMU' \
	'echo 1..1; echo "ok 1 a # SKIP no PMU"'
check_totals "a skip for another reason fails" "0 1" '# test-may-skip: no PMU' \
	'echo "1..0 # SKIP not root"; exit 4'
check_totals "a skip without a reason fails" "0 1" 'exit 4'
check_totals "a hang fails" "1 1" '# test-timeout: 1' 'echo 1..1; echo ok 1; sleep 60'

# suites_of LINE...: the suites that run a native test with those comment lines.
suites_of() {
	printf '%s\n' '#!/bin/sh' "$@" 'echo 1..1; echo ok 1' > "$tmp/test.sh"
	for suite in quick ci all; do
		selftests/run --on native --suite $suite "$tmp/test.sh" > /dev/null 2>&1 &&
			echo $suite
	done | xargs
}

check_equal "CI does not repeat a quick test" "quick all" "$(suites_of)"
check_equal "a slow test is left to the whole suite" all "$(suites_of '# test-suite: all')"
check_equal "unless it asks for CI" "ci all" "$(suites_of '# test-suite: all' '# test-ci: native')"
tap_done
