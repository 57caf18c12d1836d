# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Taskflow's headers, which Debian 12 does not have.

fill_taskflow() {
	apt_open "$host_arch" trixie
	unpack "$entry" libtaskflow-cpp-dev
}
