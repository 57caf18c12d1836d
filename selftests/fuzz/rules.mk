# SPDX-License-Identifier: GPL-2.0
# make fuzz [TIME=SECONDS] [TARGETS="params ..."]: libFuzzer on each parser, for that long each.

TESTS += selftests/fuzz/fuzz.sh

build/fuzz/%: private override CC = clang
build/fuzz/%: private VARIANT_FLAGS = $(SANITIZE) -fsanitize=fuzzer -DWS_ONE_LOOP
# The hot loops parse nothing, and take minutes to compile when instrumented.
$(LOOP_SOURCES:%.c=build/fuzz/obj/%.o): VARIANT_FLAGS = -O1 -g0
$(eval $(call variant_rules,build/fuzz))
$(eval $(call test_rules,build/fuzz))
-include $(shell find build/fuzz/obj -name '*.d' 2>/dev/null)

fuzz: TIME ?= 600

.PHONY: fuzz
fuzz:
	@scripts/setup test
	@selftests/fuzz/fuzz.sh $(TIME) $(TARGETS)
