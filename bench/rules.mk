# SPDX-License-Identifier: GPL-2.0
# make bench [CASES=alone,thief] [TRIALS=11] [PEERS="more programs"]

BENCH_PEERS := $(addprefix build/bench/,split blocks crossbeam taskflow tbb libomp libgomp)
PEER_CXXFLAGS := -std=c++20 -O2 -DNDEBUG -pthread -Wall -Wextra

.PHONY: bench bench-programs
bench:
	@scripts/setup bench
	@$(MAKE) bench-programs
	@build/bench/bench $(CASES:%=-c %) $(TRIALS:%=-t %) $(BENCH_PEERS) $(PEERS)

bench-programs: build/wsbench build/bench/bench build/bench/Heap.class $(BENCH_PEERS)

build/bench/Heap.class: selftests/data/Heap.java
	$(call show,JAVA)
	$(Q)javac -d $(@D) $<

build/bench/bench: $(patsubst %.c,build/obj/%.o,$(wildcard bench/*.c)) build/libwsbench.a
	$(link)

define peer
$(call show,CXX)
@mkdir -p $(@D)
$(Q)$1 $(PEER_CXXFLAGS) -o $@ $< $2
endef

build/bench/split: bench/peers/split.cpp bench/peers/peer.hpp examples/fork_join.h \
		   include/wsbench/split.h
	$(call peer,g++,-Iinclude -Iexamples)

BLOCKS_OBJECTS := build/bench/blocks_queue.o build/bench/bwos.o
build/bench/blocks: bench/peers/blocks.cpp bench/peers/peer.hpp $(BLOCKS_OBJECTS)
	$(call peer,g++,-flto $(BLOCKS_OBJECTS))

$(BLOCKS_OBJECTS): VARIANT_FLAGS = -flto
build/bench/blocks_queue.o: bench/peers/blocks_queue.c kmod/queues/bwos.h
	$(compile)
build/bench/bwos.o: kmod/queues/bwos.c kmod/queues/bwos.h
	$(compile)

build/bench/taskflow: bench/peers/taskflow.cpp bench/peers/peer.hpp
	$(call peer,g++,-isystem "$$(scripts/cache taskflow)/usr/include")

build/bench/tbb: bench/peers/tbb.cpp bench/peers/peer.hpp
	$(call peer,g++,-ltbb)

build/bench/libomp: bench/peers/openmp.cpp bench/peers/peer.hpp
	$(call peer,clang++,-fopenmp=libomp)

build/bench/libgomp: bench/peers/openmp.cpp bench/peers/peer.hpp
	$(call peer,g++,-fopenmp)

# cargo works on a copy, so that its lock file stays out of the tree, and takes Debian's crates.
build/bench/crossbeam: $(wildcard bench/peers/crossbeam/*)
	$(call show,RUST)
	@mkdir -p $@.work && cp $^ $@.work
	$(Q)cd $@.work && cargo build -q --offline --release --target-dir target \
		--config 'source.crates-io.replace-with="debian"' \
		--config 'source.debian.directory="/usr/share/cargo/registry"'
	@cp $@.work/target/release/crossbeam $@
