#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench layout: the picture, the reader of saved layouts, and labels on perf's text.

. "$(dirname "$0")/../lib/tool.sh"
. "$(dirname "$0")/../lib/tables.sh"

samples=$PWD/selftests/lib/memory_samples.py
cd "$tmp" || exit

for deque in $designs; do
	capture wsbench layout deque="$deque" workers=4 pad=128 --line 128
	check_match "$deque shares no line at pad=128" '^0 of [0-9]+ lines' "$out"
	capture wsbench layout deque="$deque" workers=4 pad=0
	check_match "$deque shares a line at pad=0" '\|  FALSE SHARING$' "$out"
done
capture wsbench layout deque=chase-lev workers=2 pad=64 --line 128
check_match "pad=64 shares a pair of lines" 'FALSE SHARING' "$out"

cat > layout << 'END'
0xffff888100001040 8 1 bottom owner
0xffff888100001000 8 0 bottom owner
0xffff888100001008 8 0 top thieves
0xffff888100001010 8 0 overflow thieves
0xffff888100001078 4112 - slots all
END
capture wsbench layout --layout layout
check_equal "each line is drawn" "0xffff888100001000  |ABB.....|  FALSE SHARING
0xffff888100001040  |A......B|  FALSE SHARING
0xffff888100001080  |AAAAAAAA|  x 64 lines
0xffff888100002080  |A.......|
2 of 67 lines of 64 bytes hold fields with different writers." "$(echo "$out" | grep '^[02]')"
clean=$out

{
	printf '\357\273\277# from the lab\n\n'
	tr ' ' '\t' < layout
} | sed 's/$/\r/' > edited
check_equal "an editor's marks change nothing" "$clean" "$(wsbench layout --layout edited)"

tr '\n' '\r' < layout > edited
check_equal "nor do bare carriage returns" "$clean" "$(wsbench layout --layout edited)"

exits 2 'no fields' wsbench layout --layout - < /dev/null
exits 2 'plain text' wsbench layout --layout - < /dev/zero
for line in '0x10 8 0 top' '10 8 0 top x' '0x10 0 0 top x' '0x10 8 -1 top x' \
	'0xfffffffffffffff8 16 0 top x' '0x10000000000000000 8 0 top x'; do
	echo "$line" > bad
	exits 2 ':1: expected 0xADDRESS' wsbench layout --layout - < bad
done
cat layout layout > bad
exits 2 overlap wsbench layout --layout - < bad

# perf's text, with c2c's columns as they were in Linux 4.10. Below a line, after >, is the label
# that must end it.
cat > expected << 'END'
      0  0xffff888100001040     0    2480  100.00%
> queue 1 bottom (owner), slots (all): false sharing
      1  0xffff888100003000     0      12    0.10%
  -------------------------------------
      0        0     1030       54     2865  0xffff888100001000
> queue 0 bottom (owner), queue 0 top (thieves), queue 0 overflow (thieves): false sharing
  -------------------------------------
           0.00%   53.79%    0.00%    0.00%    0x0     0  0xffffffffc0001234  [k] ws_loop+0x8
> queue 0 bottom (owner)
            |
            |--50.00%--0x10
            |          0x1
             --50.00%--ws_loop
                       0xffffffff81000000
           0.00%   46.21%    0.00%    0.00%    0xc     0  0xffffffffc0001238  [k] ws_steal
> queue 0 top+0x4 (thieves)
           0.00%    0.01%  100.00%  100.00%   0x38     0  0xffffffffc0001238  [k] ws_steal
      1        0        3        0        0  0xffff888100003000
           0.00%  100.00%    0.00%    0.00%    0x8     0  0xffffffff81000000  [k] schedule
    12.50%  7  L1 hit  [k] ws_loop  [wsbench]  [k] 0xffff888100001000
> queue 0 bottom (owner)
 wsbench/0  71  2.5: cpu/mem-loads/: ffff888100001100 ffffffffc0001234
> slots+0x88 (all)
 xffff888100001000 0xffff8881000010000 ffff888100001000_t
END
grep -v '^>' expected > report
capture wsbench layout --layout layout --label report
check_equal "c2c, mem and script are labelled" "$(cat expected)" \
	"$(printf '%s\n' "$out" | sed 's/  # wsbench: /\n> /')"

# A new run's addresses would label nothing, so none is made.
exits 2 'the run that perf recorded' wsbench layout --label report pad=0
exits 2 --layout wsbench layout --label report
cp layout perf.data.layout
check_match "perf.data.layout is the default" 'queue 1 bottom' "$(wsbench layout --label report)"

printf '\033[31m0xffff888100001008\033[m\r\nno newline' > report
capture wsbench layout --layout layout --label - < report
label='  # wsbench: queue 0 top (thieves)'
check_equal "colours and line endings stay" \
	"$(printf '\033[31m0xffff888100001008\033[m%s\r\nno newline' "$label")" "$out"

# The real perf reports on made-up samples, so that this needs no PMU.
python3 "$samples" 0xffff888100001000 0xffff888100001008 0xffff888100001048 0xffff888100003008 \
	> perf.data

# labels: those that the report on standard input gets, each with the number of its lines.
labels() {
	wsbench layout --layout layout --label - 2>&1 | sed -n 's/.*wsbench: //p' | LC_ALL=C sort |
		uniq -c | xargs
}

c2c_labels="1 queue 0 bottom (owner) \
2 queue 0 bottom (owner), queue 0 top (thieves), queue 0 overflow (thieves): false sharing \
1 queue 0 top (thieves) 2 queue 1 bottom (owner), slots (all): false sharing"

for options in "-g flat -N" "-g folded -NN" "-d peer" "-c tid,iaddr --no-source" "-g none" ""; do
	# shellcheck disable=SC2086
	perf c2c report --stdio -i perf.data $options > "$tmp/report" 2> /dev/null
	check_equal "perf c2c report $options" "$c2c_labels" "$(labels < report)"
done
check_equal "all else in it stays" "$(cat report)" \
	"$(wsbench layout --layout layout --label report | sed 's/  # wsbench: .*//')"
while read -r copy; do
	check_equal "that report after $copy" "$c2c_labels" "$(sh -c "$copy" < report | labels)"
done << 'END'
sed 's/^/> /'
sed 's/^ */>>/'
sed 's/^/Joe> /'
sed 's/^/12:30:01 100% /'
sed 's/  /\xc2\xa0\xc2\xa0/g'
grep -Hn ''
cat -n
fold -sw 60 | sed 's/^/> /'
END
check_match "offsets that have lost their cache line are not passed over" '4 of its offsets' \
	"$(grep -v '0xffff[0-9a-f]*$' report | labels)"
check_equal "perf mem report" "2 queue 0 bottom (owner) 2 queue 0 top (thieves)" \
	"$(perf mem report --stdio -i perf.data 2> /dev/null | labels)"
check_equal "perf script" "8 queue 0 bottom (owner) 8 queue 0 top (thieves)" \
	"$(perf script -i perf.data -F addr,ip | labels)"

tap_done
