#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# wsbench check raises no false alarm, on the built-in designs or on queues of other kinds.
# test-suite: all
# test-timeout: 1500
. "$(dirname "$0")/../lib/tool.sh"
. "$(dirname "$0")/../lib/tables.sh"

# check.sh runs the sanitized tool. The plain one takes half the time.
check "the plain tool builds" env MAKEFLAGS= flock build/lock make build/wsbench
usual_cache=${XDG_CACHE_HOME-}
export XDG_CACHE_HOME="$tmp/cache"

# passes NAME ARGUMENT...
passes() {
	name=$1
	shift
	says "$name" '^0 .*: no fault found' build/wsbench check size=4 timeout_ms=600000 "$@"
}

for design in $designs; do
	passes "$design" "deque=$design"
done
for queue in selftests/data/queues/*; do
	passes "$queue" --queue "$queue"
done
CC=clang passes "clang, on C++" --queue selftests/data/queues/batches.hpp

passes "Taskflow's queue" --queue examples/taskflow.hpp \
	--queue-flags "-I '$(XDG_CACHE_HOME=$usual_cache scripts/cache taskflow)/usr/include'"
check_match "it was filled until it grew" 'growing at task 1025 ' "$said"

# Slots of two words are atomic, and a __sync builtin is the only barrier in pop.
sed -E 's/wsq_task \*slots;/_Atomic wsq_task slots[256];/; s/q->slots = slots;/size = 256;/
	s/= (q->slots\[.*\]);/= atomic_load_explicit(\&\1, memory_order_relaxed);/
	s/(q->slots\[.*\]) = task;/atomic_store_explicit(\&\1, task, memory_order_relaxed);/
	/pairs with the thief/s/.*/static int spare; __sync_fetch_and_add(\&spare, 1);/' \
	examples/chase_lev.h > "$tmp/wide.h"
passes "an own array of wide atomics" --queue "$tmp/wide.h"
check_match "it was filled" 'full with 256 tasks' "$said"

sed '1s/^/_Static_assert(sizeof(wsq_task) == sizeof(void *), "");/' \
	selftests/data/queues/pointers.h > "$tmp/narrow.h"
passes "a queue that takes only a pointer's worth" --queue "$tmp/narrow.h"
check_match "it says so" 'other than one word' "$said"
tap_done
