# SPDX-License-Identifier: GPL-2.0
# wsbench.ko is every C file under kmod/, except that User-Mode Linux has a few of its own.

ifneq ($(shell expr $(VERSION) \* 1000 + $(PATCHLEVEL) \>= 5010),1)
$(error wsbench needs Linux 5.10 or later, and these headers are for $(VERSION).$(PATCHLEVEL). \
	The tool works without the module: make tool)
endif

obj-m := wsbench.o
wsbench-y := $(patsubst $(src)/%.c,%.o,$(sort $(wildcard $(src)/kmod/*/*.c)))
wsbench-y := $(filter-out $(if $(CONFIG_UML),kmod/linux/pmu.o,kmod/linux/hosted_%),$(wsbench-y))

# -g whatever the kernel's configuration, so that perf can show source lines.
ccflags-y := -g $(call cc-option,-fno-var-tracking) -I$(src)/include -I$(src)/kmod \
	-I$(src)/kmod/linux

# Many kernels clear each local variable as it comes into scope. In the code that is timed, that
# would slow some designs down and not others. None of that code hands its stack to anyone.
ws-timed-flags := $(call cc-option,-ftrivial-auto-var-init=uninitialized)
ws-timed := $(filter $(foreach layer,queues task search workloads,kmod/$(layer)/%),$(wsbench-y))
$(foreach object,$(ws-timed),$(eval CFLAGS_$(object) += $(ws-timed-flags)))

# User-Mode Linux would call memcpy() even for a few bytes of a known length.
ccflags-$(CONFIG_UML) += -fbuiltin

# Users' own queues, as scripts/wrap-queues has prepared them. They include the compiler's own
# standard headers, and are not held to the kernel's warnings.
ws-custom := $(patsubst $(src)/%.c,%.o,$(sort $(wildcard $(src)/build/custom/*.c)))
ifneq ($(ws-custom),)
ws-custom-flags := -w $(ws-timed-flags) -I$(src)/build/custom -ffreestanding \
	-isystem $(shell $(CC) -print-file-name=include) $(call cc-option,-mno-outline-atomics)
$(foreach object,$(ws-custom),$(eval CFLAGS_$(object) := $(ws-custom-flags)))
CFLAGS_kmod/queues/designs.o += -I$(src)/build/custom -DWS_CUSTOM_TABLE='"custom_table.h"'
wsbench-y += $(ws-custom)
endif

# The module is C11, as the kernel itself is from 5.18.
ccflags-y += $(if $(filter -std=gnu89,$(KBUILD_CFLAGS)),-std=gnu11)

# Distributions backport interfaces, so compat.h goes by what the headers declare, not by version.
# $(call ws-probe,NAME,HEADER,PATTERN) defines WS_HAVE_NAME if a line of the header matches.
ws-probe = $(shell grep -qsE '$3' $(srctree)/$2 && echo -DWS_HAVE_$1)
ws-processor := arch/x86/include/asm/processor.h

ccflags-y += $(call ws-probe,PER_CPU_LLC_ID,$(ws-processor),\<per_cpu_llc_id\>)
ccflags-y += $(call ws-probe,GET_LLC_ID,$(ws-processor),\<get_llc_id\>)
ccflags-y += $(call ws-probe,AMD_GET_NB_ID,$(ws-processor),\<amd_get_nb_id\>)
ccflags-y += $(call ws-probe,CPUID_API,arch/x86/include/asm/cpuid/api.h,\<cpuid\>)
ccflags-y += $(call ws-probe,HK_FLAGS,include/linux/sched/isolation.h,\<HK_FLAG_DOMAIN\>)
ccflags-y += $(call ws-probe,VMALLOC_HUGE,include/linux/vmalloc.h,\<vmalloc_huge\>)
ccflags-y += $(call ws-probe,WQ_PERCPU,include/linux/workqueue.h,\<WQ_PERCPU\>)
ccflags-y += $(call ws-probe,CACHE_SHARD,include/linux/workqueue.h,\<WQ_AFFN_CACHE_SHARD\>)
ccflags-y += $(call ws-probe,HRTIMER_SETUP,include/linux/hrtimer.h,\<hrtimer_setup\>)
ccflags-y += $(call ws-probe,CONST_BIN_ATTRIBUTE,include/linux/sysfs.h,\*read\>.*const struct bin_)
