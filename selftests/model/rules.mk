# SPDX-License-Identifier: GPL-2.0
# The queues' own source, built on the port in this folder, and the two programs that check it.

MODEL_SOURCES := $(wildcard kmod/queues/*.c) selftests/model/rig.c
MODEL_OBJECTS := $(MODEL_SOURCES:%.c=build/model/obj/%.o)
TESTS += build/model/relacy build/model/freeze

build/model/obj/%.o: WS_CPPFLAGS := -Iselftests/model $(WS_CPPFLAGS) $(TEST_CPPFLAGS)
build/model/obj/%.o: %.c | build/kselftest
	$(compile)
-include $(shell find build/model -name '*.d' 2>/dev/null)

build/model/freeze: build/model/obj/selftests/model/freeze.o $(MODEL_OBJECTS)
	$(link)

build/model/relacy.o: selftests/model/relacy.cpp selftests/model/model.h
	$(call show,CXX)
	@mkdir -p $(@D)
	$(Q)$(CXX) -std=c++17 -O2 -U_FORTIFY_SOURCE -Wall $(if $(WERROR),-Werror) -c -o $@ $<

SCENE_SOURCES := $(wildcard kmod/search/*.c) $(addprefix selftests/model/,scenes.c team.c workers.c)

build/model/relacy: build/model/relacy.o $(SCENE_SOURCES:%.c=build/model/obj/%.o) $(MODEL_OBJECTS)
	$(call show,LD)
	$(Q)$(CXX) -o $@ $^
