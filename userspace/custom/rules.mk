# SPDX-License-Identifier: GPL-2.0
# The source that the tool needs in order to compile a queue, as rows of a C table.

CARRIED_SOURCES := $(sort $(wildcard include/wsbench/split.h kmod/base/*.h kmod/custom/*.h \
	kmod/queues/*.[ch] kmod/task/*.h kmod/workloads/*.[ch] userspace/port/*.h \
	userspace/sim/port/*.h userspace/check/subject.h userspace/check/subjects/*.h))

# Lint may be making the same file at the same moment.
build/generated/carried_sources.h: $(CARRIED_SOURCES)
	$(call show,GEN)
	@mkdir -p $(@D)
	$(Q)for file in $^; do \
		echo "{ \"$$file\","; sed 's/[\\"]/\\&/g; s/.*/"&\\n"/' $$file; echo '},'; \
	done > $@.$$$$ && mv $@.$$$$ $@
