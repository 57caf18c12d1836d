#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench plot: what each picture is drawn from, and that users' text stays text.
. "$(dirname "$0")/../lib/tap.sh"
. "$(dirname "$0")/../lib/results.sh"

# gnuplot warns when its script is UTF-8 and its locale is not.
export LC_ALL=C
cd "$tmp" || exit

result 'runs({deque: ("abp", "split"), workers: 1}; around(100)),
	(runs({deque: ("abp", "split")}; around(80))
	| worker(1; {exec_ns: 40e6, search_ns: 20e6, idle_ns: 20e6, hidden_idle_ns: 20e6}))
' > r.json

for kind in speedup time steals; do
	capture wsbench plot r.json --kind $kind -o $kind.svg
	check_equal "$kind is drawn without complaint" "0 " "$status $err"
	check_match "and names its variants" 'deque=split' "$(cat $kind.svg)"
	wsbench plot r.json --kind $kind -o $kind.gp
done
check_match "a speed-up has its interval" '^2 1.25 1.20773 1.29534$' "$(cat speedup.gp)"
check_match "a worker's bands add up" '^1 50.000 75.000 87.500 100.000 100.000$' "$(cat time.gp)"
check_equal "a row of the matrix is a thief" "0 2,1 0," \
	"$(grep -m1 -A2 '^.steals <<' steals.gp | tail -n 2 | tr '\n' ,)"
result 'runs({workers: (1, 2, 4)}; around(100)) | .queues[].cpu %= 2' > crowded.json
wsbench plot crowded.json -o crowded.svg
check_match "the ideal stops at the CPUs that there were" 'ideal on 2 CPUs' "$(cat crowded.svg)"
wsbench plot r.json -o default.PNG
check_equal "a PNG is one" PNG "$(head -c 4 default.PNG | tail -c 3)"

# shellcheck disable=SC2016
text='`touch a` "; system("touch b") # '\'' @x x_1^2 <i>&'
jq --arg text "$text" '.machine.cpu = $text + "\nsystem(\"touch c\")" |
	(.runs[].config | select(.deque == "abp")).deque = $text' r.json > odd.json
for kind in speedup time steals; do
	wsbench plot odd.json --kind $kind -o odd.svg
	check "$kind: odd text stays text" /usr/bin/python3 -c '
import sys, xml.etree.ElementTree as tree
words = " ".join(" ".join(tree.parse("odd.svg").getroot().itertext()).split())
sys.exit("deque=" + sys.argv[1] not in words)' "$text"
done
check_equal "and runs nothing" "" "$(find . -name '[abc]')"

echo old > kept.svg
capture wsbench plot r.json --where workers=2 --kind speedup -o kept.svg
check_match "a speed-up needs one worker" '^2 .*-L workers=1,2' "$status $err"
capture env PATH=/nowhere "$(command -v wsbench)" plot r.json -o kept.svg
check_match "a missing gnuplot is named" '^4 .*cannot run gnuplot' "$status $err"
check_equal "neither harms the old picture" old "$(cat kept.svg*)"
capture wsbench plot r.json -o r.json
check_equal "only a picture's name is written" 2 "$status"
tap_done
