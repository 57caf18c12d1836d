#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# scripts/setup and scripts/cache on machines other than Debian, with stand-ins for apt.

. "$(dirname "$0")/../lib/apt.sh"

# all_but PATTERN: the packages of `make run`, without those that match.
all_but() {
	scripts/setup --list run | grep -vxE "$1"
}

# check_setup NAME CALLS: set-up succeeds, and asks exactly that of apt-get.
check_setup() {
	capture scripts/setup run
	check_equal "$1" "0 $2" "$status $(paste -sd, "$system/calls")"
}

pretend "apt $(all_but none)" ""
check_setup "with everything installed, apt is left alone" ""

pretend "apt $(all_but 'jq|linux-perf')" "jq linux-perf linux-tools-generic"
check_setup "Debian's name comes first" "update,install jq linux-perf"

pretend "apt $(all_but 'jq|linux-perf')" "jq linux-tools-generic"
check_setup "Ubuntu's name takes its place" "update,install jq linux-tools-generic"

pretend "apt linux-tools-generic $(all_but linux-perf)" "linux-tools-generic"
check_setup "Ubuntu's package counts as installed" ""

pretend "apt pkg-config,pkgconf $(all_but pkgconf)" pkgconf
check_setup "so does a name that another package provides" ""

pretend "apt $(all_but 'jq|gcc-12')" jq
check_setup "a package that apt lacks does not hold up the others" "update,install jq"
check_match "it is named" "does not offer: gcc-12$" "$err"

pretend "apt $(all_but gcc-12)" ""
check_setup "nor is it looked for on every run" ""

pretend "apt $(all_but jq)" jq
: > "$system/lists"
check_setup "a new machine gets its package lists first" "update,install jq"

pretend "apt $(all_but jq)" ""
: | tee "$system/lists" > "$system/archive"
capture scripts/setup run
check_match "an update that brings no lists is an error" "^2 .*no package lists" "$status $err"

pretend "" ""
capture scripts/setup build
check_match "without apt, the packages are named" "^2 .*libhwloc-dev.*does not use apt" \
	"$status $(echo "$err" | paste -s)"

capture scripts/cache 6.12-amd64
check_match "without Debian's archive, the cache names the remedy" "^2 .*set DEBIAN_MIRROR" \
	"$status $(echo "$err" | tail -n 1)"

capture env DEBIAN_MIRROR=file:/mirror scripts/cache 6.12-amd64
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
check_equal "DEBIAN_MIRROR is the only source, and must be signed by Debian" \
	"deb [signed-by=$keyring] file:/mirror bookworm main" \
	"$(cat "$system/sources")"
tap_done
