#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What wsbench perf record keeps for a report that is made after the module is gone.
# Switching events on patches the kernel's text, so QEMU must run all CPUs on one thread.
# test-vm: --cpus 2 --single-thread --file /usr/bin/objdump --file /usr/bin/addr2line
# test-on: 6.12 6.1
# test-suite: all
# test-timeout: 400

. "$(dirname "$0")/../lib/tool.sh"

debug=/sys/kernel/debug/wsbench
loop=ws_loop_fib_chase_lev_sum

# perf would find an installed module without our help.
rm -f /lib/modules/*/extra/wsbench.ko
cp "$WS_MODULE" "$tmp/wsbench.ko"
cp /work/objdump /work/addr2line /usr/bin
cd "$tmp" || exit 1
export HOME="$tmp"
insmod wsbench.ko autostart=0

# record FILE ON [PERF OPTION...]
record() {
	file=$1 on=$2
	shift 2
	capture wsbench perf record --patience 300 --on "$on" deque=chase-lev pad=0 \
		workload=fib:20 duration_ms=300 -- -e cpu-clock -o "$file" "$@"
	check_equal "$file is recorded" 0 "$status"
}

# Another file is not taken for the module.
exits 2 'build id' wsbench perf record --patience 300 --backend kernel --module /bin/busybox

# On CPUs the first sample is outside the module, which makes perf turn to /proc/kcore.
record cpus.data cpus
perf config buildid.dir="$tmp/elsewhere"
record compressed.data cpus -gz
mv .perfconfig elsewhere.config
record threads.data threads
check_equal "the saved layout is the module's" "$(sort $debug/layout)" "$(sort threads.data.layout)"
check_match "the module's layout is drawn" 'FALSE SHARING' "$(wsbench layout 2>&1)"
top=$(awk '$3 == 1 && $4 == "top" { print substr($1, 3) }' $debug/layout)
build_id=$(perf buildid-list -i wsbench.ko | sed 's|..|&/|')

check_symbols() {
	check_match "the symbols of $1 outlive the module" "\\[wsbench\\] +\\[k\\] $loop" \
		"$(perf report -i "$1" --stdio -g none --no-children --sort dso,symbol 2>&1)"
}

rmmod wsbench
rm wsbench.ko
check_symbols cpus.data
check_symbols threads.data
check "so does the file" cmp "$WS_MODULE" .debug/.build-id/"$build_id"/elf
check_match "so does the layout" 'queue 1 top \(thieves\)' \
	"$(echo "$top" | wsbench layout --layout threads.data.layout --label -)"
# The guest has no source files, so perf shows a line's number and its inlined function.
check_match "so do the source lines" ' [0-9]+ +ws_chase_lev_[a-z_]+\(\):' \
	"$(timeout 120 perf annotate -i cpus.data --stdio -s $loop 2>&1)"

# The recipe in docs/perf.md.
mkdir bin
cat > bin/addr2line << 'END'
#!/bin/sh
while read -r a; do [ "$a" != , ] || a=ffffffff; echo "$a"; done | /usr/bin/addr2line "$@"
END
chmod +x bin/addr2line
PATH=$PWD/bin:$PATH
check_match "a report by source line" "$loop +fib\\.c:[0-9]+" \
	"$(timeout 120 perf report -i cpus.data --stdio --sort sym,srcline 2>&1)"

# This one was recorded with the cache elsewhere.
rm -r .debug
mv elsewhere.config .perfconfig
check_symbols compressed.data

tap_done
