# SPDX-License-Identifier: GPL-2.0
# Builds the selftests and hands them to selftests/run. The top Makefile includes this file.

ifndef VARIANTS
run_tests:
	$(MAKE) -C .. test
else

# A folder with a rules.mk of its own adds its programs to TESTS, or to SLOW_TESTS to keep them
# out of `make test`. They run natively.
TESTS := $(sort $(wildcard $(foreach kind,unit tool scripts module guest, \
				     selftests/$(kind)/*.c selftests/$(kind)/*.sh)))
SLOW_TESTS :=

# Where kselftest_harness.h is, for those who have a kernel tree and not Debian's apt.
KSELFTEST ?= $$(scripts/cache source)
TEST_CPPFLAGS := -isystem build/kselftest -Iselftests/lib
TEST_LIBRARY_SOURCES := $(wildcard selftests/lib/*.c)

.PHONY: build/kselftest test test-native test-all test-host
build/kselftest:
	@mkdir -p $(@D) && entry=$(KSELFTEST) && ln -sfn "$$(realpath "$$entry")" $@

define test_rules
$1/obj/selftests/%.o: WS_CPPFLAGS += $(TEST_CPPFLAGS)
$1/obj/selftests/%.o: selftests/%.c | build/kselftest $(call toolchain,$1)
	$$(compile)

$1/libselftests.a: $(TEST_LIBRARY_SOURCES:%.c=$1/obj/%.o) selftests/lib/
	$$(archive)

$1/selftests/%: $1/obj/selftests/%.o $1/libselftests.a $1/libwsbench.a
	$$(link)
endef
$(foreach variant,$(VARIANTS),$(eval $(call test_rules,$(variant))))

# The lists on each side of a + run at once.
QUICK_ENVIRONMENTS := native,6.1+6.12
ALL_ENVIRONMENTS := native,6.12,6.1,latest+arm64,debug,5.10,hosted

test:
	@scripts/setup test
	@WERROR=1 selftests/together $(or $(ON),$(QUICK_ENVIRONMENTS)) --suite quick $(TESTS)

# The model checker takes longest, so it starts first.
test-native:
	@scripts/setup test
	@WERROR=1 selftests/run --on native --suite quick --jobs $$(nproc) \
		$(filter build/%,$(TESTS)) $(filter-out build/%,$(TESTS))

test-all:
	@scripts/setup test kernels
	@WERROR=1 selftests/together $(or $(ON),$(ALL_ENVIRONMENTS)) --suite all \
		$(TESTS) $(SLOW_TESTS)

test-host: tool module
	@selftests/run --suite quick --on host $(TESTS)

endif
