# SPDX-License-Identifier: GPL-2.0
# make bench [CASES=alone,thief] [PEERS="more programs"]

comma := ,
BENCH_PEERS := $(addprefix build/bench/peers/,split blocks crossbeam taskflow)
PEER_CXXFLAGS := -std=c++20 -O2 -DNDEBUG -pthread -Wall -Wextra -Werror -Iinclude

.PHONY: bench bench-tables bench-peers
bench: bench-peers
	@$(MAKE) build/wsbench
	@PEERS='$(PEERS)' bench/run $(subst $(comma), ,$(CASES))

bench-tables: build/wsbench
	@bench/report

bench-peers:
	@scripts/setup bench
	@$(MAKE) -s $(BENCH_PEERS)

build/bench/peers/%: bench/peers/%.cpp bench/peers/peer.hpp
	$(call show,CXX)
	@mkdir -p $(@D)
	$(Q)g++ $(PEER_CXXFLAGS) -o $@ $< $(filter %.o,$^)

build/bench/peers/split: include/wsbench/split.h
build/bench/peers/taskflow: PEER_CXXFLAGS += -isystem "$$(scripts/cache taskflow)/usr/include"

BLOCKS_OBJECTS := build/bench/blocks_queue.o build/bench/bwos.o
build/bench/peers/blocks: PEER_CXXFLAGS += -flto
build/bench/peers/blocks: $(BLOCKS_OBJECTS)
$(BLOCKS_OBJECTS): VARIANT_FLAGS = -flto -Werror
build/bench/blocks_queue.o: bench/peers/blocks_queue.c kmod/queues/bwos.h
	$(compile)
build/bench/bwos.o: kmod/queues/bwos.c kmod/queues/bwos.h
	$(compile)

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
