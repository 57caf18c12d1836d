# SPDX-License-Identifier: GPL-2.0
# make soak [TIME=SECONDS] [SEED=N] [KERNEL=6.12]: on user threads, or in that guest's module.
# With none of those variables, it first runs the long forms of two tests of the module.

soak: TIME ?= 60
soak: SEED ?= $(shell date +%s)000000

.PHONY: soak soak-guests
soak-guests:
	@scripts/setup test kernels
	@selftests/run --suite soak --on 6.12,debug selftests/guest/cycles.sh \
		selftests/module/storm.sh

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
