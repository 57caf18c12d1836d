#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The scripts of `make bench`, in a checkout with tiny lists and a peer that prints given times.
# test-may-skip: two CPUs

. "$(dirname "$0")/../lib/tap.sh"

[ "$(nproc)" -ge 2 ] || skip_all "the peers need two CPUs"
top=$(realpath "$(dirname "$0")/../..")
mkdir -p "$tmp/a checkout/build/bench/peers" "$tmp/a checkout/docs"
cd "$tmp/a checkout" || exit
cp -r "$top/bench" "$top/scripts" .
printf '#!/bin/sh\nexec wsbench "$@"\n' > build/wsbench

# The variant "noisy" takes 1, 2, ... 6 ns in its six runs.
cat > build/bench/peers/fake << 'END'
#!/bin/sh
case $1:${2-} in
list:) printf 'thief %s\n' quick slow noisy ;;
*:quick) echo 2 0.25 ;;
*:slow) echo 30 0.5 ;;
*:noisy) echo >> noisy.runs; echo "$(wc -l < noisy.runs) 0" ;;
esac
END
chmod +x build/wsbench build/bench/peers/fake

cat > bench/experiments << 'END'
experiment peers: race 6 100 thief 2
target Wins: time deque=fake/quick over deque=fake/slow <= 1x
target Gives: total.steal deque=fake/quick >= 200000
target Close: time deque=fake/noisy <= 4 ms
target Tested: time deque=fake/noisy over deque=* <= 3.005x
loss Loses: time deque=fake/slow over deque=* <= 2x
experiment small: run --machine large workload=fib:15 work=200 -r 1
	-L deque=split,abp -L workers=1,2
target Gains: time workers=1 over workers=2 >= 1.2x
END
cat > bench/tables << 'END'
table designs: deque
column alone: small time workers=1
column on two: small speed-up workers=2
picture docs/small.svg: small
END
printf '%s\n' before '<!-- bench: designs -->' stale '<!-- bench: end -->' after > docs/page.md
printf '%s\n' '<!-- bench: losses -->' '<!-- bench: end -->' > README.md

capture bench/run
check_equal "it passes when no target is missed" 0 "$status"
check_match "a ratio is printed beside its bound" '^met +0.07x +<= 1x +peers: Wins$' "$out"
check_match "so is a key of the runs" '^met +250000 .*>= 200000 ' "$out"
check_match "a bound inside the interval decides nothing" '^cannot tell +3.50 ms \+-72% ' "$out"
check_match "the tool's test decides a ratio whose range spans the bound" \
	'^met +1.75x \(0.49 to 3.01\) .* Tested$' "$out"
check_match "a known loss is printed" '^known loss +15.0x ' "$out"
check_match "and written" '^\| Loses \| 15.0x \| at most 2x \|$' "$(cat README.md)"
check_match "a picture is drawn" '<svg' "$(cat docs/small.svg)"

page=$(cat docs/page.md)
speed_up=$(jq '[.runs[] | select(.config.deque == "abp")] | sort_by(.config.workers) |
	.[0].elapsed_ns / .[1].elapsed_ns' build/bench/results/small.json | xargs printf %.2f)
check_match "a table has the saved result" \
	"^\\| .abp. \\| [0-9.]+ us \\| ${speed_up}x \\|\$" "$page"
check_match "and its caveats" '4 runs; 4 simulated' "$page"
check_equal "only the region is replaced" "before after" \
	"$(grep -E 'before|stale|after' docs/page.md | xargs)"

sed -i '/abp/d' docs/page.md
check "the tables can be written without measuring" bench/report
check_same "and are the same" "$page" "$(cat docs/page.md)"

# with FILE EDIT: captures the report while the file is edited so.
with() {
	sed -i.kept "$2" "$1"
	capture bench/report
	mv "$1.kept" "$1"
}

with bench/experiments 's/>= 1.2x/>= 3x/'
check_match "a missed target fails" '^1 MISSED +1\.[0-9]+x, the worst of 2 +>= 3x ' \
	"$status $(echo "$out" | grep Gains)"
with bench/experiments 's/3.005x/0.495x/'
check_match "so does one that the test finds missed" '^1 MISSED ' \
	"$status $(echo "$out" | grep Tested)"
with bench/experiments 's/3.005x/2x/'
check_match "but not one that it cannot decide" '^0 cannot tell ' \
	"$status $(echo "$out" | grep Tested)"
with bench/experiments 's/total.steal/total.no_such_counter/'
check_match "a target that was not measured fails" '^1 MISSED +n/a ' \
	"$status $(echo "$out" | grep Gives)"
with bench/tables 's/speed-up/no_such_column/'
check_match "an unknown column is named" '^2 .*no_such_column' "$status $err"
with docs/page.md '/bench: end/d'
check_match "so is a region without an end" '^2 .*designs has no end' "$status $err"
with bench/experiments 's/fib:15/fib:16/'
check_match "the result of other arguments is refused" '^2 .*small has changed' "$status $err"

echo '# another build' >> build/wsbench
check "one experiment can be measured alone" bench/run small
capture bench/report
check_match "results of two builds are refused" '^2 .*different builds' "$status $err"
check_same "no refusal changed the page" "$page" "$(cat docs/page.md)"

printf '#!/bin/sh\necho thief broken\n[ "$*" = list ]\n' > build/bench/peers/fake
capture bench/run peers
check_match "a peer that fails leaves no result" '^2 .*peers has no result' \
	"$status $(echo "$err" | tail -n 1)"
tap_done
