# SPDX-License-Identifier: GPL-2.0
# The text that a survey carries, as macros. Lint may be making the same files at the same moment.

# The command of each of bench/experiments, as WS_EXPERIMENT_name.
build/generated/experiments.h: bench/experiments
	$(call show,GEN)
	@mkdir -p $(@D)
	$(Q)sed -zE 's/\n[ \t]+/ /g' $< | \
		sed -E -e :a -e 's/^(experiment [^:]*)-/\1_/; ta' | \
		sed -nE 's/^experiment ([^:]*): (.*)/#define WS_EXPERIMENT_\1 "\2"/p' \
		> $@.$$$$ && mv $@.$$$$ $@

build/generated/page_style.h: userspace/view/page/page.css
	$(call show,GEN)
	@mkdir -p $(@D)
	$(Q){ echo '#define WS_PAGE_STYLE \'; sed '1d; s/[\\"]/\\&/g; s/.*/"&\\n" \\/' $<; echo; } \
		> $@.$$$$ && mv $@.$$$$ $@
