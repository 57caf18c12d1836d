# SPDX-License-Identifier: GPL-2.0
# The static tool: the usual objects, and stand-ins for what cannot be linked statically.

STATIC_SOURCES := $(wildcard userspace/static/*.c)
STATIC_WRAPPED := dlopen newlocale wordexp

build/wsbench-static: private WS_LDFLAGS = -static $(STATIC_WRAPPED:%=-Wl,--wrap=%) \
					   $(if $(WERROR),-Xlinker --fatal-warnings) $(LDFLAGS)
build/wsbench-static: build/obj/userspace/main.o $(STATIC_SOURCES:%.c=build/obj/%.o) \
		      build/libwsbench.a
	$(link)

.PHONY: static
static: build/wsbench-static
	@echo "Copy $< to the server. There, its 'doctor' command will repeat this:"
	@$< doctor | sed -n '/^static/,$$p'
