# SPDX-License-Identifier: GPL-2.0
# The library that `wsbench record` loads into a program. The tool carries it, as an object.

RECORDER_SOURCES := $(wildcard userspace/record/preload/*.c)
RECORDER_FLAGS := -O2 -g0 -fno-lto -fno-sanitize=all -shared -fPIC -fvisibility=hidden \
		  -ftls-model=initial-exec

%/recorder.so: $(RECORDER_SOURCES) $(wildcard userspace/record/preload/*.h) \
	       userspace/record/log.h include/wsbench/record.h
	$(call show,LD)
	@mkdir -p $(@D)
	$(Q)$(CC) $(WS_CPPFLAGS) $(WS_CFLAGS) $(VARIANT_FLAGS) $(RECORDER_FLAGS) $(LDFLAGS) \
		-o $@ $(RECORDER_SOURCES) -ldl

%/recorder.o: %/recorder.so
	$(Q)printf '%s\n' '.section .note.GNU-stack,"",%progbits' '.section .rodata' \
		'.globl ws_recorder_start, ws_recorder_end' 'ws_recorder_start: .incbin "$<"' \
		'ws_recorder_end:' | $(CC) -c -x assembler -o $@ -

build/arm64/recorder.so: | build/arm64/sysroot
