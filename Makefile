# SPDX-License-Identifier: GPL-2.0
# `make` builds build/wsbench and, where kernel headers exist, wsbench.ko. `make help` has the rest.

define HELP
make             build/wsbench and, where headers exist, wsbench.ko (KDIR=... names them)
make QUEUES=...  the same, with those queues of your own built into the module
make static      build/wsbench-static: one file for a server that has none of our libraries
make run         timings on user threads, and of the module in a guest; installs what is missing
make test        the quick tests, natively and in the hosted kernel; installs what is missing
make test-native those of them that need no guest
make test-ci     what CI adds: the module's tests on the debug kernel, and a smoke test on the rest
make test-all    every test, on every kernel (ON=kcsan,... names some)
make test-host   the module's selftests in this machine's own kernel, as root
make lint        style and static checks (FILES=... for some files only)
make format      rewrite C files in the project's style (FILES=... likewise)
make bench       measure the manual's figures again (CASES=... names some), and check their targets
make bench-tables  rewrite the manual's tables from what that saved
make bench-peers   only build the other libraries' benchmarks
make soak        random configurations (TIME, SEED, KERNEL); by default, long guest tests too
make fuzz        libFuzzer on the parsers (TIME, TARGETS)
make install     the tool, its manual page, completion and headers (PREFIX, DESTDIR); or uninstall
make deb         Debian packages of the tool and the DKMS module, in build/deb
make clean
endef

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

KDIR ?= $(wildcard /lib/modules/$(shell uname -r)/build)
# perf and backtraces need only source lines. Full debugging information would slow the build.
CFLAGS ?= -O2 -g1
PKG_CONFIG ?= pkg-config
LIBRARIES := jansson hwloc zlib

LIBRARY_CFLAGS := $(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null)
WS_CPPFLAGS = -D_GNU_SOURCE -Iinclude -Ikmod -Iuserspace -Iuserspace/port -Ibuild/generated \
	      $(LIBRARY_CFLAGS) $(CPPFLAGS)
WS_CFLAGS = -std=gnu11 -fno-strict-aliasing -pthread -Wall -Wextra -Wno-unused-parameter \
	    -Wno-sign-compare -Wno-missing-field-initializers $(if $(WERROR),-Werror) $(CFLAGS)
# A user's compiled queue is loaded into the tool, and calls the engine there. Nothing else calls
# its heap.
WS_LDFLAGS = -rdynamic -Wl,-u,ws_custom_open $(LDFLAGS)
WS_LDLIBS := $(shell $(PKG_CONFIG) --libs $(LIBRARIES) 2>/dev/null) -lm -ldl $(LDLIBS)
SANITIZE := -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

PORTABLE_SOURCES := $(sort $(filter-out kmod/linux/%,$(wildcard kmod/*/*.c)))
TOOL_SOURCES := $(sort $(shell find userspace -name '*.c' ! -path 'userspace/sim/*' \
			       ! -path '*/preload/*' ! -path '*/static/*' 2>/dev/null)) \
		userspace/sim/probe.c userspace/sim/contend.c userspace/sim/fiber.c
UPPER_SOURCES := $(filter-out $(foreach low,port observe sim check,userspace/$(low)/%), \
			      $(TOOL_SOURCES))
LIBRARY_SOURCES := $(PORTABLE_SOURCES) $(filter-out userspace/main.c,$(TOOL_SOURCES))
# Folders are prerequisites too: removing a file changes nothing else that make can see.
MODULE_INPUTS := Kbuild $(wildcard kmod/*/ kmod/*/*.[ch] include/wsbench/split.h)

# Short lines unless V=1, and none under -s.
Q := $(if $(V),,@)
show = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@printf '  %-4s %s\n' $1 $@)

.PHONY: all tool module libraries run help lint print-cflags format clean
all: tool $(if $(KDIR),module)
ifeq ($(KDIR),)
	@echo "No kernel headers here, so no wsbench.ko: set KDIR, or try it with 'make run'." >&2
endif

tool: build/wsbench

# A module needs the compiler and the linker that built its kernel, which kbuild does not remember.
# LLVM, CC or LD on the command line take the place of this choice.
kernel_has = $(shell grep -sx CONFIG_$1=y $(KDIR)/include/config/auto.conf)
given = $(filter command,$(origin $1))
kernel_cc = $(if $(call given,CC),,$(if $(call kernel_has,CC_IS_CLANG),CC=clang))
kernel_ld = $(if $(call given,LD),,$(if $(call kernel_has,LD_IS_LLD),LD=ld.lld))
kernel_llvm = $(and $(call kernel_has,CC_IS_CLANG),$(call kernel_has,LD_IS_LLD),LLVM=1)
kernel_as = $(and $(call kernel_has,CC_IS_CLANG),$(if $(LLVM_IAS),,yes), \
		  LLVM_IAS=$(if $(call kernel_has,AS_IS_LLVM),1,0))
kernel_tools = $(if $(LLVM),,$(or $(kernel_llvm),$(kernel_cc) $(kernel_ld))) $(kernel_as)

# $(call check_path,PATH,REMEDY)
check_path = $(if $(word 2,$1)$(findstring :,$1), \
		  $(error '$1': kbuild cannot use a path with a space or a colon; $2))

module:
	$(if $(KDIR),,$(error no kernel headers: install them, or set KDIR))
	$(call check_path,$(CURDIR),move the checkout or build the tool alone with 'make tool')
	$(call check_path,$(KDIR),move the headers)
	$(call check_path,$(realpath $(KDIR)),move the headers)
	$(if $(wildcard $(KDIR)/Makefile),,$(error KDIR=$(KDIR): no kernel headers there))
	$(Q)scripts/wrap-queues . $(QUEUES)
	$(MAKE) -C $(KDIR) M=$(CURDIR) $(strip $(kernel_tools)) modules

libraries:
	@$(PKG_CONFIG) --exists $(LIBRARIES) || { \
		echo "The tool needs $(LIBRARIES). With apt: scripts/setup build" >&2; exit 1; }

# The tool is built three ways from the same rules: as it ships, sanitized, and for arm64.
VARIANTS := build build/sanitized build/arm64

build/sanitized/%: private VARIANT_FLAGS = $(SANITIZE) -Werror
build/arm64/%: VARIANT_FLAGS = --sysroot=build/arm64/sysroot -Werror \
			       $(patsubst -I/%,-I=/%,$(LIBRARY_CFLAGS))
build/arm64/%: override CC = aarch64-linux-gnu-gcc
build/arm64/%: override AR = aarch64-linux-gnu-ar

# The arm64 tool only serves the tests, so it saves on hot loops as scripts/build-module does.
LOOP_SOURCES := $(shell grep -l '^WS_DEFINE_LOOPS' kmod/workloads/*.c 2>/dev/null)
$(patsubst %.c,build/arm64/obj/%.o,$(filter-out %/fib.c,$(LOOP_SOURCES))) \
$(LOOP_SOURCES:%.c=build/arm64/sim/%.o): VARIANT_FLAGS += -DWS_ONE_LOOP

define compile
$(call show,CC)
@mkdir -p $(@D)
$(Q)$(CC) $(WS_CPPFLAGS) $(WS_CFLAGS) $(VARIANT_FLAGS) -MMD -MP -c -o $@ $<
endef

define archive
$(call show,AR)
@mkdir -p $(@D) && rm -f $@
$(Q)$(AR) qcs $@ $(filter %.o,$^)
endef

define link
$(call show,LD)
@mkdir -p $(@D)
$(Q)$(CC) $(WS_CFLAGS) $(VARIANT_FLAGS) $(WS_LDFLAGS) -o $@ $(filter %.o %.a,$^) $(WS_LDLIBS)
endef

toolchain = libraries $(if $(filter build/arm64,$1),build/arm64/sysroot)

include userspace/sim/rules.mk userspace/custom/rules.mk userspace/record/rules.mk \
	userspace/static/rules.mk userspace/experiment/rules.mk

define variant_rules
$1/obj/%.o: %.c | $(call toolchain,$1)
	$$(compile)

$1/obj/util/precompiled.h.gch: userspace/util/precompiled.h | $(call toolchain,$1)
	$$(compile)

$(UPPER_SOURCES:%.c=$1/obj/%.o): private WS_CPPFLAGS := -I$1/obj -include util/precompiled.h \
							$$(WS_CPPFLAGS)
$(UPPER_SOURCES:%.c=$1/obj/%.o): | $1/obj/util/precompiled.h.gch

$1/obj/userspace/machine/model.o: build/generated/builtin_models.h
$1/obj/userspace/custom/folder.o: build/generated/carried_sources.h
$1/obj/userspace/experiment/survey/plan.o: build/generated/experiments.h
$1/obj/userspace/view/page/page.o: build/generated/page_style.h

# The checker switches stacks, as the simulator does, and a queue's hooks run on those.
$1/obj/userspace/check/%.o $1/obj/userspace/sim/fiber.o \
$(patsubst %,$1/obj/userspace/observe/%.o,atomics hooks memory threads): \
	private VARIANT_FLAGS += $(SIM_FLAGS)

$1/libwsbench.a: $(LIBRARY_SOURCES:%.c=$1/obj/%.o) $(call simulator,$1) $1/recorder.o \
		 $(sort $(dir $(LIBRARY_SOURCES)))
	$$(archive)

$1/wsbench: $1/obj/userspace/main.o $1/libwsbench.a
	$$(link)
endef
$(foreach variant,$(VARIANTS),$(eval $(call variant_rules,$(variant))))
-include $(shell find $(VARIANTS:%=%/obj) -name '*.d' 2>/dev/null)

.PHONY: build/arm64/sysroot
build/arm64/sysroot:
	@mkdir -p $(@D) && entry=$$(scripts/cache sysroot-arm64) && ln -sfn "$$entry" $@

# The module for one of the guest's kernels.
build/module/%/wsbench.ko: $(MODULE_INPUTS) build/module/%.kernel
	$(Q)scripts/build-module $*

# This names the cache's entry and its age, so that another kernel rebuilds the module.
build/module/%.kernel: FORCE
	@mkdir -p $(@D) && entry=$$(scripts/cache $*) && \
		id=$$(stat -c '%n %Y' "$$entry/.complete") && \
		{ [ "$$id" = "$$(cat $@ 2> /dev/null)" ] || echo "$$id" > $@; }

.PHONY: FORCE
FORCE:

run:
	@scripts/demo

lint:
	@scripts/lint $(FILES)

GENERATED_HEADERS := builtin_models carried_sources experiments page_style

# What scripts/lint gives to clang-tidy.
print-cflags: | build/kselftest $(GENERATED_HEADERS:%=build/generated/%.h)
	@echo $(WS_CPPFLAGS) $(TEST_CPPFLAGS) $(WS_CFLAGS)

format:
	@scripts/lint --format $(FILES)

help:
	@: $(info $(HELP))

clean:
	rm -rf build
	rm -f wsbench.ko wsbench.mod* *.o .*.o .*.cmd Module.symvers modules.order
	rm -f kmod/*/*.o kmod/*/.*.cmd kmod/*/.*.d

include selftests/Makefile
-include packaging/rules.mk
-include $(wildcard bench/rules.mk selftests/*/rules.mk)
