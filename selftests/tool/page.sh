#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The page of show --format html: its answers for made-up times, and what a browser makes of it.

. "$(dirname "$0")/../lib/results.sh"

browser=$PWD/scripts/browser
cd "$tmp" || exit

# answers NAME PATTERN RUNS: the first answer for those runs.
answers() {
	check_match "$1" "^<dd>$2" \
		"$(result "$3" | wsbench show - --format html | grep -m 1 '^<dd>')"
}

# designs WORKLOAD MS...: jq for the runs of split, abp and go, with those medians.
designs() {
	printf 'runs({ deque: "%s", workload: "%s" }; around(%s)),' \
		split "$1" "$2" abp "$1" "$3" go "$1" "$4" | sed 's/,$//'
}

answers "a winner is named with the next best" \
	'On fib:20 with 2 workers, choose abp: the next best, split, takes 1.20x the time\.<' \
	"$(designs fib:20 12 10 50)"
answers "a tie is not broken" '.*cannot tell split from abp \(within 1.01x\), but go takes 5.00x' \
	"$(designs fib:20 10 10.1 50)"
answers "noise is no answer" '.*cannot tell the 3 choices apart: .* within 1.02x of split' \
	"$(designs fib:20 10 10.1 10.2)"
answers "nor is a sure lead of 5%" '.*cannot tell the 2 choices' \
	'runs({ deque: "split" }; 10 + range(9) / 1000), runs({}; 10.5 + range(9) / 1000)'
answers "a loss is told beside a win" \
	'.*nothing wins everywhere: split .* 1.30x the time of abp on list:1k; go takes 5.00x' \
	"$(designs fib:20 10 20 50), $(designs list:1k 13 10 13)"
answers "three runs are too few" '.*cannot tell, as there are too few runs' \
	'runs({ deque: "split" }; 1, 2, 3), runs({}; 101, 102, 103)'
answers "emulated times are no evidence" '.*cannot tell, as emulated' \
	"($(designs fib:20 12 10 50)) | .emulated = true"
answers "a design that failed anywhere cannot win" \
	'.* split comes closest, .*go has no figure on list:1k' \
	"$(designs fib:20 10 20 1), ($(designs list:1k 10 20 1) |
		select(.config.deque == \"go\").verdict = \"aborted\")"
answers "nor is it tied" '.*choose split: the next best, abp, .*; go has no figure' \
	"$(designs fib:20 10 20 10), ($(designs list:1k 10 20 10) |
		select(.config.deque == \"go\").verdict = \"aborted\")"
answers "a loss within noise is still told" '.*cannot tell: abp .* 2.00x the time of split on fib' \
	'runs({ deque: "split" }; around(10)), runs({}; 1, 2, 3, 4, 20, 20, 30, 31, 32, 33),
	 runs({ deque: "split", workload: "list:1k" }; around(30)),
	 runs({ workload: "list:1k" }; around(10))'
answers "the next best is judged by its worst case" '.*the next best, go, takes 1.30x' \
	"$(designs fib:20 10 11 12), $(designs list:1k 10 50 13)"
answers "rounds that are too short lead to no advice" '.* abp leads: .*rounds too short' \
	"$(designs fib:20 0.012 0.010 0.050)"
answers "a collapse is not called a plateau" \
	'.*runs 4.00x as fast on 4 workers as on one, and only 1.25x on 8' \
	'runs({ workers: 1 }; around(40)), runs({ workers: 4 }; around(10)),
	 runs({ workers: 8 }; around(32))'
answers "no series is hidden" '.*fib:20 runs 4.00x .*; the rest reach 0.50x' \
	'runs({ workers: 1, workload: ("fib:20", "list:1k") }; around(40)),
	 runs({ workers: 4 }; around(10)), runs({ workers: 4, workload: "list:1k" }; around(80))'
answers "workers alone give the speed-up" \
	'.*it runs 2.50x as fast on 8 workers as on one, and past 4' \
	'runs({ workers: 1 }; around(40)), runs({ workers: (4, 8) }; around(16))'
answers "a speed-up in the noise is none" '.*cannot tell' \
	'runs({ workers: 1 }; around(40)), runs({ workers: 8 }; around(39.9))'

result "$(designs fib:20 12 10 50)" > plain.json
check_match "a step that cannot tell leaves its question to the next" '^Which\? On .* choose abp' \
	"$(jq '.runs[].step = "b" | .survey = [{ name: "a", conclusion: "It cannot tell." },
		{ name: "b" } | .question = "Which?"]' plain.json | wsbench show - | head -n 1)"
says "a model's error is that of the same cases" \
	"over 2 of 3 cases the model's median error is 35%, and its worst is 2.00x with abp" \
	wsbench show - << END
$(jq '.runs |= map(.step = "a") + [.[0, 10] | .step = "b" | .backend = "sim" | .simulated = true |
	.elapsed_ns = { split: 14.4e6, abp: 5e6 }[.config.deque]] |
	.survey = [{ name: "b", question: "?", answer: "error", against: "a" },
		{ name: "a", question: "!", result: { machine } }]' plain.json)
END
result 'runs({ deque: ("split", "<img src=x>"), workers: (1, 2, 4) }; around(10))' |
	jq '.machine += { cpu: "</title><script>alert(1)</script>", hostname: "secret" } |
		.experiment = { graph: "/home/secret/my <b>heap.hprof" }' > hostile.json
mkdir secret
mv hostile.json 'secret/<i>.json'
wsbench show plain.json "$tmp/secret/<i>.json" --format html > page.html
page=$(cat page.html)
check_no_match "the page names no folder and no host" 'secret' "$page"
check_no_match "it refers to nothing outside itself" \
	'<(script|img|link|b)\b|href="[^#]|url\(' "$page"
check_match "a command is quoted, and escaped" '--graph &#39;my &#60;b&#62;heap.hprof&#39;' "$page"
exits 2 "only --format html shows several files" wsbench show plain.json plain.json
exits 2 "deque=lanes: no run has that" wsbench show plain.json --format html --baseline deque=lanes

wsbench run --machine large workload=fib:10 size=64 -L deque=abp,split -L workers=1..4 -r 2 \
	-o swept.json > /dev/null
command=$(wsbench show swept.json --where deque=abp --format html |
	sed -n 's/^<pre class="command">\(.*\)<.pre>/\1/p')
times='[.runs[] | select(.config.deque == "abp") | [.config, .elapsed_ns]] | sort'
check_same "the command repeats the runs that are shown" "$(jq -c "$times" swept.json)" \
	"$(sh -c "$command --format json" | jq -c "$times")"

# The frame forbids the page any script. This one reads what the browser made of it.
cat > frames.html << 'END'
<iframe sandbox="allow-same-origin" src="page.html" width="1200"></iframe>
<iframe sandbox="allow-same-origin" src="page.html" width="340"></iframe>
<script>
onload = () => document.body.textContent = [...document.querySelectorAll("iframe")].map(frame => {
	const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
	const fit = page.documentElement.scrollWidth > frame.width ? "spills" : "fits";
	const parts = all("body > dl, body > section").map(part => part.id);
	const marks = all("rect, circle").filter(mark => mark.getBoundingClientRect().width > 1);
	const kept = all("td").some(cell => cell.textContent == "<img src=x>");

	return `\n${frame.width}: ${fit}; ${parts}; ${marks.length} marks; ${kept}\n`;
}).join("");
</script>
END
seen=$("$browser" frames.html --allow-file-access-from-files --dump-dom 2> /dev/null)
for width in 1200 340; do
	check_match "in $width pixels of Chromium, the answers come first and the machine last" \
		"^$width: fits; answers,s0,s1,machine; 9 marks; true$" "$seen"
done

result "runs({ deque: (\"split\", \"abp\"), workers: (range(21) + 1) }; around(10)) |
	select(.config.deque == \"abp\" and .config.workers == 7).elapsed_ns *= 2" > large.json
capture wsbench show large.json
check_match "a large sweep has a row for each case" '^7 +10.0 ms +least +2.00x$' "$out"
check_match "which marks a tie" '^8 +10.0 ms +least +~1.00x$' "$out"
check_match "and is summed up" \
	'choose split: the next best, abp, takes 2.00x the time with workers=7' "$(unfold "$out")"
tap_done
