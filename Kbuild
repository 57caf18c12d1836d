# SPDX-License-Identifier: GPL-2.0
# wsbench.ko is every C file under kmod/.

obj-m := wsbench.o
wsbench-y := $(patsubst $(src)/%.c,%.o,$(sort $(wildcard $(src)/kmod/*/*.c)))

# -g whatever the kernel's configuration, so that perf can show source lines.
ccflags-y := -g -I$(src)/kmod -I$(src)/kmod/linux
