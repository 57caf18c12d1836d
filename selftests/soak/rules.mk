# SPDX-License-Identifier: GPL-2.0
# make soak [TIME=SECONDS] [SEED=N] [KERNEL=6.12]: on user threads, or in that guest's module.
# With none of those variables, it first runs the guest tests that only repeat what CI covers.

SOAK_ENVIRONMENTS := 6.12,latest,6.1+5.10,arm64,debug

soak: TIME ?= 60
soak: SEED ?= $(shell date +%s)000000

.PHONY: soak soak-guests
soak-guests:
	@scripts/setup test kernels
	@WERROR=1 selftests/together $(or $(ON),$(SOAK_ENVIRONMENTS)) --suite soak $(TESTS)

soak: $(if $(TIME)$(SEED)$(KERNEL),,soak-guests)
	@scripts/setup test
	@$(MAKE) -s build/selftests/soak/soak
ifdef KERNEL
	@scripts/vm --kernel $(KERNEL) --timeout $$(($(TIME) + 600)) \
		--file build/selftests/soak/soak \
		-- 'insmod wsbench.ko autostart=0 && ./soak kernel $(TIME) $(SEED)'
else
	@build/selftests/soak/soak user $(TIME) $(SEED)
endif
