# SPDX-License-Identifier: GPL-2.0
# Builds the selftests and hands them to selftests/run. The top Makefile includes this file.

ifndef VARIANTS
run_tests:
	$(MAKE) -C .. test
else

# A folder with a rules.mk of its own adds its programs to TESTS. They run natively.
TESTS := $(sort $(wildcard $(foreach kind,unit tool scripts module guest, \
				     selftests/$(kind)/*.c selftests/$(kind)/*.sh)))

# Where kselftest_harness.h is, for those who have a kernel tree and not Debian's apt.
KSELFTEST ?= $$(scripts/cache source)
TEST_CPPFLAGS := -isystem build/kselftest -Iselftests/lib
TEST_LIBRARY_SOURCES := $(wildcard selftests/lib/*.c)

.PHONY: build/kselftest test test-native test-ci test-all test-host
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

# These take longest, so they start first.
LONG_TESTS = $(filter build/% selftests/unit/fairness.c,$(TESTS))

# $(call run_suite,SUITE,ENVIRONMENTS): the lists on each side of a + run at once.
run_suite = WERROR=1 selftests/together $(or $(ON),$2) --suite $1 --jobs $$(nproc) \
	    $(LONG_TESTS) $(filter-out $(LONG_TESTS),$(TESTS))

test:
	@scripts/setup test
	@$(call run_suite,quick,native+$(if $(filter x86_64,$(shell uname -m)),hosted,6.12))

test-native:
	@scripts/setup test
	@$(call run_suite,quick,native)

CI_ENVIRONMENTS := native,6.12,6.1,5.10,latest,arm64+debug
test-ci:
	@scripts/setup test kernels
	@$(call run_suite,ci,$(CI_ENVIRONMENTS))

ALL_ENVIRONMENTS := native,hosted,6.12,6.1,latest+arm64,5.10,debug,kcsan
test-all:
	@scripts/setup test kernels
	@$(call run_suite,all,$(ALL_ENVIRONMENTS))

test-host: tool module
	@selftests/run --suite quick --on host $(TESTS)

endif
