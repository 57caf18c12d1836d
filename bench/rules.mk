# SPDX-License-Identifier: GPL-2.0
# make bench [CASES=alone,thief] [PEERS="more programs"]

BENCH_PEERS := $(addprefix build/bench/peers/,split blocks crossbeam taskflow tbb libomp libgomp)
PEER_CXXFLAGS := -std=c++20 -O2 -DNDEBUG -pthread -Wall -Wextra -Werror

.PHONY: bench bench-tables bench-peers
bench: bench-peers
	@$(MAKE) build/wsbench
	@PEERS='$(PEERS)' bench/run $(subst $(comma), ,$(CASES))

bench-tables: build/wsbench
	@bench/report

bench-peers:
	@scripts/setup bench
	@$(MAKE) -s $(BENCH_PEERS)

define peer
$(call show,CXX)
@mkdir -p $(@D)
$(Q)$1 $(PEER_CXXFLAGS) -o $@ $< $2
endef

build/bench/peers/split: bench/peers/split.cpp bench/peers/peer.hpp examples/fork_join.h \
		   include/wsbench/split.h
	$(call peer,g++,-Iinclude -Iexamples)

BLOCKS_OBJECTS := build/bench/blocks_queue.o build/bench/bwos.o
build/bench/peers/blocks: bench/peers/blocks.cpp bench/peers/peer.hpp $(BLOCKS_OBJECTS)
	$(call peer,g++,-flto $(BLOCKS_OBJECTS))

$(BLOCKS_OBJECTS): VARIANT_FLAGS = -flto -Werror
build/bench/blocks_queue.o: bench/peers/blocks_queue.c kmod/queues/bwos.h
	$(compile)
build/bench/bwos.o: kmod/queues/bwos.c kmod/queues/bwos.h
	$(compile)

build/bench/peers/taskflow: bench/peers/taskflow.cpp bench/peers/peer.hpp
	$(call peer,g++,-isystem "$$(scripts/cache taskflow)/usr/include")

build/bench/peers/tbb: bench/peers/tbb.cpp bench/peers/peer.hpp
	$(call peer,g++,-ltbb)

build/bench/peers/libomp: bench/peers/openmp.cpp bench/peers/peer.hpp
	$(call peer,clang++,-fopenmp=libomp)

build/bench/peers/libgomp: bench/peers/openmp.cpp bench/peers/peer.hpp
	$(call peer,g++,-fopenmp)

# cargo works on a copy, so that its lock file stays out of the tree, and takes Debian's crates.
CARGO_COPY := build/bench/cargo
build/bench/peers/crossbeam: $(wildcard bench/peers/crossbeam/*)
	$(call show,RUST)
	@mkdir -p $(@D) $(CARGO_COPY) && cp $^ $(CARGO_COPY)
	$(Q)cd $(CARGO_COPY) && RUSTFLAGS=-Dwarnings \
		cargo build -q --offline --release --target-dir target \
		--config 'source.crates-io.replace-with="debian"' \
		--config 'source.debian.directory="/usr/share/cargo/registry"'
	@cp $(CARGO_COPY)/target/release/crossbeam $@
